/** Booking: the trip, its bags and its insurance. */
import { Clarification, together } from '../loop/signals.js';
import { counted, distinct, dollars, listed } from '../text/words.js';
import { pickCabin, pickFlights, pickParty, pickRoutes, pickTripType } from './book-trip.js';
import { focus, type AirlineContext } from './references.js';
import { CUES } from './cues.js';
import { airportText, cabinName, offeredLegsText, personText } from './describe.js';
import { bagTotals, CallBuilder } from './call-builder.js';
import { BAG_FEE, fare, freeBags, INSURANCE_FEE } from './fares.js';
import type { Intent } from './plan.js';

/** A message for each topic. Payment is asked about later, once there is a price. */
const DETAILS: { topic: string; lead: string; questions: [RegExp, string][] }[] = [
  {
    topic: 'booking',
    lead: 'For the new booking I need a few details.',
    questions: [
      [CUES.tripType, 'Is it one way or a round trip, and on which dates?'],
      [CUES.cabin, 'Which cabin would you like?'],
      [CUES.party, 'Who are the passengers, with their dates of birth?'],
    ],
  },
  {
    topic: 'extras',
    lead: 'Before I price the new booking:',
    questions: [
      [CUES.bags, 'How many checked bags do you need?'],
      [CUES.insurance, `Would you like travel insurance, at ${dollars(INSURANCE_FEE)} a passenger?`],
    ],
  },
];

const ONE_AT_A_TIME =
  'I make one booking at a time: any further one is not in this price, and I will quote it next.';

/** Asks once about whatever the customer has not touched on. */
function askForDetails({ dialogue }: AirlineContext): void {
  for (const { topic, lead, questions } of DETAILS) {
    const open = questions.filter(([cue]) => !cue.test(dialogue.text)).map(([, question]) => question);
    if (open.length > 0 && !dialogue.hasAsked(topic))
      throw new Clarification(topic, [lead, ...open].join(' '));
  }
}

function pickBags(c: AirlineContext, draft: CallBuilder, free: number, party: number): Promise<number> {
  const before = focus(c).map((trip) => ({
    value: trip.total_baggages,
    source: `as on ${trip.reservation_id}`,
  }));
  const totals = distinct(
    [{ value: 0, source: undefined }, ...bagTotals(c, 0, free, party), ...before],
    ({ value }) => value,
  );
  return c.judge.pick({
    topic: 'bags',
    question: `How many checked bags in all does the customer need on the new booking? Up to ${free} are free, but add none that they do not need.`,
    options: totals.map(({ value, source }) => ({
      text: counted(value, 'checked bag'),
      value,
      source,
      call: draft.with({ total_baggages: value }),
    })),
    ask: `How many checked bags do you need in all? Up to ${free} are free, and each one more is ${dollars(BAG_FEE)}.`,
  });
}

function pickInsurance(c: AirlineContext, draft: CallBuilder): Promise<'yes' | 'no'> {
  return c.judge.pick({
    topic: 'insurance',
    question: 'Does the customer want travel insurance on the new booking?',
    options: (['yes', 'no'] as const).map((value) => ({
      text: value === 'yes' ? 'With insurance' : 'Without insurance',
      value,
      call: draft.with({ insurance: value }),
    })),
    ask: `Would you like travel insurance? It is ${dollars(INSURANCE_FEE)} a passenger, and covers cancelling for health or weather reasons.`,
  });
}

export async function book(c: AirlineContext): Promise<Intent> {
  const { records } = c;
  askForDetails(c);
  const draft = new CallBuilder('book_reservation', { user_id: records.user.user_id });
  const [routes, type, cabin, passengers, insurance] = await together([
    pickRoutes(c, draft),
    pickTripType(c, draft),
    pickCabin(c, draft),
    pickParty(c, draft),
    pickInsurance(c, draft),
  ]);
  draft.set({ flight_type: type, cabin, passengers, insurance });
  const size = passengers.length;
  const free = freeBags(records.user, { cabin, passengers });
  const [{ route, legs }, bags] = await together([
    pickFlights(c, draft, routes, { cabin, size, held: [] }, type === 'round_trip'),
    pickBags(c, draft, free, size),
  ]);
  const paidBags = Math.max(0, bags - free);
  const action =
    `book a ${type === 'one_way' ? 'one-way' : 'round'} trip in ${cabinName(cabin)} from ${airportText(records, route.origin)} to ` +
    `${airportText(records, route.destination)}: ${offeredLegsText(legs)}. Passengers: ${listed(passengers.map(personText))}. ` +
    `${counted(bags, 'checked bag')} (${paidBags} paid), ${insurance === 'yes' ? 'with' : 'no'} travel insurance`;
  return {
    stage: 'book',
    price: () => ({
      call: draft.with({ total_baggages: bags, nonfree_baggages: paidBags }),
      action,
      due: (fare(legs) + (insurance === 'yes' ? INSURANCE_FEE : 0)) * size + BAG_FEE * paidBags,
      payment: 'split',
      aside: CUES.furtherBooking.test(c.dialogue.text) ? ONE_AT_A_TIME : undefined,
    }),
  };
}
