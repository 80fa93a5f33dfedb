/** The one reader of past runs: an entry for each harness and model of each run in a results folder. */
import { dirname, join } from 'node:path';
import type * as z from 'zod';
import { summarize } from '../analysis/summarize.js';
import { type CellSummary, sameCell, type Summary, summarySchema } from '../records/summary.js';
import { readStored } from '../store/files.js';
import { episodesOf, listRuns, openRun, runIdOf } from '../store/runs.js';
import { UsageError } from '../util/errors.js';

/** Every run ends with a report, so its cost must not grow with the results folder. */
const RECENT_RUNS = 60;

/** A summary without its long lists, which are most of the cost of reading one. */
const outlineSchema = summarySchema
  .omit({ comparisons: true, findings: true })
  .extend({ cells: summarySchema.shape.cells.element.omit({ episodes: true }).array() });
type Outline = z.infer<typeof outlineSchema>;

type OfRun = 'runId' | 'createdAt' | 'kind' | 'suite' | 'set' | 'trials' | 'forced' | 'replayOf' | 'reuseOf';
type OfCell = 'harness' | 'model' | 'role' | 'builtInModel' | 'fingerprint' | 'planned' | 'passed' | 'lost';

export interface HistoryEntry
  extends
    Pick<Summary, OfRun>,
    Pick<
      CellSummary,
      OfCell | 'ungraded' | 'replaced' | 'complete' | 'pass1' | 'actions' | 'turns' | 'peakRssMiB'
    > {
  /** How many tasks. */
  tasks: number;
  /** Which, when they are not a whole named set. */
  taskIds: string[] | null;
  scriptedUser: boolean;
  commit: string | null;
  /** Run on uncommitted code. */
  dirty: boolean;
  /** Whether it passed the admission checks; `null` when it is not gated, or incomplete. */
  admitted: boolean | null;
}

/** History follows a loop's code, so a cell with no fingerprint has no entry. */
function entriesOf(outline: Outline): HistoryEntry[] {
  const { runId, createdAt, kind, suite, set, tasks, trials, forced, replayOf, reuseOf, git, user } = outline;
  const taskIds = set === null || outline.shard !== null ? tasks : null;
  const run = {
    runId,
    createdAt,
    kind,
    suite,
    set,
    tasks: tasks.length,
    taskIds,
    trials,
    forced,
    replayOf,
    reuseOf,
  };
  const setting = { scriptedUser: user.builtIn, commit: git?.commit ?? null, dirty: git?.dirty ?? false };
  return outline.cells.flatMap((cell) => {
    if (cell.fingerprint === null) return [];
    const { harness, model, role, builtInModel, fingerprint } = cell;
    const { planned, passed, lost, complete, pass1, actions, turns, peakRssMiB, ungraded, replaced } = cell;
    const figures = {
      planned,
      passed,
      lost,
      complete,
      pass1,
      actions,
      turns,
      peakRssMiB,
      ungraded,
      replaced,
    };
    const gate = outline.gates.find(sameCell(cell));
    const admitted = gate?.complete ? gate.admitted : null;
    return { ...run, harness, model, role, builtInModel, fingerprint, ...figures, ...setting, admitted };
  });
}

/** `null` when it is absent or damaged, which loses nothing: it can be computed again. */
function stored<T>(schema: z.ZodType<T>, dir: string): T | null {
  try {
    return readStored(schema, join(dir, 'summary.json'));
  } catch (error) {
    if (error instanceof UsageError) return null;
    throw error;
  }
}

/** The stored summary when it is final. A killed, resumed or running run is summarized from its episodes. */
function currentOutline(dir: string): Outline {
  const outline = stored(outlineSchema, dir);
  if (outline?.cells.every((cell) => cell.complete || cell.fingerprint === null)) return outline;
  const run = openRun(dir);
  return summarize(run, episodesOf(run));
}

/** Oldest first. `unreadable` says why each damaged run is left out. */
export function readHistory(out: string): { entries: HistoryEntry[]; unreadable: string[] } {
  const unreadable: string[] = [];
  const entries = listRuns(out).flatMap((dir) => {
    try {
      return entriesOf(currentOutline(dir));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      unreadable.push(error.message);
      return [];
    }
  });
  return { entries: entries.sort((a, b) => a.createdAt.localeCompare(b.createdAt)), unreadable };
}

/** The recent runs of the same suite beside `dir`, as they were stored, and then this one. */
export function historyUpTo(dir: string, summary: Summary): HistoryEntry[] {
  const own = entriesOf(summary);
  if (own.length === 0) return [];
  const earlier = listRuns(dirname(dir))
    .filter((other) => runIdOf(other) < summary.runId)
    .slice(-RECENT_RUNS)
    .flatMap((other) => stored(outlineSchema, other) ?? []);
  return [...earlier.filter(({ suite }) => suite === summary.suite).flatMap(entriesOf), ...own];
}

/** As they were stored. A run that has no summary is left out. */
export function recentSummaries(out: string): Summary[] {
  return listRuns(out)
    .slice(-RECENT_RUNS)
    .flatMap((dir) => stored(summarySchema, dir) ?? []);
}
