/**
 * Derives the writes that a commission calls for, trying every use of a budget or of the gift cards. Throws
 * `RejectedDraw` unless there is exactly one right end state: when two plans are equally good, a greedy choice
 * would do, or two charges to one trip could come in either order.
 */
import { CABINS, type Database, type Reservation } from '../../adapters/airline/database.js';
import { State, ToolError } from '../../adapters/airline/state.js';
import { runTool } from '../../adapters/airline/tools.js';
import { dayOf as flightDayOf } from '../../adapters/airline/writes.js';
import { sum } from '../../src/analysis/stats/basics.js';
import { paidFor } from '../generator/answers.js';
import { bookingCall, changeCall, fareDifference, type ExpectedCall } from '../generator/calls.js';
import { balanceOf, rejectUnless } from '../generator/resolve.js';
import { freeBags, ruleOn } from '../generator/rules.js';
import { dateOf, dayOf } from '../generator/world.js';
import { fullName, type Journey, type PaymentChoice, type Wish, type WishOf } from '../goal.js';
import type { Budget, TripChange, Commission, Sweep } from './commission.js';
import { isOnSale, meets, pickedBy, timesOf } from './conditions.js';
import { bestPacking, bestWithin, greedyCover, greedyWorth } from './optimum.js';

export interface SolvedWrite {
  action: ExpectedCall;
  wish: Wish;
  /** As it stood when the write's round began. A booking has none. */
  trip?: Reservation;
  round: number;
  /** Negative for a refund. */
  due: number;
}

/** Bags come after the cabin that prices them, which is the cheapest order when the cabin goes up. */
const ORDER: TripChange['kind'][] = ['cancel', 'postpone', 'cabin', 'passengers', 'bags'];

const hasSeats = (state: State, { flights, passengers }: Reservation, cabin: Reservation['cabin']): boolean =>
  flights.every((leg) => {
    const day = flightDayOf(state, leg);
    return day.status === 'available' && day.available_seats[cabin] >= passengers.length;
  });

/** What a change means for one trip, or `null` where there is nothing to do. */
function wishFor(
  state: State,
  record: Reservation,
  change: TripChange,
  payment: PaymentChoice[],
): Wish | null {
  const { reservation_id: id, origin, destination, flights, passengers, total_baggages: from } = record;
  const trip = { id, origin, destination, date: flights[0]!.date };
  if (change.kind === 'cancel') return { ...change, trip };
  rejectUnless(isOnSale(state, record), 'a change to a trip that the airline has broken');
  switch (change.kind) {
    case 'bags':
      return { kind: 'bags', trip, from, to: change.each * passengers.length, payment };
    case 'cabin': {
      const { cabin } = change;
      if (cabin === record.cabin || !hasSeats(state, record, cabin)) return null;
      const free = freeBags(state.users.get(record.user_id).membership, cabin, passengers.length);
      rejectUnless(
        record.nonfree_baggages === 0 && from <= free,
        'bags whose price the new cabin puts in doubt',
      );
      return { kind: 'cabin', trip, cabin, outboundOnly: false, payment };
    }
    case 'passengers': {
      const names = passengers.map(fullName);
      rejectUnless(!names.includes(fullName(change.joining)), 'a passenger who would fly twice');
      return names.includes(change.leaving) ? { ...change, trip } : null;
    }
    case 'postpone': {
      const date = dateOf(dayOf(trip.date) + 1);
      const journey: Journey = { origin, destination, date, oneStop: false, prefer: change.prefer };
      return { kind: 'flights', trip, back: false, journey, payment };
    }
  }
}

/** The trips on which a budget is best spent. A task is hard only if the obvious way misses them. */
function afforded(
  state: State,
  trips: Reservation[],
  cabin: Reservation['cabin'],
  budget: Budget,
): Reservation[] {
  const items = trips
    .filter((trip) => trip.cabin !== cabin && hasSeats(state, trip, cabin))
    .map((trip) => {
      const each = timesOf(state, trip).map(({ minutes }) => (budget.most === 'time' ? minutes : 1));
      const cost = fareDifference(state, trip, trip.flights, cabin);
      return { trip, cost, worth: sum(each) * trip.passengers.length };
    });
  const best = bestWithin(items, budget.dollars);
  rejectUnless(sum(best.map(({ worth }) => worth)) > greedyWorth(items, budget.dollars), 'an obvious choice');
  return best.map(({ trip }) => trip);
}

function changesOf(state: State, { userId, spared }: Commission, sweep: Sweep): [Reservation, TripChange][] {
  const { change } = sweep;
  const trips = pickedBy(state, userId, sweep).filter((trip) => !(spared && meets(state, trip, spared)));
  if (change.kind !== 'cabin' || !change.budget) return trips.map((trip) => [trip, change]);
  const { fallback } = change.budget;
  const chosen = afforded(state, trips, change.cabin, change.budget);
  return trips.map((trip) => [trip, chosen.includes(trip) ? change : fallback]);
}

function carryOut(state: State, { name, arguments: args }: ExpectedCall): Reservation {
  const result = runTool(state, name, args);
  rejectUnless(!(result instanceof ToolError), `${name} fails`);
  return result as Reservation;
}

const isUpgrade = ({ wish, trip }: SolvedWrite): boolean =>
  wish.kind === 'cabin' && CABINS.indexOf(wish.cabin) > CABINS.indexOf(trip!.cabin);

/** Payments are recorded in order, so two writes to one trip must have an order that the customer's words fix. */
function rejectAmbiguousOrder(earlier: SolvedWrite, later: SolvedWrite): void {
  rejectUnless(earlier.action.name !== later.action.name, 'two changes that one call could make');
  rejectUnless(later.wish.kind !== 'cancel', 'a trip changed only to be cancelled');
  if (later.wish.kind !== 'bags' || earlier.round < later.round || isUpgrade(earlier)) return;
  rejectUnless(
    earlier.wish.kind !== 'cabin' && (earlier.due === 0 || later.due === 0),
    'charges in either order',
  );
}

function book(state: State, userId: string, wish: WishOf<'book'>, round: number): SolvedWrite {
  const action = bookingCall(state, state.users.get(userId), wish);
  return { action, wish, round, due: paidFor(carryOut(state, action)) };
}

/** Everything on the credit cards, in the order of the rounds. */
function onCards(db: Database, commission: Commission): SolvedWrite[] {
  const { userId, rounds, card, otherCard } = commission;
  const state = new State(db);
  const writes: SolvedWrite[] = [];
  for (const [round, instructions] of rounds.entries()) {
    const changes = instructions
      .flatMap((one) => (one.kind === 'sweep' ? changesOf(state, commission, one) : []))
      .sort(([, a], [, b]) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
    for (const [trip, change] of changes) {
      const current = state.reservations.get(trip.reservation_id);
      rejectUnless(!current.status, 'a trip both cancelled and changed');
      const choice = otherCard && meets(state, trip, otherCard.when) ? otherCard.card : card;
      const wish = wishFor(state, current, change, [choice]);
      if (!wish || ruleOn(state, wish, current, current) !== 'allow') continue;
      const action = changeCall(state, current, wish)!;
      const write = { action, wish, trip, round, due: paidFor(carryOut(state, action)) - paidFor(current) };
      for (const earlier of writes) {
        if (earlier.trip?.reservation_id === trip.reservation_id) rejectAmbiguousOrder(earlier, write);
      }
      writes.push(write);
    }
    for (const one of instructions) if (one.kind === 'book') writes.push(book(state, userId, one, round));
  }
  return writes;
}

/** Refunds go first, so that the gift card that takes them can pay for more. */
function onGiftCards(db: Database, { userId, giftCards }: Commission, writes: SolvedWrite[]): SolvedWrite[] {
  const gifts = Object.values(db.users[userId]!.payment_methods).filter(
    ({ source }) => source === 'gift_card',
  );
  const [refunds, charges] = [writes.filter(({ due }) => due < 0), writes.filter(({ due }) => due > 0)];
  rejectUnless(
    giftCards === 'and refunds' ? gifts.length === 1 : refunds.length === 0,
    'a refund with no place',
  );
  const balances = gifts.map((gift) => balanceOf(gift) - sum(refunds.map(({ due }) => due)));
  const dues = charges.map(({ due }) => due);
  const payers = bestPacking(dues, balances);
  const covered = sum(dues.filter((_, index) => payers[index] !== null));
  rejectUnless(covered > greedyCover(dues, balances), 'an obvious choice');

  const paid = [...refunds, ...writes.filter(({ due }) => due >= 0)].map((write) => {
    const gift = write.due < 0 ? gifts[0] : gifts[payers[charges.indexOf(write)] ?? gifts.length];
    const args = { ...write.action.arguments, ...(gift && { payment_id: gift.id }) };
    return { ...write, action: { ...write.action, arguments: args } };
  });
  const state = new State(db);
  for (const { action } of paid) carryOut(state, action);
  return paid;
}

export function writesFor(db: Database, commission: Commission): SolvedWrite[] {
  const writes = onCards(db, commission);
  return commission.giftCards ? onGiftCards(db, commission, writes) : writes;
}
