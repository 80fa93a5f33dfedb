/** Builds hard tasks from a seed. A task depends on its seed and position alone. */
import type { Database } from '../../adapters/airline/database.js';
import type { Tau2Task } from '../../adapters/tau2/data/task.js';
import { sum } from '../../src/analysis/stats/basics.js';
import { FORMAT_VERSION } from '../../src/records/format.js';
import { canonical } from '../../src/util/json.js';
import { seeded } from '../../src/util/random.js';
import type { Extras } from '../extras.js';
import type { ExpectedCall } from '../generator/calls.js';
import { rejectUnless, firstAccepted } from '../generator/resolve.js';
import { TaskBuilder } from '../generator/task-builder.js';
import { makeWorld, type World } from '../generator/world.js';
import { fullName, journeysOf } from '../goal.js';
import { commissionScenario } from '../wording/commission.js';
import type { Commission } from './commission.js';
import { HARD_FAMILIES, type HardFamily } from './families.js';
import { writesFor, type SolvedWrite } from './solve.js';

const MAX_DRAWS = 20_000;
const [MIN_WRITES, MAX_WRITES] = [5, 12];
export const HARD_FAMILY_NAMES = Object.keys(HARD_FAMILIES) as HardFamily[];

/** The lookups without which no loop could make the writes. */
function readsFor(userId: string, writes: SolvedWrite[]): ExpectedCall[] {
  const reads = writes.flatMap(({ trip, wish }): ExpectedCall[] => [
    ...(trip
      ? [{ name: 'get_reservation_details', arguments: { reservation_id: trip.reservation_id } }]
      : []),
    ...journeysOf(wish).map(({ origin, destination, date }) => ({
      name: 'search_direct_flight',
      arguments: { origin, destination, date },
    })),
  ]);
  const distinct = new Map(reads.map((read) => [canonical(read), read]));
  return [{ name: 'get_user_details', arguments: { user_id: userId } }, ...distinct.values()];
}

/** A total that stands in no record and in no single change, so that only adding up gives it. */
function quoteOf(db: Database, writes: SolvedWrite[]): string {
  const total = sum(writes.map(({ due }) => due));
  const shown = JSON.stringify([db.users, db.reservations, writes]);
  rejectUnless(
    total > 1000 && total % 10 !== 0 && !shown.includes(String(total)),
    'a total that is easy to hit',
  );
  return String(total);
}

/** Each round must change something, and each standing rule must decide something in the last. */
function rejectTrivial(db: Database, commission: Commission, writes: SolvedWrite[]): void {
  const { rounds, spared } = commission;
  const inRound = (all: SolvedWrite[], round: number): number =>
    all.filter((one) => one.round === round).length;
  rejectUnless(writes.length >= MIN_WRITES && writes.length <= MAX_WRITES, 'too few or too many writes');
  rejectUnless(
    rounds.every((_, round) => inRound(writes, round) > 0),
    'a round with nothing to do',
  );
  if (!spared) return;
  const forgetful = writesFor(db, { ...commission, spared: undefined });
  rejectUnless(
    inRound(forgetful, rounds.length - 1) > inRound(writes, rounds.length - 1),
    'an idle exception',
  );
}

export class HardGenerator {
  /** The timetable, and the customers of the tasks built so far. */
  readonly db: Database;
  private readonly world: World;
  private readonly salt: number;

  constructor(private readonly seed: string) {
    this.world = makeWorld(`hard ${seed}`);
    this.salt = seeded('hard ids', seed).int(0, 2 ** 30);
    this.db = { flights: this.world.flights, users: {}, reservations: {} };
  }

  /** Each run of 12 positions holds every family once. */
  familyAt(index: number): HardFamily {
    const { length } = HARD_FAMILY_NAMES;
    return seeded('hard families', this.seed, Math.floor(index / length)).shuffle(HARD_FAMILY_NAMES)[
      index % length
    ]!;
  }

  /** Draws until the task is hard and has exactly one right outcome, and adds its records to `db`. */
  build(id: string, index: number): Tau2Task {
    const random = seeded('hard task', this.seed, index);
    const family = this.familyAt(index);
    return firstAccepted(MAX_DRAWS, `${family} from seed ${this.seed}`, () =>
      this.draw(id, family, new TaskBuilder(this.world, random, index, this.salt, false)),
    );
  }

  private draw(id: string, family: HardFamily, builder: TaskBuilder): Tau2Task {
    const { customer, random } = builder;
    const { bites, mishaps, card = builder.card(), ...terms } = HARD_FAMILIES[family](builder);
    const commission: Commission = {
      name: fullName(customer.name),
      userId: customer.user_id,
      card,
      ...terms,
    };
    customer.reservations = random.shuffle(builder.reservations).map((one) => one.reservation_id);
    const own: Database = {
      flights: this.db.flights,
      users: { [customer.user_id]: customer },
      reservations: Object.fromEntries(builder.reservations.map((one) => [one.reservation_id, one])),
    };
    const writes = writesFor(own, commission);
    rejectUnless(bites?.(writes) ?? true, 'a difficulty that decides nothing');
    rejectTrivial(own, commission, writes);
    const communicate = commission.quoteFirst ? [quoteOf(own, writes)] : [];

    Object.assign(this.db.users, own.users);
    Object.assign(this.db.reservations, own.reservations);
    const actions = [...readsFor(customer.user_id, writes), ...writes.map(({ action }) => action)];
    const twoloop: Extras = {
      formatVersion: FORMAT_VERSION,
      family,
      commission,
      ...(mishaps && { mishaps }),
    };
    return {
      id,
      description: { purpose: `Generated by twoloop, in the family ${family}.` },
      user_scenario: commissionScenario(commission),
      initial_state: null,
      evaluation_criteria: {
        actions: actions.map((action, index) => ({ action_id: `${id}_${index}`, ...action })),
        communicate_info: communicate,
        reward_basis: ['DB', 'COMMUNICATE'],
      },
      twoloop,
    };
  }
}
