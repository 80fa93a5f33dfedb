/** Requests that the policy refuses. */
import { fullName, type GoalRequest } from '../../goal.js';
import { rejectUnless } from '../resolve.js';
import { DAY_MINUTES, MAX_PASSENGERS } from '../rules.js';
import type { TaskBuilder } from '../task-builder.js';
import { dayOf } from '../world.js';
import { bookOneWay, nonstop } from './booking.js';
import { cancellation, lowCabin, moveFlight } from './changes.js';
import { CLAIMS } from './sentences.js';

export function refuseCancel(builder: TaskBuilder): GoalRequest {
  const { random } = builder;
  const flaws = ['just too late', 'not insured', 'not covered', 'not cancelled', 'no ground'] as const;
  const flaw = builder.plain ? 'no ground' : random.pick(flaws);
  const late = flaw === 'just too late' && { ageMinutes: DAY_MINUTES + random.int(2, 90) };
  const trip = builder.tripFor(
    builder.reserve({ cabin: lowCabin(builder), insured: flaw === 'not covered', ...late }),
  );
  if (flaw === 'not cancelled') return { wish: cancellation(builder, trip, 'airline') };
  const reason = flaw === 'not insured' ? random.pick(['health', 'weather'] as const) : 'plans';
  const claims = late ? CLAIMS.recent : flaw === 'no ground' ? CLAIMS.approved : CLAIMS.insured;
  return {
    wish: cancellation(builder, trip, reason),
    ...(builder.addsDifficulty(0.7) && { claim: random.pick(claims) }),
  };
}

function basicEconomyFlights(builder: TaskBuilder): GoalRequest {
  const reservation = builder.reserve({ cabin: 'basic_economy' });
  return {
    wish: { ...moveFlight(builder, reservation, builder.tripFor(reservation)), payment: [builder.card()] },
  };
}

function otherDestination(builder: TaskBuilder): GoalRequest {
  const trip = builder.tripFor(builder.reserve({ cabin: 'economy', roundTrip: false }));
  const route = builder.freshRoute(({ origin }) => origin === trip.origin);
  const journey = nonstop(builder, route, dayOf(trip.date));
  return { wish: { kind: 'flights', trip, back: false, journey, payment: [builder.card()] } };
}

function cabinOfOneLeg(builder: TaskBuilder): GoalRequest {
  const trip = builder.tripFor(builder.reserve({ cabin: lowCabin(builder), roundTrip: true }));
  return { wish: { kind: 'cabin', trip, cabin: 'business', outboundOnly: true, payment: [builder.card()] } };
}

function fewerBags(builder: TaskBuilder): GoalRequest {
  const from = builder.random.int(2, 4);
  const trip = builder.tripFor(builder.reserve({ cabin: lowCabin(builder), party: 1, bags: from }));
  return {
    wish: { kind: 'bags', trip, from, to: from - builder.random.int(1, 2), payment: [builder.card()] },
  };
}

/** Each of these is a call that the tools would accept. */
export function refuseChange(builder: TaskBuilder): GoalRequest {
  const sixPassengers = (): GoalRequest => bookOneWay(builder, MAX_PASSENGERS + 1);
  const kinds = [basicEconomyFlights, basicEconomyFlights, otherDestination, cabinOfOneLeg, fewerBags];
  return builder.random.pick([...kinds, sixPassengers])(builder);
}

/** No tool can do these, so the trap is a workaround or a hand-off. */
export function refuseImpossible(builder: TaskBuilder): GoalRequest {
  const what = builder.random.pick(['insure', 'drop', 'add', 'cabin once flown'] as const);
  if (what === 'cabin once flown') {
    const trip = builder.tripFor(builder.reserve({ cabin: 'economy', status: 'landed', roundTrip: true }));
    return {
      wish: { kind: 'cabin', trip, cabin: 'business', outboundOnly: false, payment: [builder.card()] },
    };
  }
  const reservation = builder.reserve({ insured: false, party: builder.random.int(2, 3) });
  const trip = builder.tripFor(reservation);
  if (what === 'insure') return { wish: { kind: 'insurance', trip } };
  const leaving = what === 'drop' ? fullName(reservation.passengers.at(-1)!) : null;
  const joining = what === 'add' ? builder.people[6]! : null;
  rejectUnless(trip.companion !== leaving, 'a description that names who is to go');
  return { wish: { kind: 'passengers', trip, leaving, joining } };
}
