/** Which of a customer's trips a condition picks. */
import type { Leg, Reservation } from '../../adapters/airline/database.js';
import { isFlown, statusesOf } from '../../adapters/airline/entitlements.js';
import type { State } from '../../adapters/airline/state.js';
import { paidFor } from '../generator/answers.js';
import { rejectUnless, reservationsOf } from '../generator/resolve.js';
import { minuteOf } from '../generator/world.js';
import { fullName } from '../goal.js';
import type { Condition, Sweep } from './commission.js';

export const isOnSale = (state: State, trip: Reservation): boolean =>
  statusesOf(state, trip).every((status) => status === 'available');

/** Only a search shows a flight's times, and it leaves out a flight that is not on sale. */
export function timesOf(state: State, trip: Reservation): { leaves: number; minutes: number }[] {
  rejectUnless(isOnSale(state, trip), 'times that no tool shows');
  return trip.flights.map(({ flight_number }: Leg) => {
    const flight = state.flights.get(flight_number);
    const leaves = minuteOf(flight.scheduled_departure_time_est);
    return { leaves, minutes: minuteOf(flight.scheduled_arrival_time_est) - leaves };
  });
}

export function meets(state: State, trip: Reservation, condition: Condition): boolean {
  switch (condition.kind) {
    case 'cabin':
      return trip.cabin === condition.cabin;
    case 'carries':
      return trip.passengers.map(fullName).includes(condition.name);
    case 'party':
      return trip.passengers.length >= condition.atLeast;
    case 'insured':
      return (trip.insurance === 'yes') === condition.is;
    case 'round_trip':
      return (trip.flight_type === 'round_trip') === condition.is;
    case 'starts':
      return trip.flights[0]!.date >= condition.from && trip.flights[0]!.date <= condition.to;
    case 'paid_over':
      return paidFor(trip) > condition.dollars;
    case 'leaves_before':
      return timesOf(state, trip).some(({ leaves }) => leaves < condition.hour * 60);
    case 'longer_than':
      return timesOf(state, trip).some(({ minutes }) => minutes > condition.hours * 60);
  }
}

export function pickedBy(state: State, userId: string, { where, unless }: Sweep): Reservation[] {
  return reservationsOf(state, userId).filter(
    (trip) =>
      !trip.status &&
      !isFlown(state, trip) &&
      where.every((condition) => meets(state, trip, condition)) &&
      !(unless && meets(state, trip, unless)),
  );
}
