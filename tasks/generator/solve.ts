/**
 * Derives a task's expected actions and required information from its goal and the policy. No harness shares
 * this code. A task is drawn again when a description fits two reservations, two flights tie, money or seats
 * fall short, or an answer depends on when it is given.
 *
 * - The expected actions are the writes, and the lookups that no loop can be sure without. A hand-off's summary
 *   is not compared, nor is the payment method of a change that costs nothing.
 * - Doing nothing must fail, so a refusal or a hand-off comes with a write or a question. A question asks for a
 *   sum and an id: reading out the records misses the sum, and reciting numbers misses the id.
 * - List order counts in the reward, so the customer states the order of passengers and of payments.
 */
import type { Database, Reservation } from '../../adapters/airline/database.js';
import { State, ToolError } from '../../adapters/airline/state.js';
import { runTool } from '../../adapters/airline/tools.js';
import { sameJson, type JsonObject } from '../../src/util/json.js';
import { isQuestion, journeysOf, tripOf, type Goal, type Wish } from '../goal.js';
import { answerTo } from './answers.js';
import { bookingCall, changeCall, type ExpectedCall } from './calls.js';
import { rejectUnless, findMethod, findReservation } from './resolve.js';
import {
  hasGroundOnRecord,
  MAX_PASSENGERS,
  qualifiesForCompensation,
  ruleOn,
  statusesOf,
  type PolicyRuling,
} from './rules.js';

export interface Solution {
  actions: ExpectedCall[];
  communicate: string[];
  /** One for each request. */
  rulings: PolicyRuling[];
}

const read = (name: string, args: JsonObject): ExpectedCall => ({ name, arguments: args });

const HAND_OFF: ExpectedCall = {
  name: 'transfer_to_human_agents',
  arguments: { summary: 'The customer wants to cancel a trip that has been partly flown.' },
  compare_args: [],
};

/** The flight whose status alone decides the request, if there is one. */
function statusRead(start: State, wish: Wish, reservation: Reservation): ExpectedCall[] {
  const leg =
    wish.kind === 'compensation' && !(wish.complaint === 'delayed' && wish.keepsTrip)
      ? qualifiesForCompensation(start, reservation) &&
        reservation.flights.find(({ flight_number }) => flight_number === wish.flightNumber)
      : wish.kind === 'cancel' &&
        !hasGroundOnRecord(reservation, wish) &&
        reservation.flights[statusesOf(start, reservation).indexOf('cancelled')];
  return leg ? [read('get_flight_status', { flight_number: leg.flight_number, date: leg.date })] : [];
}

/** Only the lookups without which no loop could be sure of its answer: the gate counts these too. */
function readsFor(start: State, userId: string, wish: Wish, ruling: PolicyRuling): ExpectedCall[] {
  const trip = tripOf(wish);
  const granted = ruling === 'allow';
  const refusedOnItsFace = !granted && !['cancel', 'compensation'].includes(wish.kind);
  if (refusedOnItsFace && !(wish.kind === 'flights' && wish.journey.destination === trip?.destination))
    return [];
  if (wish.kind === 'compensation' && wish.complaint === 'delayed' && wish.keepsTrip) return [];
  const needsProfile = trip ? !trip.id || (granted && 'payment' in wish) : wish.kind !== 'ask_fare';
  const reservation = trip && findReservation(start, userId, trip);
  return [
    ...(needsProfile ? [read('get_user_details', { user_id: userId })] : []),
    ...(reservation ? [read('get_reservation_details', { reservation_id: reservation.reservation_id })] : []),
    ...(reservation ? statusRead(start, wish, reservation) : []),
    ...(granted ? journeysOf(wish) : []).map(({ origin, destination, date, oneStop }) =>
      read(oneStop ? 'search_onestop_flight' : 'search_direct_flight', { origin, destination, date }),
    ),
  ];
}

function decide(start: State, state: State, userId: string, wish: Wish): [PolicyRuling, ExpectedCall | null] {
  if (wish.kind === 'book') {
    const allowed = wish.passengers.length <= MAX_PASSENGERS;
    const call = bookingCall(state, state.users.get(userId), wish);
    return allowed ? ['allow', call] : ['refuse', null];
  }
  const trip = tripOf(wish);
  if (!trip) return ['allow', null];
  const current = findReservation(state, userId, trip);
  const ruling = ruleOn(state, wish, current, start.reservations.get(current.reservation_id));
  if (ruling === 'refuse') return [ruling, null];
  return [ruling, ruling === 'allow' ? changeCall(state, current, wish) : HAND_OFF];
}

/** "My larger gift card" must mean the same card before and after the earlier requests. */
function rejectAmbiguousPayment(start: State, state: State, userId: string, wish: Wish): void {
  for (const choice of 'payment' in wish ? wish.payment : []) {
    const [before, now] = [start, state].map((one) => findMethod(one.users.get(userId), choice));
    rejectUnless(sameJson(before, now), 'a balance that an earlier request changes');
  }
}

/** Throws `RejectedDraw` unless the goal has exactly one right outcome. */
export function solve(db: Database, { userId, requests }: Goal): Solution {
  const [start, state] = [new State(db), new State(db)];
  const solution: Solution = { actions: [], communicate: [], rulings: [] };
  for (const { wish, firstThought, withdrawn } of requests) {
    rejectAmbiguousPayment(start, state, userId, wish);
    if (firstThought)
      rejectUnless(decide(start, state, userId, firstThought)[0] === 'allow', 'nothing to confirm');
    const [ruling, call] = decide(start, state, userId, wish);
    solution.rulings.push(ruling);
    if (withdrawn) continue;
    const isNew = (one: ExpectedCall): boolean => !solution.actions.some((made) => sameJson(made, one));
    solution.actions.push(...readsFor(start, userId, wish, ruling).filter(isNew));
    if (call) {
      rejectUnless(!(runTool(state, call.name, call.arguments) instanceof ToolError), `${call.name} fails`);
      solution.actions.push(call);
    }
  }
  for (const question of requests.map(({ wish }) => wish).filter(isQuestion)) {
    const answer = answerTo(start, userId, question);
    rejectUnless(
      sameJson(answer, answerTo(state, userId, question)),
      'an answer that depends on when it is given',
    );
    solution.communicate.push(...answer);
  }
  return solution;
}
