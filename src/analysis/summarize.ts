import { blankEpisode, type Episode, isOutsideFault } from '../records/episode.js';
import { FORMAT_VERSION } from '../records/format.js';
import { type CellPlan, cellPlans } from '../records/manifest.js';
import type { CellSummary, Summary } from '../records/summary.js';
import { suiteIdOf } from '../records/task.js';
import { UNKNOWN_SPEND } from '../records/usage.js';
import type { Run, Slot } from '../store/runs.js';
import { cellFindings } from './cell-findings.js';
import { measuredFloor, summarizeCell } from './cell.js';
import { compareCells, comparePair } from './comparisons.js';
import { type Digest, digestEpisode } from './digest.js';
import { judgeGates } from './gate/judge.js';
import { rankCells } from './ranking.js';
import { runFindings, mostSeriousFirst } from './run-findings.js';
import { anytimePassInterval } from './stats/sequential.js';
import { countedTasks } from './stopping.js';
import { spanUnknown } from './tally.js';

/**
 * For each cell, every planned episode in the plan's order, and those of its second look. One that is outside the plan
 * counts nowhere.
 */
function digestAll(
  plans: readonly CellPlan[],
  episodes: Iterable<Episode>,
): Record<'planned' | 'again', Digest[][]> {
  const byTask = plans.map(
    ({ tasks }) => new Map(tasks.map((task) => [task.id, { task, found: new Map<number, Digest>() }])),
  );
  for (const episode of episodes) {
    const entry = byTask[episode.cell]?.get(episode.task);
    entry?.found.set(episode.trial, digestEpisode(episode, entry.task, plans[episode.cell]!));
  }
  const inOrder = (cell: number, ids: readonly string[], from: number, trials: number): Digest[] =>
    ids.flatMap((id) => {
      const [plan, { task, found }] = [plans[cell]!, byTask[cell]!.get(id)!];
      return Array.from({ length: trials }, (_, at) => from + at).map(
        (trial) => found.get(trial) ?? digestEpisode(absent({ cell, task: id, trial }, plan), task, plan),
      );
    });
  return {
    planned: plans.map(({ trials }, cell) => inOrder(cell, [...byTask[cell]!.keys()], 0, trials)),
    again: plans.map(({ trials, secondLook: look }, cell) =>
      look ? inOrder(cell, look.tasks, trials, look.trials) : [],
    ),
  };
}

/** A planned episode with no record. Only a meter can tell that it spent nothing. */
function absent(slot: Slot, { metered }: CellPlan): Episode {
  return { ...blankEpisode(slot), ...(!metered && { spend: UNKNOWN_SPEND }) };
}

/** What all cells share: worked out from their tasks where possible, else measured by a baseline. */
function floorOf(cells: readonly CellSummary[]): number | null {
  const floors = new Set(cells.map((cell) => cell.doNothingFloor ?? measuredFloor(cell, cells)));
  return floors.size === 1 ? [...floors][0]! : null;
}

function withAnytimeInterval(cell: CellSummary): CellSummary {
  const intervalOf = (counts: number[]) => anytimePassInterval(counts.map((passes) => passes / cell.trials));
  return { ...cell, pass1Interval: cell.pass1Interval && spanUnknown(cell.episodes, intervalOf) };
}

/**
 * Every figure of a run, from its plan and its episodes alone. `episodes` is read once, in any order, and
 * none is kept. A planned episode that is absent counts as `not_run`, unless a stopping rule never needed it.
 */
export function summarize({ dir, manifest }: Run, episodes: Iterable<Episode>): Summary {
  const { runId, kind, createdAt, twoloopVersion, suite, trials, seed, user, shard } = manifest;
  const { stopRule } = manifest;
  const { planned, again } = digestAll(cellPlans(manifest), episodes);
  const { tasks: needed, stopped, surplus } = countedTasks(manifest, planned);
  const counted = { ...manifest, tasks: manifest.tasks.slice(0, needed) };
  const plans = cellPlans(counted);
  const digests = plans.map((plan, index) => planned[index]!.slice(0, plan.tasks.length * plan.trials));
  const rows = plans.map((plan, index) => summarizeCell(plan, plans, digests[index]!, again[index]));
  const cells = stopRule ? rows.map(withAnytimeInterval) : rows;
  // Only a gate's control set is played by every cell, and chosen before any result was seen.
  const controlDigests = digests.map((all) => all.filter(({ summary }) => !summary.drawn));
  const control = plans.map((plan, index) =>
    plan.drawn
      ? summarizeCell(
          { ...plan, tasks: plan.tasks.filter(({ drawn }) => !drawn) },
          plans,
          controlDigests[index]!,
        )
      : cells[index]!,
  );
  const gates = judgeGates(
    cells.map((cell, index) => ({ cell, control: control[index]!, digests: digests[index]! })),
    manifest,
  );
  const comparisons = compareCells(control, controlDigests, manifest);
  const ranking = rankCells(
    control,
    (a, b) =>
      comparisons.find(({ aCell, bCell }) => [a, b].includes(aCell) && [a, b].includes(bCell)) ??
      comparePair([control[a]!, control[b]!], control, controlDigests, manifest),
  );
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
    tasks: [...new Set(counted.tasks.map(suiteIdOf))],
    trials,
    seed,
    user,
    git: manifest.git,
    isolation: manifest.isolation ?? null,
    forced: manifest.forced,
    replayOf: manifest.replayOf,
    reuseOf: manifest.reuseOf ?? null,
    shard: shard && { index: shard.index, count: shard.count },
    untilDecided: stopRule ? { plannedTasks: manifest.tasks.length, margin: stopRule.margin } : null,
    stopped,
    surplus,
    exposure: manifest.exposure,
    preflight: manifest.preflight ?? null,
    complete:
      [...cells, ...gates].every(({ complete }) => complete) &&
      !again.flat().some(({ summary }) => isOutsideFault(summary.ending)) &&
      stopped?.reason !== 'budget',
    doNothingFloor: floorOf(control),
    cells,
    comparisons,
    ranking,
    gates,
    findings: mostSeriousFirst([
      ...cells.flatMap((cell, index) => cellFindings({ cell, cells, digests: digests[index]! })),
      ...runFindings(manifest, cells, digests),
    ]),
  };
}
