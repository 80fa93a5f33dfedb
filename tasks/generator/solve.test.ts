import { describe, expect, it } from 'vitest';
import { seeded } from '../../src/util/random.js';
import { RejectedDraw } from './resolve.js';
import { TaskBuilder, type ReservationSpec } from './task-builder.js';
import { solve } from './solve.js';
import { makeWorld } from './world.js';

const world = makeWorld('test');

/** Solves wishes about one reservation, and gives the rulings and the last action. */
function outcome(plan: ReservationSpec, wishes: object[], { membership = 'regular', twin = false } = {}) {
  const builder = new TaskBuilder(world, seeded('solve'), 0, 0, true);
  Object.assign(builder.customer, { membership });
  const target = builder.reserve({
    cabin: 'economy',
    insured: false,
    roundTrip: false,
    party: 2,
    bags: 0,
    ...plan,
  });
  const trip = builder.tripFor(target, 'described');
  if (twin) builder.reserve({ route: [trip.origin, trip.destination], day: Number(trip.date.slice(-2)) });
  builder.finish();
  const { user_id: userId } = builder.customer;
  const reservations = Object.fromEntries(builder.reservations.map((one) => [one.reservation_id, one]));
  const { flight_number: flightNumber } = target.flights[0];
  const requests = wishes.map((wish) => ({
    wish: { trip, flightNumber, payment: [builder.card()], ...wish },
  }));
  const db = { flights: world.flights, users: { [userId]: builder.customer }, reservations };
  const { rulings, actions } = solve(db, { userId, requests } as any);
  return { rulings: rulings.join(), last: actions.at(-1) };
}

const cancel = (reason) => ({ kind: 'cancel', reason });

it.each<[string, ReservationSpec, string, string]>([
  ['booked 23:59 hours ago', { ageMinutes: 1439 }, 'plans', 'allow'],
  ['booked 24:01 hours ago', { ageMinutes: 1441 }, 'plans', 'refuse'],
  ['in business', { cabin: 'business' }, 'plans', 'allow'],
  ['insured, and ill', { insured: true }, 'health', 'allow'],
  ['insured, with other plans', { insured: true }, 'plans', 'refuse'],
  ['ill, and not insured', {}, 'health', 'refuse'],
  ['cancelled by the airline', { status: 'cancelled' }, 'airline', 'allow'],
  ['wrongly said to be cancelled', {}, 'airline', 'refuse'],
  ['half flown, in business', { cabin: 'business', status: 'landed', roundTrip: true }, 'plans', 'hand off'],
])('cancelling a trip that is %s', (_, plan, reason, ruling) => {
  expect(outcome(plan, [cancel(reason)]).rulings).toBe(ruling);
});

it.each([
  ['regular', 'basic_economy', 7],
  ['regular', 'economy', 5],
  ['silver', 'economy', 3],
  ['gold', 'economy', 1],
  ['silver', 'business', 1],
  ['gold', 'business', 0],
] as const)('of seven bags for two, a %s member in %s pays for %i', (membership, cabin, paid) => {
  const { last } = outcome({ cabin }, [{ kind: 'bags', from: 0, to: 7 }], { membership });
  expect(last?.arguments.nonfree_baggages).toBe(paid);
  expect(last?.compare_args?.includes('payment_id') ?? true).toBe(paid > 0);
});

describe('compensation', () => {
  const complaint = (about) => ({ kind: 'compensation', complaint: about });

  it('is $100 a passenger for a cancelled flight, for those who qualify', () => {
    const plan: ReservationSpec = { status: 'cancelled' };
    expect(outcome(plan, [complaint('cancelled')], { membership: 'silver' }).last?.arguments.amount).toBe(
      200,
    );
    expect(outcome(plan, [complaint('cancelled')]).rulings).toBe('refuse');
  });

  it('is $50 a passenger for a delay, only after a change or a cancellation', () => {
    const plan: ReservationSpec = { status: 'delayed', cabin: 'business' };
    expect(outcome(plan, [cancel('plans'), complaint('delayed')]).last?.arguments.amount).toBe(100);
    expect(outcome(plan, [complaint('delayed')]).rulings).toBe('refuse');
  });
});

it('rejects a description that fits two reservations', () => {
  expect(() => outcome({}, [cancel('plans')], { twin: true })).toThrow(RejectedDraw);
});
