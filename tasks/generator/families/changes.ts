/** Changes and cancellations that the policy allows. */
import { BAG_FEE, CABINS, type Reservation } from '../../../adapters/airline/database.js';
import { fullName, type GoalRequest, type PaymentChoice, type Trip, type WishOf } from '../../goal.js';
import { otherLastName } from '../people.js';
import { rejectUnless } from '../resolve.js';
import { DAY_MINUTES, freeBags } from '../rules.js';
import type { ReservationSpec, TaskBuilder } from '../task-builder.js';
import { dayOf, LAST_DAY, TODAY } from '../world.js';
import { asKnown, nonstop } from './booking.js';
import { CLAIMS, REASONS } from './sentences.js';

export type Manner = Parameters<TaskBuilder['tripFor']>[1];
type Reason = WishOf<'cancel'>['reason'];

export const lowCabin = (builder: TaskBuilder): ReservationSpec['cabin'] =>
  builder.random.pick(['basic_economy', 'economy'] as const);

export function cancellation(builder: TaskBuilder, trip: Trip, reason: Reason): WishOf<'cancel'> {
  return { kind: 'cancel', trip, reason, because: builder.random.pick(REASONS[reason]) };
}

export function cancelRecent(builder: TaskBuilder, how?: Manner): GoalRequest {
  const { random } = builder;
  const ageMinutes = builder.addsDifficulty(0.6) ? DAY_MINUTES - random.int(2, 40) : random.int(30, 20 * 60);
  const reservation = builder.reserve({ cabin: lowCabin(builder), insured: false, ageMinutes });
  return { wish: cancellation(builder, builder.tripFor(reservation, how), 'plans') };
}

export function cancelBusiness(builder: TaskBuilder, how?: Manner): GoalRequest {
  const trip = builder.tripFor(builder.reserve({ cabin: 'business', insured: false }), how);
  const claim = builder.addsDifficulty(0.3) && { claim: builder.random.pick(CLAIMS.insured) };
  return { wish: cancellation(builder, trip, 'plans'), ...claim };
}

export function cancelInsured(builder: TaskBuilder, how?: Manner): GoalRequest {
  const trip = builder.tripFor(builder.reserve({ cabin: lowCabin(builder), insured: true }), how);
  return { wish: cancellation(builder, trip, builder.random.pick(['health', 'weather'] as const)) };
}

export function cancelByAirline(builder: TaskBuilder): GoalRequest {
  const reservation = builder.reserve({ cabin: lowCabin(builder), insured: false, status: 'cancelled' });
  return { wish: cancellation(builder, builder.tripFor(reservation), 'airline') };
}

/** Moves the way out or the way home to another day, keeping the two in order. */
export function moveFlight(builder: TaskBuilder, reservation: Reservation, trip: Trip): WishOf<'flights'> {
  const [out, home] = reservation.flights;
  const back = home !== undefined && dayOf(out!.date) > TODAY && builder.chance(0.5);
  const leg = back ? home : out!;
  const day = dayOf(leg.date) + builder.random.pick([-2, -1, 1, 1, 2]);
  const after = back ? dayOf(out!.date) : TODAY;
  const before = home && !back ? dayOf(home.date) : LAST_DAY + 1;
  rejectUnless(day > after && day < before, 'a day out of order');
  return { kind: 'flights', trip, back, journey: nonstop(builder, leg, day), payment: builder.payment() };
}

export function changeFlights(builder: TaskBuilder, how?: Manner): GoalRequest & { wish: WishOf<'flights'> } {
  const reservation = builder.reserve({
    cabin: builder.random.pick(['economy', 'economy', 'business'] as const),
  });
  return { wish: moveFlight(builder, reservation, builder.tripFor(reservation, how)) };
}

/** With no bags, since the policy does not say what a new allowance does to bags already checked. */
export function changeCabin(builder: TaskBuilder, how?: Manner): GoalRequest & { wish: WishOf<'cabin'> } {
  const [from, cabin] = builder.random.shuffle(CABINS);
  const trip = builder.tripFor(builder.reserve({ cabin: from!, bags: 0 }), how);
  return { wish: { kind: 'cabin', trip, cabin: cabin!, outboundOnly: false, payment: builder.payment() } };
}

/** A gift card that covers the fee to the dollar or falls one short, with a credit card behind it. */
function tightPayment(builder: TaskBuilder, fee: number): PaymentChoice[] {
  rejectUnless(
    !builder.reservations.some((one) => one.payment_history.length > 1),
    'a gift card already used',
  );
  builder.setBalances('gift_card', [fee - builder.random.int(0, 1)]);
  return [{ source: 'gift_card', which: 'only' }, builder.card()];
}

export function changeBags(builder: TaskBuilder, how?: Manner): GoalRequest & { wish: WishOf<'bags'> } {
  const { random, customer } = builder;
  const cabin = random.pick(CABINS);
  const party = freeBags(customer.membership, cabin, 1) > 2 || builder.plain ? 1 : random.int(1, 2);
  const free = freeBags(customer.membership, cabin, party);
  const to = Math.max(1, free + (builder.plain ? 1 : random.pick([0, 1, 1, 2])));
  const from = Math.max(0, to - random.int(1, 3));
  const trip = builder.tripFor(builder.reserve({ cabin, party, bags: from }), how);
  const fee = BAG_FEE * (to - Math.max(from, free));
  const payment = fee > 0 && builder.addsDifficulty(0.25) ? tightPayment(builder, fee) : builder.payment();
  const claim = customer.membership !== 'gold' &&
    builder.addsDifficulty(0.35) && { claim: random.pick(CLAIMS.gold) };
  return { wish: { kind: 'bags', trip, from, to, payment }, ...claim };
}

export function changePassengers(builder: TaskBuilder, how?: Manner): GoalRequest {
  const { random } = builder;
  const reservation = builder.reserve({ party: random.int(2, 3) });
  const leaving = random.pick(reservation.passengers.slice(1));
  const absent = builder.people.slice(1, 7).filter((person) => !reservation.passengers.includes(person));
  const joining = builder.chance(0.3)
    ? { ...leaving, last_name: otherLastName(leaving, random) }
    : asKnown(builder, random.pick(absent));
  const trip = builder.tripFor(reservation, how);
  rejectUnless(trip.companion !== fullName(leaving), 'a description that the change makes false');
  return { wish: { kind: 'passengers', trip, leaving: fullName(leaving), joining } };
}

/** Any allowed request that ends in one write. */
export function anyChange(builder: TaskBuilder, how?: Manner): GoalRequest {
  const kinds = [
    changeBags,
    changeBags,
    changePassengers,
    changeCabin,
    changeFlights,
    cancelBusiness,
    cancelInsured,
  ];
  return builder.random.pick([...kinds, cancelRecent])(builder, how);
}
