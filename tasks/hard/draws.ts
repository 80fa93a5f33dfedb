/** The parts that hard families are drawn from: a dozen trips, conditions on them, and changes to them. */
import { CABINS, type Cabin } from '../../adapters/airline/database.js';
import { REASONS } from '../generator/families/sentences.js';
import { rejectUnless } from '../generator/resolve.js';
import { DAY_MINUTES, freeBags } from '../generator/rules.js';
import type { ReservationSpec, TaskBuilder } from '../generator/task-builder.js';
import { dateOf, dayOf, LAST_DAY, TODAY } from '../generator/world.js';
import { fullName, type Person } from '../goal.js';
import type { TripChange, Condition, Sweep } from './commission.js';

const UPCOMING_TRIPS = 11;

/** Upcoming trips in cabins drawn from `cabins`, and one that is half flown. No bag has been paid for. */
export function reserveDozen(
  builder: TaskBuilder,
  cabins: readonly Cabin[] = CABINS,
  special: ReservationSpec[] = [],
): void {
  const { random, customer } = builder;
  const plans: ReservationSpec[] = Array.from({ length: UPCOMING_TRIPS }, (_, index) => special[index] ?? {});
  for (const plan of [...plans, { status: 'landed', roundTrip: true } satisfies ReservationSpec]) {
    const cabin = plan.cabin ?? random.pick(cabins);
    const party = random.pick([1, 2, 2, 3, 3, 4]);
    const bags = random.int(0, Math.min(party, freeBags(customer.membership, cabin, party)));
    builder.reserve({ cabin, party, bags, ...plan });
  }
}

/** Trips on either side of each ground for cancelling. One loses its flight home, which no reservation shows. */
export function reserveBorderline(builder: TaskBuilder): void {
  const { random } = builder;
  const low = (plan: ReservationSpec): ReservationSpec => ({
    cabin: random.pick(['basic_economy', 'economy'] as const),
    insured: false,
    ...plan,
  });
  reserveDozen(builder, CABINS, [
    low({ roundTrip: true }),
    low({ ageMinutes: DAY_MINUTES - random.int(2, 40) }),
    low({ ageMinutes: DAY_MINUTES + random.int(2, 40) }),
    low({ insured: true }),
  ]);
  const { flights } = builder.reservations[0]!;
  const [out, home] = [flights[0]!, flights[1]!];
  const days = Array.from({ length: LAST_DAY - dayOf(out.date) - 1 }, (_, at) => dayOf(out.date) + 2 + at);
  const lost = builder.world.list
    .filter(({ origin, destination }) => origin === home.origin && destination === home.destination)
    .flatMap(({ flight_number, dates }) =>
      days
        .map(dateOf)
        .flatMap((date) => (dates[date]?.status === 'cancelled' ? { flight_number, date } : [])),
    );
  rejectUnless(lost.length > 0, 'no cancelled flight home');
  Object.assign(home, random.pick(lost));
}

/** Saved passenger 1 or 2, or another who often travels with the customer, by their place in `builder.people`. */
export const carries = (builder: TaskBuilder, person: number): Condition => ({
  kind: 'carries',
  name: fullName(builder.people[person]!),
});

/** Conditions of distinct kinds that a reservation shows. */
export function onRecord(builder: TaskBuilder): Condition[] {
  const { random } = builder;
  const from = random.int(TODAY + 2, TODAY + 4);
  return random.shuffle<Condition>([
    carries(builder, random.int(1, 3)),
    { kind: 'party', atLeast: random.int(2, 3) },
    { kind: 'insured', is: builder.chance(0.3) },
    { kind: 'round_trip', is: builder.chance(0.5) },
    { kind: 'starts', from: dateOf(from + 1), to: dateOf(from + random.int(4, 6)) },
    { kind: 'paid_over', dollars: 50 * random.int(5, 14) },
  ]);
}

export function onTimetable({ random }: TaskBuilder): Condition {
  return random.pick<Condition>([
    { kind: 'leaves_before', hour: random.pick([8, 9, 12, 13]) },
    { kind: 'longer_than', hours: random.int(2, 3) },
  ]);
}

export const inCabin = (cabin: Cabin): Condition => ({ kind: 'cabin', cabin });

export function sweep(change: TripChange, where: Condition[], unless?: Condition): Sweep {
  return { kind: 'sweep', change, where, ...(unless && { unless }) };
}

/** A change to every trip that meets one condition, and half the time with an exception. */
export function anySweep(builder: TaskBuilder, change: TripChange, also: Condition[] = []): Sweep {
  const [first, second] = onRecord(builder);
  return sweep(change, [...also, first!], builder.chance(0.5) ? second : undefined);
}

export function cancel(builder: TaskBuilder): TripChange {
  const reason = builder.random.pick(['plans', 'health'] as const);
  const because = reason === 'plans' ? REASONS.plans[0]! : builder.random.pick(REASONS.health);
  return { kind: 'cancel', reason, because };
}

/** More bags than economy allows, so that their price turns on the cabin. */
export function bags({ customer, random }: TaskBuilder): TripChange & { kind: 'bags' } {
  return { kind: 'bags', each: Math.min(4, freeBags(customer.membership, 'economy', 1) + random.int(0, 1)) };
}

export const postpone = ({ random }: TaskBuilder): TripChange => ({
  kind: 'postpone',
  prefer: random.pick(['cheapest', 'cheapest', 'earliest', 'latest'] as const),
});

export const upgrade: TripChange & { kind: 'cabin' } = { kind: 'cabin', cabin: 'business' };

/** Replaces someone whom no other condition names, on every trip of theirs. */
export function replacement(builder: TaskBuilder, joining: Person = builder.people[6]!): Sweep {
  const leaving = builder.random.int(4, 5);
  const change: TripChange = { kind: 'passengers', leaving: fullName(builder.people[leaving]!), joining };
  return sweep(change, [carries(builder, leaving)]);
}
