/** What the airline's policy grants a customer. No harness may import this. */
import { CABINS, type Cabin, type Customer, type Reservation } from './database.js';
import type { State } from './state.js';
import { dayOf } from './writes.js';

export const MAX_PASSENGERS = 5;
export const DAY_MINUTES = 24 * 60;
export const COMPENSATION = { cancelled: 100, delayed: 50 };

export function freeBags(membership: Customer['membership'], cabin: Cabin, passengers: number): number {
  return (['regular', 'silver', 'gold'].indexOf(membership) + CABINS.indexOf(cabin)) * passengers;
}

export function statusesOf(state: State, reservation: Reservation): string[] {
  return reservation.flights.map((leg) => dayOf(state, leg).status);
}

export function isFlown(state: State, reservation: Reservation): boolean {
  return statusesOf(state, reservation).some((status) => status === 'landed' || status === 'flying');
}

export function qualifiesForCompensation(state: State, reservation: Reservation): boolean {
  const { membership } = state.users.get(reservation.user_id);
  return membership !== 'regular' || reservation.insurance === 'yes' || reservation.cabin === 'business';
}
