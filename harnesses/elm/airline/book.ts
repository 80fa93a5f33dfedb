/** Booking: the trip, then bags, insurance and the payment split. */
import type { Option } from '../loop/judge.js';
import type { Proposal } from '../loop/pack.js';
import { Question } from '../loop/signals.js';
import { amountsIn } from '../text/numbers.js';
import { counted, distinct, dollars, listed, sum } from '../text/words.js';
import { pickCabin, pickFlights, pickParty, pickRoutes, pickTripType } from './book-trip.js';
import { focus, said, type Case } from './clues.js';
import { CUES } from './cues.js';
import {
  airportText,
  cabinName,
  legsText,
  methodText,
  paymentsText,
  personText,
  sumText,
} from './describe.js';
import { bagTotals, Draft, methodNotes } from './draft.js';
import { BAG_FEE, balanceOf, fare, freeBags, INSURANCE_FEE, mayCombine, total } from './fares.js';
import { RULES } from './rules.js';
import type { Payment } from './types.js';

const DETAILS: [RegExp, string][] = [
  [CUES.tripType, 'Is it one way or a round trip, and on which dates?'],
  [CUES.cabin, 'Which cabin would you like?'],
  [CUES.party, 'Who are the passengers, with their dates of birth?'],
  [CUES.bags, 'How many checked bags do you need?'],
  [CUES.insurance, `Would you like travel insurance, at ${dollars(INSURANCE_FEE)} a passenger?`],
  [CUES.payment, 'Which payment method would you like to use?'],
];

/** Asks once, in one message, about whatever the customer has not touched on. */
function askForDetails({ dialogue }: Case): void {
  const open = DETAILS.filter(([cue]) => !cue.test(dialogue.text)).map(([, question]) => question);
  if (open.length > 0 && !dialogue.hasAsked('booking')) {
    throw new Question('booking', `For the new booking I need a few details. ${open.join(' ')}`);
  }
}

function pickBags(c: Case, draft: Draft, free: number, party: number): Promise<number> {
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

function pickInsurance(c: Case, draft: Draft): Promise<'yes' | 'no'> {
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

/** Each method that may come next, paying as much as it can or a sum that the customer named. */
function nextPayments(c: Case, draft: Draft, split: Payment[], due: number): Option<Payment>[] {
  const { records } = c;
  const used = split.map(({ payment_id }) => records.user.payment_methods[payment_id]!);
  const usable = records.methods.filter((method) => balanceOf(method) > 0 && mayCombine([...used, method]));
  const named = amountsIn(c.dialogue.text);
  // "My $250 certificate" names a method, and seldom a share of the price.
  const balances = records.methods.map(balanceOf);
  const options = usable.flatMap((method) => {
    const most = Math.min(due, balanceOf(method));
    return [most, ...named.filter((amount) => amount > 0 && amount < most)].map((amount) => {
      const value = { payment_id: method.id, amount };
      return {
        text: `${dollars(amount)} from ${methodText(records, method)}`,
        value,
        source: amount === most ? methodNotes(c, method) : said(dollars(amount)),
        call: draft.with({ payment_methods: [...split, value] }),
        compatible: amount === most && method.source === 'gift_card' && amount < due,
        partial: amount < most,
        unlikely: amount < most && balances.includes(amount),
      };
    });
  });
  return options.sort((a, b) => Number(a.partial) - Number(b.partial));
}

async function pickSplit(c: Case, draft: Draft, price: number): Promise<Payment[]> {
  const { records } = c;
  const split: Payment[] = [];
  const methods = listed(records.methods.map((method) => methodText(records, method)));
  for (let due = price; due > 0; due = sum([price, -total(split)])) {
    const paid = split.length > 0 ? ` So far: ${paymentsText(records, split)}; ${dollars(due)} is left.` : '';
    const payment = await c.judge.pick({
      topic: 'payment',
      question:
        `The booking costs ${dollars(price)}.${paid} Which payment comes next? Use only what the customer wants to ` +
        'use: a certificate first, then gift cards, then a credit card, unless they give another order.',
      options: nextPayments(c, draft, split, due),
      ask: `The total is ${dollars(price)}. Which payment methods would you like to use? You have ${methods}. ${RULES.bookingPayment}`,
    });
    split.push(payment);
  }
  return split;
}

export async function book(c: Case): Promise<Proposal> {
  const { records } = c;
  askForDetails(c);
  const draft = new Draft('book_reservation');
  draft.set({ user_id: records.user.user_id });
  const routes = await pickRoutes(c, draft);
  const type = await pickTripType(c, draft);
  draft.set({ flight_type: type });
  const cabin = await pickCabin(c, draft);
  draft.set({ cabin });
  const passengers = await pickParty(c, draft);
  draft.set({ passengers });
  const size = passengers.length;
  const { route, legs } = await pickFlights(
    c,
    draft,
    routes,
    { cabin, size, held: [] },
    type === 'round_trip',
  );

  const free = freeBags(records.user, { cabin, passengers });
  const bags = await pickBags(c, draft, free, size);
  const paidBags = Math.max(0, bags - free);
  draft.set({ total_baggages: bags, nonfree_baggages: paidBags });
  const insurance = await pickInsurance(c, draft);
  draft.set({ insurance });
  const price = (fare(legs) + (insurance === 'yes' ? INSURANCE_FEE : 0)) * size + BAG_FEE * paidBags;
  const split = await pickSplit(c, draft, price);
  draft.set({ payment_methods: split });

  const summary = [
    `book a ${type === 'one_way' ? 'one-way' : 'round'} trip in ${cabinName(cabin)} from ${airportText(records, route.origin)} to ` +
      `${airportText(records, route.destination)}: ${legsText(legs)}.`,
    `Passengers: ${listed(passengers.map(personText))}.`,
    `${counted(bags, 'checked bag')} (${paidBags} paid), ${insurance === 'yes' ? 'with' : 'no'} travel insurance.`,
    `You will be charged ${sumText(records, split)}.`,
  ];
  return { call: draft.call, summary: summary.join(' ') };
}
