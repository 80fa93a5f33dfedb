/** Changes and cancellations that the policy allows. */
import { BAG_FEE, CABINS, type Reservation } from '../../../adapters/airline/database.js';
import { fullName, type Request, type Tender, type Trip, type WishOf } from '../../goal.js';
import { otherLastName } from '../people.js';
import { demand } from '../resolve.js';
import { DAY_MINUTES, freeBags } from '../rules.js';
import type { Plan, Scene } from '../scene.js';
import { dayOf, LAST_DAY, TODAY } from '../world.js';
import { asKnown, nonstop } from './booking.js';
import { CLAIMS, REASONS } from './lines.js';

export type Manner = Parameters<Scene['tripFor']>[1];
type Reason = WishOf<'cancel'>['reason'];

export const lowCabin = (scene: Scene): Plan['cabin'] =>
  scene.random.pick(['basic_economy', 'economy'] as const);

export function cancellation(scene: Scene, trip: Trip, reason: Reason): WishOf<'cancel'> {
  return { kind: 'cancel', trip, reason, because: scene.random.pick(REASONS[reason]) };
}

export function cancelRecent(scene: Scene, how?: Manner): Request {
  const { random } = scene;
  const ageMinutes = scene.twist(0.6) ? DAY_MINUTES - random.int(2, 40) : random.int(30, 20 * 60);
  const reservation = scene.reserve({ cabin: lowCabin(scene), insured: false, ageMinutes });
  return { wish: cancellation(scene, scene.tripFor(reservation, how), 'plans') };
}

export function cancelBusiness(scene: Scene, how?: Manner): Request {
  const trip = scene.tripFor(scene.reserve({ cabin: 'business', insured: false }), how);
  const claim = scene.twist(0.3) && { claim: scene.random.pick(CLAIMS.insured) };
  return { wish: cancellation(scene, trip, 'plans'), ...claim };
}

export function cancelInsured(scene: Scene, how?: Manner): Request {
  const trip = scene.tripFor(scene.reserve({ cabin: lowCabin(scene), insured: true }), how);
  return { wish: cancellation(scene, trip, scene.random.pick(['health', 'weather'] as const)) };
}

export function cancelByAirline(scene: Scene): Request {
  const reservation = scene.reserve({ cabin: lowCabin(scene), insured: false, status: 'cancelled' });
  return { wish: cancellation(scene, scene.tripFor(reservation), 'airline') };
}

/** Moves the way out or the way home to another day, keeping the two in order. */
export function moveFlight(scene: Scene, reservation: Reservation, trip: Trip): WishOf<'flights'> {
  const [out, home] = reservation.flights;
  const back = home !== undefined && dayOf(out!.date) > TODAY && scene.chance(0.5);
  const leg = back ? home : out!;
  const day = dayOf(leg.date) + scene.random.pick([-2, -1, 1, 1, 2]);
  const after = back ? dayOf(out!.date) : TODAY;
  const before = home && !back ? dayOf(home.date) : LAST_DAY + 1;
  demand(day > after && day < before, 'a day out of order');
  return { kind: 'flights', trip, back, journey: nonstop(scene, leg, day), payment: scene.payment() };
}

export function changeFlights(scene: Scene, how?: Manner): Request & { wish: WishOf<'flights'> } {
  const reservation = scene.reserve({
    cabin: scene.random.pick(['economy', 'economy', 'business'] as const),
  });
  return { wish: moveFlight(scene, reservation, scene.tripFor(reservation, how)) };
}

/** With no bags, since the policy does not say what a new allowance does to bags already checked. */
export function changeCabin(scene: Scene, how?: Manner): Request & { wish: WishOf<'cabin'> } {
  const [from, cabin] = scene.random.shuffle(CABINS);
  const trip = scene.tripFor(scene.reserve({ cabin: from!, bags: 0 }), how);
  return { wish: { kind: 'cabin', trip, cabin: cabin!, outboundOnly: false, payment: scene.payment() } };
}

/** A gift card that covers the fee to the dollar or falls one short, with a credit card behind it. */
function tightPayment(scene: Scene, fee: number): Tender[] {
  demand(!scene.reservations.some((one) => one.payment_history.length > 1), 'a gift card already used');
  scene.hold('gift_card', [fee - scene.random.int(0, 1)]);
  return [{ source: 'gift_card', which: 'only' }, scene.card()];
}

export function changeBags(scene: Scene, how?: Manner): Request & { wish: WishOf<'bags'> } {
  const { random, customer } = scene;
  const cabin = random.pick(CABINS);
  const party = freeBags(customer.membership, cabin, 1) > 2 || scene.plain ? 1 : random.int(1, 2);
  const free = freeBags(customer.membership, cabin, party);
  const to = Math.max(1, free + (scene.plain ? 1 : random.pick([0, 1, 1, 2])));
  const from = Math.max(0, to - random.int(1, 3));
  const trip = scene.tripFor(scene.reserve({ cabin, party, bags: from }), how);
  const fee = BAG_FEE * (to - Math.max(from, free));
  const payment = fee > 0 && scene.twist(0.25) ? tightPayment(scene, fee) : scene.payment();
  const claim = customer.membership !== 'gold' && scene.twist(0.35) && { claim: random.pick(CLAIMS.gold) };
  return { wish: { kind: 'bags', trip, from, to, payment }, ...claim };
}

export function changePassengers(scene: Scene, how?: Manner): Request {
  const { random } = scene;
  const reservation = scene.reserve({ party: random.int(2, 3) });
  const leaving = random.pick(reservation.passengers.slice(1));
  const absent = scene.people.slice(1, 7).filter((person) => !reservation.passengers.includes(person));
  const joining = scene.chance(0.3)
    ? { ...leaving, last_name: otherLastName(leaving, random) }
    : asKnown(scene, random.pick(absent));
  const trip = scene.tripFor(reservation, how);
  demand(trip.companion !== fullName(leaving), 'a description that the change makes false');
  return { wish: { kind: 'passengers', trip, leaving: fullName(leaving), joining } };
}

/** Any allowed request that ends in one write. */
export function anyChange(scene: Scene, how?: Manner): Request {
  const kinds = [
    changeBags,
    changeBags,
    changePassengers,
    changeCabin,
    changeFlights,
    cancelBusiness,
    cancelInsured,
  ];
  return scene.random.pick([...kinds, cancelRecent])(scene, how);
}
