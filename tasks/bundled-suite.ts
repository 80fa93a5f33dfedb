/** The `airline` suite: fixed sets from one seed of the generator, and fresh or hard tasks from any other. */
import type { Database } from '../adapters/airline/database.js';
import { resolveSpec } from '../adapters/common/sets.js';
import { UsageError } from '../src/util/errors.js';
import { digestOf } from '../src/util/json.js';
import type { Selection } from '../src/records/suite.js';
import type { Task } from '../src/records/task.js';
import { airlineSuite, gradedTask, type AirlineSuite } from './airline-suite.js';
import { FAMILY_NAMES, Generator, type TaskSpec } from './generator/generate.js';
import { AIRLINE_GUIDELINES } from '../adapters/common/guidelines.js';
import { HardGenerator } from './hard/generate.js';
import { POLICY } from './policy.js';

/** A digest of what the generator builds. A test fails until it follows a change, which voids admissions. */
export const GENERATOR_DIGEST = 'da9c5b747a475912';

/** Fresh seeds are numbers, so none of them can be this one. */
const FIXED_SEED = 'bundled';
const MAX_DRAWN = 100_000;
const CONTROL_FAMILIES = ['cancel_business', 'change_bags', 'refuse_cancel'] as const;
const DEV_COUNT = 30;

const range = (from: number, to: number): string[] =>
  Array.from({ length: to - from }, (_, at) => String(from + at));
const ALL_IDS = range(0, 50);
const SETS = new Map([
  ['dev3', ALL_IDS.slice(0, CONTROL_FAMILIES.length)],
  ['dev', ALL_IDS.slice(0, DEV_COUNT)],
  ['heldout', ALL_IDS.slice(DEV_COUNT)],
  ['full', ALL_IDS],
]);

/** `dev` has every family after its three plain tasks, and `heldout` starts a round of families of its own. */
function fixedOrder(generator: Generator, index: number): TaskSpec {
  const control = CONTROL_FAMILIES[index];
  if (control) return { id: String(index), index, family: control, plain: true };
  const position =
    index < DEV_COUNT ? index - CONTROL_FAMILIES.length : index - DEV_COUNT + 2 * FAMILY_NAMES.length;
  return { id: String(index), index, family: generator.familyAt(position) };
}

/** The kinds of task that any seed gives, by the letter that starts their ids. */
const DRAWN = { fresh: 'f', hard: 'h' } as const;
type Drawn = keyof typeof DRAWN;

function parseDrawn(kind: Drawn, spec: string): { count: number; seed: string } {
  const [, count, seed] = /^[a-z]+\s*:\s*(\d+)\s*:\s*(\d+)$/i.exec(spec) ?? [];
  if (!seed || Number(count) < 1 || Number(count) > MAX_DRAWN) {
    throw new UsageError(
      `Cannot read --tasks ${spec}. Write ${kind}:N or ${kind}:N:SEED, with N from 1 to ${MAX_DRAWN} and a whole ` +
        `number as the seed, such as ${kind}:100:7.`,
    );
  }
  return { count: Number(count), seed: String(BigInt(seed)) };
}

/** The parts of an id such as `f7-12` or `h7-12`. */
function parseDrawnId(id: string): { isHard: boolean; seed: string; index: number } | null {
  const [, letter, seed, index] = /^([fh])(0|[1-9]\d*)-(0|[1-9]\d{0,4})$/.exec(id) ?? [];
  return seed ? { isHard: letter === DRAWN.hard, seed, index: Number(index) } : null;
}

interface Built {
  task: Task;
  db: Database;
}

function remembered<T>(make: (key: string) => T): (key: string) => T {
  const made = new Map<string, T>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

export function openBundledSuite(): AirlineSuite {
  const generatorOf = remembered((seed) => new Generator(seed));
  const hardGeneratorOf = remembered((seed) => new HardGenerator(seed));

  const build = remembered((id): Built => {
    const { isHard, seed, index } = parseDrawnId(id) ?? { seed: FIXED_SEED, index: Number(id) };
    if (isHard) {
      const hard = hardGeneratorOf(seed);
      return { task: gradedTask(hard.db, hard.build(id, index), true), db: hard.db };
    }
    const generator = generatorOf(seed);
    const fixed = seed === FIXED_SEED;
    const order = fixed ? fixedOrder(generator, index) : { id, index, family: generator.familyAt(index) };
    const task = gradedTask(generator.db, generator.build(order), !fixed || index >= DEV_COUNT, order.family);
    return { task, db: generator.db };
  });

  function idsOf(spec: string): Pick<Selection, 'set'> & { ids: string[] } {
    const kind = /^(?:fresh|hard)\b/.exec(spec.toLowerCase())?.[0] as Drawn | undefined;
    if (kind) {
      const { count, seed } = parseDrawn(kind, spec);
      return {
        set: `${kind}:${count}:${seed}`,
        ids: range(0, count).map((index) => `${DRAWN[kind]}${seed}-${index}`),
      };
    }
    const named = spec.split(',').map((id) => id.trim().toLowerCase());
    const ids = [...ALL_IDS, ...named.filter(parseDrawnId)];
    return resolveSpec(spec, { suite: 'airline', sets: SETS, ids, also: 'fresh:N[:SEED], hard:N[:SEED]' });
  }

  return airlineSuite({
    name: 'airline',
    dataHash: digestOf([GENERATOR_DIGEST, POLICY, AIRLINE_GUIDELINES]),
    pinned: null,
    policy: POLICY,
    userGuidelines: AIRLINE_GUIDELINES,
    sets: [...SETS.keys()],
    databaseOf: ({ id }) => build(id).db,
    async select(spec) {
      const { set, ids } = idsOf(spec.trim());
      return { set, tasks: ids.map((id) => build(id).task), notes: [] };
    },
  });
}
