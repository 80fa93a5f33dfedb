/** The arithmetic: allowances, fares and payment splits. */
import { sum } from '../text/words.js';
import {
  CABINS,
  type Cabin,
  type Leg,
  type Method,
  type Payment,
  type Reservation,
  type User,
} from './types.js';

export const BAG_FEE = 50;
export const INSURANCE_FEE = 30;
export const MAX_PASSENGERS = 5;
const METHODS_PER_BOOKING = { certificate: 1, credit_card: 1, gift_card: 3 };

/** One more free bag for each step up in membership, and for each step up in cabin. */
export function freeBagsEach(membership: User['membership'], cabin: Cabin): number {
  return Math.max(0, ['regular', 'silver', 'gold'].indexOf(membership)) + CABINS.indexOf(cabin);
}

export function freeBags(user: User, trip: Pick<Reservation, 'cabin' | 'passengers'>): number {
  return freeBagsEach(user.membership, trip.cabin) * trip.passengers.length;
}

/** The bags to pay for out of `total`, and the charge for those that are not paid for yet. */
export function bagCharge(
  user: User,
  reservation: Reservation,
  total: number,
): { paid: number; due: number } {
  const paid = Math.max(0, total - freeBags(user, reservation));
  return { paid, due: BAG_FEE * Math.max(0, paid - reservation.nonfree_baggages) };
}

export function fare(legs: readonly Pick<Leg, 'price'>[]): number {
  return sum(legs.map(({ price }) => price));
}

/** Negative for a refund. */
export function fareDifference(reservation: Reservation, legs: readonly Pick<Leg, 'price'>[]): number {
  return (fare(legs) - fare(reservation.flights)) * reservation.passengers.length;
}

export function total(payments: readonly Payment[]): number {
  return sum(payments.map(({ amount }) => amount));
}

/** The net amount for each method, in order of first use. */
export function byMethod(payments: readonly Payment[]): Payment[] {
  const ids = new Set(payments.map(({ payment_id }) => payment_id));
  return [...ids].map((id) => ({
    payment_id: id,
    amount: total(payments.filter((p) => p.payment_id === id)),
  }));
}

export function balanceOf(method: Method): number {
  return method.source === 'credit_card' ? Infinity : method.amount;
}

/** Whether one booking may be paid with these methods together. */
export function mayCombine(methods: readonly Method[]): boolean {
  return (
    new Set(methods.map(({ id }) => id)).size === methods.length &&
    methods.every(
      ({ source }) => methods.filter((m) => m.source === source).length <= METHODS_PER_BOOKING[source],
    )
  );
}

/** Whether a method can settle a change to a reservation on its own. */
export function canSettle(method: Method, due: number): boolean {
  return method.source !== 'certificate' && balanceOf(method) >= due;
}
