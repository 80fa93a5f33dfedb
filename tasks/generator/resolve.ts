/** From a customer's descriptions to the records that they mean. Each must mean exactly one. */
import type {
  Cabin,
  Customer,
  Passenger,
  PaymentMethod,
  Reservation,
} from '../../adapters/airline/database.js';
import { directOffers, oneStopOffers, type Offer } from '../../adapters/airline/search.js';
import type { State } from '../../adapters/airline/state.js';
import { sum } from '../../src/analysis/stats/basics.js';
import { fullName, type Journey, type Person, type PaymentChoice, type Trip } from '../goal.js';
import { minuteOf } from './world.js';

const MIN_LAYOVER_MINUTES = 45;

/** This draw has no single right answer. The generator draws again. */
export class RejectedDraw extends Error {}

export function rejectUnless(condition: unknown, what: string): asserts condition {
  if (!condition) throw new RejectedDraw(what);
}

/** The result of the first draw that is not rejected. */
export function firstAccepted<T>(draws: number, what: string, draw: () => T): T {
  for (let count = 0; count < draws; count++) {
    try {
      return draw();
    } catch (error) {
      if (!(error instanceof RejectedDraw)) throw error;
    }
  }
  throw new Error(`No fair task of ${what} in ${draws} draws.`);
}

function only<T>(items: T[], what: string): T {
  rejectUnless(items.length === 1, `${items.length} matches for ${what}`);
  return items[0] as T;
}

/** The item with the lowest score, which no other may share. */
export function lowest<T>(items: T[], score: (item: T) => number, what: string): T {
  const best = Math.min(...items.map(score));
  return only(
    items.filter((item) => score(item) === best),
    what,
  );
}

/** Generous on purpose: the way home of another round trip counts as a match, and so as an ambiguity. */
function fits({ flights, cabin, passengers }: Reservation, trip: Trip): boolean {
  const thatDay = flights.filter(({ date }) => date === trip.date);
  const start = thatDay.findIndex(({ origin }) => origin === trip.origin);
  return (
    start >= 0 &&
    thatDay.slice(start).some(({ destination }) => destination === trip.destination) &&
    (trip.cabin ?? cabin) === cabin &&
    (trip.companion === undefined || passengers.map(fullName).includes(trip.companion))
  );
}

export function reservationsOf(state: State, userId: string): Reservation[] {
  return state.users.get(userId).reservations.map((id) => state.reservations.get(id));
}

export function findReservation(state: State, userId: string, trip: Trip): Reservation {
  const meant = (one: Reservation): boolean => (trip.id ? one.reservation_id === trip.id : fits(one, trip));
  return only(reservationsOf(state, userId).filter(meant), 'the trip');
}

export const fareOf = (legs: Offer[], cabin: Cabin): number => sum(legs.map(({ prices }) => prices[cabin]));

export function findFlights(state: State, journey: Journey, cabin: Cabin, seats: number): Offer[] {
  const { origin, destination, date, flightNumber, prefer } = journey;
  const leaves = (legs: Offer[]): number => minuteOf(legs[0]!.scheduled_departure_time_est);
  const all = journey.oneStop
    ? oneStopOffers(state, origin, destination, date)
    : directOffers(state, origin, destination, date).map((offer) => [offer]);
  rejectUnless(
    !journey.afterNoon || all.every((legs) => leaves(legs) !== 12 * 60),
    'a flight at noon exactly',
  );
  const usable = all.filter(
    (legs) =>
      legs.every((leg) => leg.available_seats[cabin] >= seats) &&
      (!journey.afterNoon || leaves(legs) > 12 * 60) &&
      (flightNumber === undefined || legs[0]?.flight_number === flightNumber),
  );
  const score = (legs: Offer[]): number =>
    prefer === 'cheapest' ? fareOf(legs, cabin) : leaves(legs) * (prefer === 'earliest' ? 1 : -1);
  const best = lowest(usable, score, `the ${prefer} flight`);
  const [first, second] = best;
  if (first && second) {
    const layover =
      minuteOf(second.scheduled_departure_time_est) - minuteOf(first.scheduled_arrival_time_est);
    rejectUnless(layover >= MIN_LAYOVER_MINUTES, 'a connection too tight to be believed');
  }
  return best;
}

export const balanceOf = (method: PaymentMethod): number =>
  method.source === 'credit_card' ? Infinity : method.amount;

export function findMethod(customer: Customer, choice: PaymentChoice): PaymentMethod {
  const methods = Object.values(customer.payment_methods).filter(({ source }) => source === choice.source);
  if (choice.source === 'credit_card') {
    const isIt = (one: PaymentMethod): boolean => 'last_four' in one && one.last_four === choice.lastFour;
    return only(methods.filter(isIt), 'the card');
  }
  if (choice.which === 'only') return only(methods, choice.source);
  return lowest(methods, (one) => balanceOf(one) * (choice.which === 'smaller' ? 1 : -1), choice.source);
}

export function findPassenger(customer: Customer, { first_name, last_name, dob }: Person): Passenger {
  if (dob) return { first_name, last_name, dob };
  const isIt = (saved: Passenger): boolean =>
    saved.first_name === first_name && saved.last_name === last_name;
  return only(customer.saved_passengers.filter(isIt), 'the saved passenger');
}
