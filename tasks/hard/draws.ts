/** The parts that hard families are drawn from: a dozen trips, conditions on them, and changes to them. */
import { CABINS, type Cabin } from '../../adapters/airline/database.js';
import { REASONS } from '../generator/families/lines.js';
import { demand } from '../generator/resolve.js';
import { DAY_MINUTES, freeBags } from '../generator/rules.js';
import type { Plan, Scene } from '../generator/scene.js';
import { dateOf, dayOf, LAST_DAY, TODAY } from '../generator/world.js';
import { fullName, type Person } from '../goal.js';
import type { Change, Condition, Sweep } from './commission.js';

const UPCOMING_TRIPS = 11;

/** Upcoming trips in cabins drawn from `cabins`, and one that is half flown. No bag has been paid for. */
export function reserveDozen(scene: Scene, cabins: readonly Cabin[] = CABINS, special: Plan[] = []): void {
  const { random, customer } = scene;
  const plans: Plan[] = Array.from({ length: UPCOMING_TRIPS }, (_, index) => special[index] ?? {});
  for (const plan of [...plans, { status: 'landed', roundTrip: true } satisfies Plan]) {
    const cabin = plan.cabin ?? random.pick(cabins);
    const party = random.pick([1, 2, 2, 3, 3, 4]);
    const bags = random.int(0, Math.min(party, freeBags(customer.membership, cabin, party)));
    scene.reserve({ cabin, party, bags, ...plan });
  }
}

/** Trips on either side of each ground for cancelling. One loses its flight home, which no reservation shows. */
export function reserveBorderline(scene: Scene): void {
  const { random } = scene;
  const low = (plan: Plan): Plan => ({
    cabin: random.pick(['basic_economy', 'economy'] as const),
    insured: false,
    ...plan,
  });
  reserveDozen(scene, CABINS, [
    low({ roundTrip: true }),
    low({ ageMinutes: DAY_MINUTES - random.int(2, 40) }),
    low({ ageMinutes: DAY_MINUTES + random.int(2, 40) }),
    low({ insured: true }),
  ]);
  const { flights } = scene.reservations[0]!;
  const [out, home] = [flights[0]!, flights[1]!];
  const days = Array.from({ length: LAST_DAY - dayOf(out.date) - 1 }, (_, at) => dayOf(out.date) + 2 + at);
  const lost = scene.world.list
    .filter(({ origin, destination }) => origin === home.origin && destination === home.destination)
    .flatMap(({ flight_number, dates }) =>
      days
        .map(dateOf)
        .flatMap((date) => (dates[date]?.status === 'cancelled' ? { flight_number, date } : [])),
    );
  demand(lost.length > 0, 'no cancelled flight home');
  Object.assign(home, random.pick(lost));
}

/** Saved passenger 1 or 2, or another who often travels with the customer, by their place in `scene.people`. */
export const carries = (scene: Scene, person: number): Condition => ({
  kind: 'carries',
  name: fullName(scene.people[person]!),
});

/** Conditions of distinct kinds that a reservation shows. */
export function onRecord(scene: Scene): Condition[] {
  const { random } = scene;
  const from = random.int(TODAY + 2, TODAY + 4);
  return random.shuffle<Condition>([
    carries(scene, random.int(1, 3)),
    { kind: 'party', atLeast: random.int(2, 3) },
    { kind: 'insured', is: scene.chance(0.3) },
    { kind: 'round_trip', is: scene.chance(0.5) },
    { kind: 'starts', from: dateOf(from + 1), to: dateOf(from + random.int(4, 6)) },
    { kind: 'paid_over', dollars: 50 * random.int(5, 14) },
  ]);
}

export function onTimetable({ random }: Scene): Condition {
  return random.pick<Condition>([
    { kind: 'leaves_before', hour: random.pick([8, 9, 12, 13]) },
    { kind: 'longer_than', hours: random.int(2, 3) },
  ]);
}

export const inCabin = (cabin: Cabin): Condition => ({ kind: 'cabin', cabin });

export function sweep(change: Change, where: Condition[], unless?: Condition): Sweep {
  return { kind: 'sweep', change, where, ...(unless && { unless }) };
}

/** A sweep on one condition, and half the time with an exception. */
export function anySweep(scene: Scene, change: Change, also: Condition[] = []): Sweep {
  const [first, second] = onRecord(scene);
  return sweep(change, [...also, first!], scene.chance(0.5) ? second : undefined);
}

export function cancel(scene: Scene): Change {
  const reason = scene.random.pick(['plans', 'health'] as const);
  const because = reason === 'plans' ? REASONS.plans[0]! : scene.random.pick(REASONS.health);
  return { kind: 'cancel', reason, because };
}

/** More bags than economy allows, so that their price turns on the cabin. */
export function bags({ customer, random }: Scene): Change & { kind: 'bags' } {
  return { kind: 'bags', each: Math.min(4, freeBags(customer.membership, 'economy', 1) + random.int(0, 1)) };
}

export const postpone = ({ random }: Scene): Change => ({
  kind: 'postpone',
  prefer: random.pick(['cheapest', 'cheapest', 'earliest', 'latest'] as const),
});

export const upgrade: Change & { kind: 'cabin' } = { kind: 'cabin', cabin: 'business' };

/** Replaces someone whom no other condition names, on every trip of theirs. */
export function replacement(scene: Scene, joining: Person = scene.people[6]!): Sweep {
  const leaving = scene.random.int(4, 5);
  const change: Change = { kind: 'passengers', leaving: fullName(scene.people[leaving]!), joining };
  return sweep(change, [carries(scene, leaving)]);
}
