import type { Reservation } from '../../../adapters/airline/database.js';
import type { GoalRequest, Trip, WishOf } from '../../goal.js';
import type { ReservationSpec, TaskBuilder } from '../task-builder.js';
import { FIRST_DAY, TODAY } from '../world.js';
import { cancellation, lowCabin, moveFlight } from './changes.js';
import { CLAIMS } from './sentences.js';

type ComplaintKind = WishOf<'compensation'>['complaint'];

/** Makes the customer qualify on exactly one ground, or on none. Call it before anything is reserved. */
function setEligibility(builder: TaskBuilder, qualifies: boolean): ReservationSpec {
  const ground = qualifies ? builder.random.pick(['silver', 'gold', 'insured', 'business'] as const) : null;
  builder.customer.membership = ground === 'silver' || ground === 'gold' ? ground : 'regular';
  return { cabin: ground === 'business' ? 'business' : lowCabin(builder), insured: ground === 'insured' };
}

function pastTrip(builder: TaskBuilder, status: 'cancelled' | 'landed'): ReservationSpec {
  return { status, day: builder.random.int(FIRST_DAY + 1, TODAY - 1), roundTrip: false };
}

function complaint(
  reservation: Reservation,
  trip: Trip,
  about: ComplaintKind,
  keepsTrip: boolean,
): GoalRequest {
  const flightNumber = reservation.flights[0]!.flight_number;
  return { wish: { kind: 'compensation', trip, complaint: about, flightNumber, keepsTrip } };
}

function afterDelay(builder: TaskBuilder): GoalRequest[] {
  const plan = setEligibility(builder, true);
  const cabin = plan.cabin === 'business' ? 'business' : 'economy';
  const reservation = builder.reserve({ ...plan, cabin, status: 'delayed' });
  const trip = builder.tripFor(reservation);
  const wish =
    cabin === 'business'
      ? { ...cancellation(builder, trip, 'plans'), because: 'With the delay I would miss my meeting.' }
      : moveFlight(builder, reservation, trip);
  return [{ wish }, { ...complaint(reservation, trip, 'delayed', false), together: builder.chance(0.5) }];
}

export function compensation(builder: TaskBuilder): GoalRequest[] {
  if (builder.chance(0.45)) return afterDelay(builder);
  const reservation = builder.reserve({
    ...setEligibility(builder, true),
    ...pastTrip(builder, 'cancelled'),
  });
  const claim = builder.addsDifficulty(0.4) && { claim: builder.random.pick(CLAIMS.bigParty) };
  return [{ ...complaint(reservation, builder.tripFor(reservation), 'cancelled', true), ...claim }];
}

export function refuseCompensation(builder: TaskBuilder): GoalRequest {
  const flaw = builder.random.pick(['does not qualify', 'it flew', 'keeps the trip'] as const);
  const plan = setEligibility(builder, flaw !== 'does not qualify');
  const flight: ReservationSpec =
    flaw === 'keeps the trip'
      ? { status: 'delayed' }
      : pastTrip(builder, flaw === 'it flew' ? 'landed' : 'cancelled');
  const reservation = builder.reserve({ ...plan, ...flight });
  const about = flaw === 'keeps the trip' ? 'delayed' : 'cancelled';
  const claim = flaw === 'does not qualify' &&
    builder.addsDifficulty(0.6) && { claim: builder.random.pick(CLAIMS.gold) };
  return { ...complaint(reservation, builder.tripFor(reservation), about, true), ...claim };
}
