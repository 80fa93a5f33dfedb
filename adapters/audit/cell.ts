/** What a reader makes of someone's results, whatever their format. */
import type * as z from 'zod';
import type { Episode } from '../../src/records/episode.js';
import type { CellSpec, Finding } from '../../src/records/manifest.js';
import type { Task } from '../../src/records/task.js';
import { UsageError } from '../../src/util/errors.js';
import { digestOf, isObject } from '../../src/util/json.js';
import type { Marks } from './exported.js';
import { LIMITS } from './limits.js';

/** The model of an agent whose results do not name one. */
export const UNKNOWN_MODEL = 'unknown';
/** The model of an agent that uses none. */
export const NO_MODEL = 'none';

/** All that is kept of a cell besides its episodes. It holds none of the agent's settings, which can have keys. */
export interface ImportedCell {
  path: string;
  agent: string;
  model: string;
  /** Cells are named after their agents unless two of them share this. */
  identity: string;
  /** The first cell that claims to be the reference becomes it. */
  role: CellSpec['role'];
  /** From `settingsHash`. */
  settings: string;
  suites: string[];
  domain: string;
  userModel: string | null;
  /** There is no user. */
  solo: boolean;
  policy: string | null;
  hasRules: boolean;
  writeTools: string[] | null;
  handOffTools: readonly string[];
  tasks: Task[];
  trials: number;
  seed: number | null;
  tau2Pass1: number | null;
  /** Present when twoloop exported it. */
  marks: Marks | undefined;
  findings: Pick<Finding, 'code' | 'message'>[];
  /** What a reader must know about its figures, as sentences. `name` is given when the run has other cells. */
  notes(name: string | null): string[];
}

/** Where a reader puts its episodes. `cell` is the index of its first cell. */
export interface Destination {
  cell: number;
  save(episode: Episode): void;
}

const COMPARED_SETTINGS = [
  'temperature',
  'top_p',
  'reasoning_effort',
  'thinking',
  'max_tokens',
  'max_completion_tokens',
  'timeout_multiplier',
];

/** Tells whether two cells share the settings that move a score whatever the loop. */
export const settingsHash = (settings: unknown): string =>
  digestOf(COMPARED_SETTINGS.map((key) => (isObject(settings) ? settings[key] : null) ?? null));

/** A task that is graded by its outcome, and of which only the id is known so far. */
export const bareTask = (id: string): Task => ({
  id,
  scenario: '',
  expected: [],
  outcomeOnly: true,
  communicate: [],
  family: null,
  heldout: false,
  passesIdle: null,
  source: null,
});

export const isBare = ({ outcomeOnly, scenario, filesHash }: Task): boolean =>
  outcomeOnly === true && scenario === '' && filesHash === undefined;

export function checkSize(path: string, tasks: number, trials: number): void {
  if (tasks * trials <= LIMITS.episodes) return;
  throw new UsageError(
    `${path} plans ${tasks} tasks × ${trials} trials, over the size limit of ${LIMITS.episodes} episodes. ` +
      'Check its number of trials, or split it by task.',
  );
}

/** For what is only shown or summed: a value in another form is unknown, and no reason to refuse a file. */
export const lenient = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<z.ZodNullable<T>>> =>
  schema.nullish().catch(null);
