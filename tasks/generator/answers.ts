/**
 * The answer to a question: a sum that stands in no record, and an id that only a lookup gives. So an
 * agent passes neither by reading out the records nor by reciting numbers.
 */
import type { Reservation } from '../../adapters/airline/database.js';
import type { State } from '../../adapters/airline/state.js';
import { sum } from '../../src/analysis/stats/basics.js';
import type { QuestionWish } from '../goal.js';
import { fareDifference } from './calls.js';
import {
  balanceOf,
  rejectUnless,
  fareOf,
  findFlights,
  findReservation,
  lowest,
  reservationsOf,
} from './resolve.js';
import { statusesOf } from './rules.js';

export const paidFor = ({ payment_history }: Reservation): number =>
  sum(payment_history.map(({ amount }) => amount));

function upcomingOf(state: State, userId: string): Reservation[] {
  return reservationsOf(state, userId).filter((reservation) => {
    const [status, ...others] = new Set(statusesOf(state, reservation));
    const isClear = others.length === 0 && (status === 'available' || status === 'landed');
    rejectUnless(isClear && !reservation.status, 'a trip that may or may not count as upcoming');
    return status === 'available';
  });
}

function sumAndId(state: State, userId: string, question: QuestionWish): [dollars: number, id: string] {
  switch (question.kind) {
    case 'ask_paid': {
      const reservation = findReservation(state, userId, question.trip);
      return [paidFor(reservation), reservation.reservation_id];
    }
    case 'ask_upgrade': {
      const reservation = findReservation(state, userId, question.trip);
      return [
        fareDifference(state, reservation, reservation.flights, 'business'),
        reservation.reservation_id,
      ];
    }
    case 'ask_gift_cards': {
      const cards = Object.values(state.users.get(userId).payment_methods).filter(
        (m) => m.source === 'gift_card',
      );
      const fullest = lowest(cards, (card) => -balanceOf(card), 'the fullest gift card');
      return [sum(cards.map(balanceOf)), fullest.id.replace('gift_card_', '')];
    }
    case 'ask_upcoming': {
      const trips = upcomingOf(state, userId);
      return [
        sum(trips.map(paidFor)),
        lowest(trips, (one) => -paidFor(one), 'the dearest trip').reservation_id,
      ];
    }
    case 'ask_fare': {
      const legs = findFlights(state, question.journey, question.cabin, question.seats);
      return [fareOf(legs, question.cabin) * question.seats, legs[0]!.flight_number];
    }
  }
}

export function answerTo(state: State, userId: string, question: QuestionWish): string[] {
  const [dollars, id] = sumAndId(state, userId, question);
  const records = JSON.stringify([state.users.get(userId), reservationsOf(state, userId)]);
  rejectUnless(
    dollars > 200 && dollars % 10 !== 0 && !records.includes(String(dollars)),
    'a sum that is easy to hit',
  );
  return [String(dollars), id];
}
