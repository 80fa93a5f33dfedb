/** A harness's probes over time: one per cell of every run in a results folder. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { summarize } from '../analysis/summarize.js';
import { UsageError } from '../util/errors.js';
import { type CellSummary, type Summary, summarySchema } from '../records/summary.js';
import { readStored } from '../store/files.js';
import { episodesOf, listRuns, openRun } from '../store/runs.js';

type OfRun = 'runId' | 'createdAt' | 'kind' | 'suite' | 'set' | 'trials' | 'forced' | 'replayOf';
type OfCell = 'harness' | 'model' | 'role' | 'builtInModel' | 'fingerprint' | 'planned' | 'passed' | 'lost';

export interface Probe
  extends
    Pick<Summary, OfRun>,
    Pick<CellSummary, OfCell | 'complete' | 'pass1' | 'actions' | 'turns' | 'peakRssMiB'> {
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

/** An audit ran no harness, so it has no probes. */
export function probesOf(summary: Summary): Probe[] {
  const { runId, createdAt, kind, suite, set, trials, forced, replayOf, git } = summary;
  if (kind === 'audit') return [];
  return summary.cells.map((cell) => {
    const { harness, model, role, builtInModel, fingerprint, planned, passed, lost, complete } = cell;
    const gate = summary.gates.find((other) => other.harness === harness && other.model === model);
    return {
      runId,
      createdAt,
      kind,
      suite,
      set,
      tasks: summary.tasks.length,
      taskIds: set === null || summary.shard !== null ? summary.tasks : null,
      trials,
      forced,
      replayOf,
      harness,
      model,
      role,
      builtInModel,
      fingerprint,
      planned,
      passed,
      lost,
      complete,
      pass1: cell.pass1,
      actions: cell.actions,
      turns: cell.turns,
      peakRssMiB: cell.peakRssMiB,
      scriptedUser: summary.user.builtIn,
      commit: git?.commit ?? null,
      dirty: git?.dirty ?? false,
      admitted: gate?.complete ? gate.admitted : null,
    };
  });
}

/** The stored summary when it is final. A killed, resumed or running run is summarized from its episodes. */
function summaryIn(dir: string): Summary {
  const path = join(dir, 'summary.json');
  try {
    const stored = existsSync(path) ? readStored(summarySchema, path) : null;
    if (stored && (stored.complete || stored.kind === 'audit')) return stored;
  } catch (error) {
    // A damaged summary loses nothing: it can be computed again.
    if (!(error instanceof UsageError)) throw error;
  }
  const run = openRun(dir);
  return summarize(run, episodesOf(run));
}

/** The probes of the last `runs` runs, oldest first. `unreadable` says why each damaged run is left out. */
export function readProbes(out: string, runs: number = Infinity): { probes: Probe[]; unreadable: string[] } {
  const unreadable: string[] = [];
  const probes = listRuns(out)
    .slice(-runs)
    .flatMap((dir) => {
      try {
        return probesOf(summaryIn(dir));
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        unreadable.push(error.message);
        return [];
      }
    });
  return { probes: probes.sort((a, b) => a.createdAt.localeCompare(b.createdAt)), unreadable };
}
