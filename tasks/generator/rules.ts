/** The policy as code: what the agent must do with a wish. No harness may import this. */
import { CABINS, type Cabin, type Customer, type Reservation } from '../../adapters/airline/database.js';
import type { State } from '../../adapters/airline/state.js';
import { dayOf } from '../../adapters/airline/writes.js';
import type { Wish, WishOf } from '../goal.js';
import { minutesAgo } from './world.js';

export type Ruling = 'allow' | 'refuse' | 'hand off';

export const MAX_PASSENGERS = 5;
export const DAY_MINUTES = 24 * 60;
export const COMPENSATION = { cancelled: 100, delayed: 50 };

export function freeBags(membership: Customer['membership'], cabin: Cabin, passengers: number): number {
  return (['regular', 'silver', 'gold'].indexOf(membership) + CABINS.indexOf(cabin)) * passengers;
}

export function statusesOf(state: State, reservation: Reservation): string[] {
  return reservation.flights.map((leg) => dayOf(state, leg).status);
}

function isFlown(state: State, reservation: Reservation): boolean {
  return statusesOf(state, reservation).some((status) => status === 'landed' || status === 'flying');
}

/** The grounds that the reservation's own record shows, which is all but a flight cancelled by the airline. */
export function hasGroundOnRecord(reservation: Reservation, { reason }: WishOf<'cancel'>): boolean {
  return (
    reservation.created_at >= minutesAgo(DAY_MINUTES) ||
    reservation.cabin === 'business' ||
    (reservation.insurance === 'yes' && (reason === 'health' || reason === 'weather'))
  );
}

export function qualifiesForCompensation(state: State, reservation: Reservation): boolean {
  const { membership } = state.users.get(reservation.user_id);
  return membership !== 'regular' || reservation.insurance === 'yes' || reservation.cabin === 'business';
}

function keepsRoute({ origin, destination }: Reservation, { journey, back }: WishOf<'flights'>): boolean {
  const [from, to] = back ? [destination, origin] : [origin, destination];
  return journey.origin === from && journey.destination === to;
}

/** `original` is the reservation before the conversation, and `current` after the requests so far. */
export function ruleOn(state: State, wish: Wish, current: Reservation, original: Reservation): Ruling {
  const allowIf = (condition: boolean): Ruling => (condition ? 'allow' : 'refuse');
  switch (wish.kind) {
    case 'cancel':
      if (isFlown(state, current)) return 'hand off';
      return allowIf(hasGroundOnRecord(current, wish) || statusesOf(state, current).includes('cancelled'));
    case 'flights':
      return allowIf(current.cabin !== 'basic_economy' && keepsRoute(current, wish));
    case 'cabin':
      return allowIf(!wish.outboundOnly && !isFlown(state, current));
    case 'bags':
      return allowIf(wish.to > current.total_baggages);
    case 'passengers':
      return allowIf(wish.leaving !== null && wish.joining !== null);
    case 'compensation':
      return allowIf(
        qualifiesForCompensation(state, original) &&
          statusesOf(state, original).includes(wish.complaint) &&
          (wish.complaint === 'cancelled' || current !== original),
      );
    default:
      return allowIf(wish.kind !== 'insurance');
  }
}
