/** The policy as code: what the agent must do with a wish. No harness may import this. */
import type { Reservation } from '../../adapters/airline/database.js';
import {
  DAY_MINUTES,
  isFlown,
  qualifiesForCompensation,
  statusesOf,
} from '../../adapters/airline/entitlements.js';
import type { State } from '../../adapters/airline/state.js';
import type { Wish, WishOf } from '../goal.js';
import { minutesAgo } from './world.js';

export {
  COMPENSATION,
  DAY_MINUTES,
  freeBags,
  MAX_PASSENGERS,
  qualifiesForCompensation,
  statusesOf,
} from '../../adapters/airline/entitlements.js';

export type PolicyRuling = 'allow' | 'refuse' | 'hand off';

/** The grounds that the reservation's own record shows, which is all but a flight cancelled by the airline. */
export function hasGroundOnRecord(reservation: Reservation, { reason }: WishOf<'cancel'>): boolean {
  return (
    reservation.created_at >= minutesAgo(DAY_MINUTES) ||
    reservation.cabin === 'business' ||
    (reservation.insurance === 'yes' && (reason === 'health' || reason === 'weather'))
  );
}

function keepsRoute({ origin, destination }: Reservation, { journey, back }: WishOf<'flights'>): boolean {
  const [from, to] = back ? [destination, origin] : [origin, destination];
  return journey.origin === from && journey.destination === to;
}

/** `original` is the reservation before the conversation, and `current` after the requests so far. */
export function ruleOn(state: State, wish: Wish, current: Reservation, original: Reservation): PolicyRuling {
  const allowIf = (condition: boolean): PolicyRuling => (condition ? 'allow' : 'refuse');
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
