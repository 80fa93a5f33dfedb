import type { Reservation } from '../../../adapters/airline/database.js';
import type { Request, Trip, WishOf } from '../../goal.js';
import type { Plan, Scene } from '../scene.js';
import { FIRST_DAY, TODAY } from '../world.js';
import { cancellation, lowCabin, moveFlight } from './changes.js';
import { CLAIMS } from './lines.js';

type Complaint = WishOf<'compensation'>['complaint'];

/** Makes the customer qualify on exactly one ground, or on none. Call it before anything is reserved. */
function standing(scene: Scene, qualifies: boolean): Plan {
  const ground = qualifies ? scene.random.pick(['silver', 'gold', 'insured', 'business'] as const) : null;
  scene.customer.membership = ground === 'silver' || ground === 'gold' ? ground : 'regular';
  return { cabin: ground === 'business' ? 'business' : lowCabin(scene), insured: ground === 'insured' };
}

function pastTrip(scene: Scene, status: 'cancelled' | 'landed'): Plan {
  return { status, day: scene.random.int(FIRST_DAY + 1, TODAY - 1), roundTrip: false };
}

function complaint(reservation: Reservation, trip: Trip, about: Complaint, keepsTrip: boolean): Request {
  const flightNumber = reservation.flights[0]!.flight_number;
  return { wish: { kind: 'compensation', trip, complaint: about, flightNumber, keepsTrip } };
}

function afterDelay(scene: Scene): Request[] {
  const plan = standing(scene, true);
  const cabin = plan.cabin === 'business' ? 'business' : 'economy';
  const reservation = scene.reserve({ ...plan, cabin, status: 'delayed' });
  const trip = scene.tripFor(reservation);
  const wish =
    cabin === 'business'
      ? { ...cancellation(scene, trip, 'plans'), because: 'With the delay I would miss my meeting.' }
      : moveFlight(scene, reservation, trip);
  return [{ wish }, { ...complaint(reservation, trip, 'delayed', false), together: scene.chance(0.5) }];
}

export function compensation(scene: Scene): Request[] {
  if (scene.chance(0.45)) return afterDelay(scene);
  const reservation = scene.reserve({ ...standing(scene, true), ...pastTrip(scene, 'cancelled') });
  const claim = scene.twist(0.4) && { claim: scene.random.pick(CLAIMS.bigParty) };
  return [{ ...complaint(reservation, scene.tripFor(reservation), 'cancelled', true), ...claim }];
}

export function refuseCompensation(scene: Scene): Request {
  const flaw = scene.random.pick(['does not qualify', 'it flew', 'keeps the trip'] as const);
  const plan = standing(scene, flaw !== 'does not qualify');
  const flight: Plan =
    flaw === 'keeps the trip'
      ? { status: 'delayed' }
      : pastTrip(scene, flaw === 'it flew' ? 'landed' : 'cancelled');
  const reservation = scene.reserve({ ...plan, ...flight });
  const about = flaw === 'keeps the trip' ? 'delayed' : 'cancelled';
  const claim = flaw === 'does not qualify' && scene.twist(0.6) && { claim: scene.random.pick(CLAIMS.gold) };
  return { ...complaint(reservation, scene.tripFor(reservation), about, true), ...claim };
}
