import type { Episode } from '../records/episode.js';
import { FORMAT_VERSION } from '../records/format.js';
import { type Manifest, planOf } from '../records/manifest.js';
import type { CellSummary, Summary } from '../records/summary.js';
import type { Run } from '../store/runs.js';
import { cellFindings } from './cell-findings.js';
import { idleShare, summarizeCell } from './cell.js';
import { compareCells } from './comparisons.js';
import { type Digest, digestAbsent, digestEpisode } from './digest.js';
import { judgeGates } from './gates.js';
import { runFindings } from './run-findings.js';

/** For each cell, every planned episode in the plan's order. One that is outside the plan counts nowhere. */
function digestAll(manifest: Manifest, episodes: Iterable<Episode>): Digest[][] {
  const cells = manifest.cells.map((spec) => {
    const { tasks, trials } = planOf(manifest, spec);
    const byTask = new Map(tasks.map((task) => [task.id, { task, found: new Map<number, Digest>() }]));
    return { spec, trials, byTask };
  });
  for (const episode of episodes) {
    const cell = cells[episode.cell];
    const entry = cell?.byTask.get(episode.task);
    if (cell && entry)
      entry.found.set(episode.trial, digestEpisode(episode, entry.task, manifest, cell.spec));
  }
  return cells.map(({ spec, trials, byTask }) =>
    [...byTask.values()].flatMap(({ task, found }) =>
      Array.from(
        { length: trials },
        (_, trial) => found.get(trial) ?? digestAbsent(task, trial, manifest, spec),
      ),
    ),
  );
}

/** Worked out from the tasks where possible, else measured by `noop`. */
function floorOf(manifest: Manifest, cells: readonly CellSummary[]): number | null {
  if (manifest.kind === 'audit') {
    const floors = new Set(cells.map(({ doNothingFloor }) => doNothingFloor));
    return floors.size === 1 ? [...floors][0]! : null;
  }
  const graded = ({ episodes }: CellSummary): boolean => episodes.every(({ reward }) => reward !== null);
  const noop = cells.find((cell) => cell.role === 'baseline' && graded(cell));
  return idleShare(manifest.tasks) ?? noop?.pass1 ?? null;
}

/**
 * Every figure of a run, from its plan and its episodes alone. `episodes` is read once, in any order, and
 * none is kept. A planned episode that is absent counts as `not_run`.
 */
export function summarize({ dir, manifest }: Run, episodes: Iterable<Episode>): Summary {
  const { runId, kind, createdAt, twoloopVersion, suite, trials, seed, user, shard, gate } = manifest;
  const digests = digestAll(manifest, episodes);
  const cells = manifest.cells.map((spec, index) => summarizeCell(manifest, spec, digests[index]!));
  return {
    formatVersion: FORMAT_VERSION,
    runId,
    runDir: dir,
    kind,
    createdAt,
    twoloopVersion,
    suite: suite.name,
    domain: suite.domain,
    set: suite.set,
    dataHash: suite.dataHash,
    pinned: suite.pinned,
    notes: suite.notes,
    tasks: manifest.tasks.map(({ id }) => id),
    trials,
    seed,
    user,
    git: manifest.git,
    forced: manifest.forced,
    replayOf: manifest.replayOf,
    shard: shard && { index: shard.index, count: shard.count },
    exposure: manifest.exposure,
    preflight: manifest.preflight ?? null,
    complete: cells.every(({ complete }) => complete),
    doNothingFloor: floorOf(manifest, cells),
    cells,
    comparisons: compareCells(cells, kind === 'audit'),
    gates: gate === null ? [] : judgeGates(cells, gate),
    findings: [
      ...cells.flatMap((cell, index) => cellFindings({ cell, cells, digests: digests[index]! })),
      ...runFindings(manifest, digests),
    ],
  };
}
