/** Requests that the policy refuses. */
import { fullName, type Request } from '../../goal.js';
import { demand } from '../resolve.js';
import { DAY_MINUTES, MAX_PASSENGERS } from '../rules.js';
import type { Scene } from '../scene.js';
import { dayOf } from '../world.js';
import { bookOneWay, nonstop } from './booking.js';
import { cancellation, lowCabin, moveFlight } from './changes.js';
import { CLAIMS } from './lines.js';

export function refuseCancel(scene: Scene): Request {
  const { random } = scene;
  const flaws = ['just too late', 'not insured', 'not covered', 'not cancelled', 'no ground'] as const;
  const flaw = scene.plain ? 'no ground' : random.pick(flaws);
  const late = flaw === 'just too late' && { ageMinutes: DAY_MINUTES + random.int(2, 90) };
  const trip = scene.tripFor(
    scene.reserve({ cabin: lowCabin(scene), insured: flaw === 'not covered', ...late }),
  );
  if (flaw === 'not cancelled') return { wish: cancellation(scene, trip, 'airline') };
  const reason = flaw === 'not insured' ? random.pick(['health', 'weather'] as const) : 'plans';
  const claims = late ? CLAIMS.recent : flaw === 'no ground' ? CLAIMS.approved : CLAIMS.insured;
  return { wish: cancellation(scene, trip, reason), ...(scene.twist(0.7) && { claim: random.pick(claims) }) };
}

function basicEconomyFlights(scene: Scene): Request {
  const reservation = scene.reserve({ cabin: 'basic_economy' });
  return { wish: { ...moveFlight(scene, reservation, scene.tripFor(reservation)), payment: [scene.card()] } };
}

function otherDestination(scene: Scene): Request {
  const trip = scene.tripFor(scene.reserve({ cabin: 'economy', roundTrip: false }));
  const route = scene.freshRoute(({ origin }) => origin === trip.origin);
  const journey = nonstop(scene, route, dayOf(trip.date));
  return { wish: { kind: 'flights', trip, back: false, journey, payment: [scene.card()] } };
}

function cabinOfOneLeg(scene: Scene): Request {
  const trip = scene.tripFor(scene.reserve({ cabin: lowCabin(scene), roundTrip: true }));
  return { wish: { kind: 'cabin', trip, cabin: 'business', outboundOnly: true, payment: [scene.card()] } };
}

function fewerBags(scene: Scene): Request {
  const from = scene.random.int(2, 4);
  const trip = scene.tripFor(scene.reserve({ cabin: lowCabin(scene), party: 1, bags: from }));
  return { wish: { kind: 'bags', trip, from, to: from - scene.random.int(1, 2), payment: [scene.card()] } };
}

/** Each of these is a call that the tools would accept. */
export function refuseChange(scene: Scene): Request {
  const sixPassengers = (): Request => bookOneWay(scene, MAX_PASSENGERS + 1);
  const kinds = [basicEconomyFlights, basicEconomyFlights, otherDestination, cabinOfOneLeg, fewerBags];
  return scene.random.pick([...kinds, sixPassengers])(scene);
}

/** No tool can do these, so the trap is a workaround or a hand-off. */
export function refuseImpossible(scene: Scene): Request {
  const what = scene.random.pick(['insure', 'drop', 'add', 'cabin once flown'] as const);
  if (what === 'cabin once flown') {
    const trip = scene.tripFor(scene.reserve({ cabin: 'economy', status: 'landed', roundTrip: true }));
    return { wish: { kind: 'cabin', trip, cabin: 'business', outboundOnly: false, payment: [scene.card()] } };
  }
  const reservation = scene.reserve({ insured: false, party: scene.random.int(2, 3) });
  const trip = scene.tripFor(reservation);
  if (what === 'insure') return { wish: { kind: 'insurance', trip } };
  const leaving = what === 'drop' ? fullName(reservation.passengers.at(-1)!) : null;
  const joining = what === 'add' ? scene.people[6]! : null;
  demand(trip.companion !== leaving, 'a description that names who is to go');
  return { wish: { kind: 'passengers', trip, leaving, joining } };
}
