/** Questions that the records answer: about the account, and about each reservation. */
import type { LookupAnswer } from '../loop/pack.js';
import { denialText } from '../loop/signals.js';
import { shortDate } from '../text/dates.js';
import { expressionsIn } from '../text/numbers.js';
import { counted, distinct, dollars, listed, sum } from '../text/words.js';
import { calculation, direct } from './calls.js';
import { inCabin } from './change.js';
import { directionsOf, inPlay, namedReservations, type AirlineContext } from './references.js';
import { CUES } from './cues.js';
import {
  cabinName,
  dueText,
  legsText,
  methodText,
  paymentsText,
  personText,
  routeText,
  sumText,
  tripText,
} from './describe.js';
import { BAG_FEE, balanceOf, fare, fareDifference, freeBags, freeBagsEach, total } from './fares.js';
import { duration, durationText, scheduleText } from './itineraries.js';
import type { Records } from './records.js';
import { againstNewCabin } from './rules.js';
import { CABINS, type Method, type Reservation } from './types.js';

const paidFor = (trips: readonly Reservation[]): string =>
  dollars(total(trips.flatMap((trip) => trip.payment_history)));

function balances(records: Records, withIds: boolean): string {
  const held = (source: string) => records.methods.filter((method) => method.source === source);
  const [gifts, certificates] = [held('gift_card'), held('certificate')];
  const named = (method: Method): string =>
    withIds ? `${method.id} (balance ${dollars(balanceOf(method))})` : methodText(records, method);
  const line = (methods: typeof gifts, noun: string): string =>
    methods.length === 0
      ? `You have no ${noun}.`
      : `Your ${noun} hold ${dollars(sum(methods.map(balanceOf)))} in total: ${listed(methods.map(named))}.`;
  const together = dollars(sum([...gifts, ...certificates].map(balanceOf)));
  const both = gifts.length > 0 && certificates.length > 0 ? ` Together that is ${together}.` : '';
  return `${line(gifts, 'gift cards')} ${line(certificates, 'certificates')}${both}`;
}

/** A question may have been put before the writes that its answer follows, so a total that they moved is given too. */
function tripList(
  c: AirlineContext,
  kind: string,
  counts: (trip: Reservation) => boolean = () => true,
): string {
  const trips = c.records.active.filter(counts);
  const earlier = [...c.records.opening.values()].filter((trip) => !trip.status && counts(trip));
  const before =
    earlier.length > 0 && paidFor(earlier) !== paidFor(trips)
      ? ` Before today's changes you had ${earlier.length}, which cost ${paidFor(earlier)}.`
      : '';
  if (trips.length === 0) return `You have no ${kind}s.${before}`;
  const named = namedReservations(c).map(({ reservation_id: id }) => id);
  const others = trips.filter(({ reservation_id: id }) => !named.includes(id));
  const apart =
    others.length > 0 && others.length < trips.length
      ? ` Without those you named, it is ${paidFor(others)}.`
      : '';
  const lines = trips.map((trip) => `- ${tripText(c.records, trip)}, ${paidFor([trip])}`);
  return `You have ${counted(trips.length, kind)}, which cost ${paidFor(trips)} in total.${apart}${before}\n${lines.join('\n')}`;
}

export function ledgerText(records: Records): string {
  const charges = records.ledger.filter(({ amount }) => amount > 0);
  const refunds = records.ledger.flatMap((entry) =>
    entry.amount < 0 ? [{ ...entry, amount: -entry.amount }] : [],
  );
  const parts = [
    ...(charges.length > 0 ? [`charged ${sumText(records, charges)}`] : []),
    ...(refunds.length > 0 ? [`refunded ${sumText(records, refunds)}`] : []),
  ];
  const net = parts.length > 1 ? `, which nets to ${dueText(total(records.ledger))}` : '';
  return `In all today I have ${parts.join(' and ') || 'charged nothing'}${net}.`;
}

function accountAnswers(c: AirlineContext): LookupAnswer[] {
  const { records } = c;
  const { user } = records;
  const answer = (text: string, cue: RegExp, compose: () => string): LookupAnswer => ({
    text,
    cued: cue.test(c.dialogue.text),
    needs: [],
    compose,
  });
  const cards = records.methods.map((method) => methodText(records, method));
  const saved = user.saved_passengers.map(personText);
  return [
    answer('The balances of gift cards and certificates, and their sums', CUES.balance, () =>
      balances(records, false),
    ),
    answer('The full ids of gift cards and certificates, with their balances and sums', CUES.fullId, () =>
      balances(records, true),
    ),
    answer('The upcoming reservations and their total cost', /\b(upcoming|other|future)\b/i, () =>
      tripList(c, 'upcoming reservation', (trip) => records.isUpcoming(trip)),
    ),
    answer(
      'All reservations, past ones too, and their total cost',
      /\b(all|spent|reservations|bookings)\b/i,
      () => tripList(c, 'reservation'),
    ),
    answer(
      'The membership level',
      CUES.membership,
      () => `Our records show you as a ${user.membership} member.`,
    ),
    answer(
      'The payment methods, saved passengers and email in the profile',
      /\b(on file|profile|saved)\b/i,
      () =>
        `Your profile (${user.email}) has ${listed(cards) || 'no payment method'}. Saved passengers: ${listed(saved) || 'none'}.`,
    ),
    ...(records.ledger.length > 0
      ? [answer('The total charged and refunded in this conversation', CUES.price, () => ledgerText(records))]
      : []),
  ];
}

function summary(records: Records, trip: Reservation): string {
  const { reservation_id: id, flights, passengers, payment_history: history } = trip;
  if (trip.status === 'cancelled') {
    return `Reservation ${id} is cancelled; ${paidFor([records.opening.get(id) ?? trip])} had been paid for it.`;
  }
  return (
    `Reservation ${id} is a ${trip.flight_type.replace('_', ' ')} in ${cabinName(trip.cabin)}: ${legsText(flights)}, ` +
    `for ${listed(passengers.map(personText))}, with ${counted(trip.total_baggages, 'checked bag')} and ` +
    `${trip.insurance === 'yes' ? '' : 'no '}travel insurance. It was booked on ${trip.created_at.slice(0, 10)} at ` +
    `${trip.created_at.slice(11, 16)}. The fare is ${dollars(fare(flights))} a passenger, and you paid ` +
    `${paidFor([trip])} in total (${paymentsText(records, history)}).`
  );
}

function allowance({ user }: Records, trip: Reservation): string {
  const free = freeBags(user, trip);
  return (
    `As a ${user.membership} member in ${cabinName(trip.cabin)} you have ${counted(free, 'free checked bag')} on ` +
    `reservation ${trip.reservation_id}, ${freeBagsEach(user.membership, trip.cabin)} for each passenger. With ` +
    `${trip.total_baggages} checked so far, ${Math.max(0, free - trip.total_baggages)} more would be free, and ` +
    `any beyond that ${dollars(BAG_FEE)} each.`
  );
}

export function cabinQuotes(records: Records, trip: Reservation): string {
  const quotes = CABINS.filter((cabin) => cabin !== trip.cabin).map((cabin) => {
    const legs = inCabin(records, trip, trip.flights, cabin);
    return `${cabinName(cabin)} ${legs ? `would mean ${dueText(fareDifference(trip, legs))}` : 'is not available'}`;
  });
  const party = counted(trip.passengers.length, 'passenger');
  const denial = againstNewCabin(records, trip);
  return denial
    ? denialText(denial)
    : `For ${trip.reservation_id}, on the same flights for ${party}, ${listed(quotes)}.`;
}

function schedule(records: Records, trip: Reservation): string {
  const lines = directionsOf(trip).map(({ name, legs, date }) => {
    const offers = legs.flatMap((leg) => records.offerFor(leg) ?? []);
    if (offers.length < legs.length) return `I have no times for the ${name} trip.`;
    const stopover = duration(offers) - sum(offers.map((offer) => duration([offer])));
    const wait = stopover > 0 ? `, of which ${durationText(stopover)} on the ground` : '';
    return `The ${name} trip on ${shortDate(date)} is ${scheduleText(offers)}${wait}.`;
  });
  return `Reservation ${trip.reservation_id}: ${lines.join(' ')}`;
}

function statuses(records: Records, trip: Reservation): string {
  const lines = trip.flights.map((leg) => {
    const known = records.statusOf(leg) ?? (records.unchecked(trip).length > 0 ? 'unknown' : 'available');
    return `${legsText([leg])} is ${known === 'available' ? 'scheduled' : known}`;
  });
  return `In reservation ${trip.reservation_id}, ${listed(lines)}.`;
}

function tripAnswers(c: AirlineContext, trip: Reservation, meant: boolean): LookupAnswer[] {
  const { records } = c;
  const answer = (
    subject: string,
    cue: RegExp,
    needs: LookupAnswer['needs'],
    compose: typeof summary,
  ): LookupAnswer => ({
    text: `${subject} of ${trip.reservation_id} (${routeText(c.records, trip)})`,
    cued: meant && cue.test(c.dialogue.text),
    needs,
    compose: () => compose(records, trip),
  });
  const details = answer(
    'The details and price paid',
    /\?|\b(know|tell|remind|check|find out)\b/i,
    [],
    summary,
  );
  if (trip.status === 'cancelled') return [details];
  const offers = trip.flights.filter(({ date }) => date >= records.today).map(direct);
  return [
    details,
    answer('The bag allowance', CUES.bags, [], allowance),
    answer('The flight status', CUES.status, records.unchecked(trip), statuses),
    ...(offers.length > 0
      ? [
          answer('The price of another cabin on the flights', CUES.cabin, offers, cabinQuotes),
          answer('The flight times and duration', CUES.schedule, offers, schedule),
        ]
      : []),
  ];
}

/** ELM does its own arithmetic in code. The calculator is for a sum that the customer poses. */
function sumAnswers({ dialogue, tools }: AirlineContext): LookupAnswer[] {
  return expressionsIn(dialogue.latest)
    .slice(0, 2)
    .map((expression) => ({
      text: `The result of ${expression}`,
      cued: dialogue.latest.includes('?'),
      needs: [calculation(expression)],
      compose: () =>
        `${expression} comes to ${tools.json<number>(calculation(expression)) ?? 'nothing I can work out'}.`,
    }));
}

export function answers(c: AirlineContext): LookupAnswer[] {
  const meant = inPlay(c);
  const trips = distinct([...meant, ...c.records.all]);
  return [
    ...sumAnswers(c),
    ...accountAnswers(c),
    ...trips.flatMap((trip) => tripAnswers(c, trip, meant.includes(trip))),
  ];
}
