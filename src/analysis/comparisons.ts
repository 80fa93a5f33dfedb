/** Which cells are set against which, and with what verdict (docs/results.md). */
import type { Manifest } from '../records/manifest.js';
import type { CellSummary, Comparison } from '../records/summary.js';
import { ANYTIME, FIXED_SIZE } from './stats/metrics.js';
import { comparePaired, type PairedResult, wholeDifferences } from './stats/paired.js';
import type { Sample } from './stats/rates.js';
import { SequentialTest } from './stats/sequential.js';
import { baselineFor, type CellIdentity, isLoop, referenceFor } from './cell.js';
import type { Digest } from './digest.js';
import { compareMetrics } from './metrics.js';
import { actionsOf, pairTasks, type TaskTally, totalOf } from './tally.js';

type Pair<T> = [a: T, b: T];

function everyPair<T>(cells: readonly T[]): Pair<T>[] {
  return cells.flatMap((a, index) => cells.slice(index + 1).map((b): Pair<T> => [a, b]));
}

function pairsOfRun<T extends CellIdentity>(cells: readonly T[]): Pair<T>[] {
  const against = (a: T, others: (T | undefined)[]): Pair<T>[] =>
    others.flatMap((b): Pair<T>[] => (b ? [[a, b]] : []));
  const withRole = (role: CellIdentity['role']): T[] => cells.filter((cell) => cell.role === role);
  return [
    ...withRole('candidate').flatMap((a) => against(a, [referenceFor(a, cells), baselineFor(a, cells)])),
    ...withRole('reference').flatMap((a) => against(a, [baselineFor(a, cells)])),
    ...everyPair(cells).filter(([a, b]) => a.harness === b.harness && a.role !== 'baseline'),
    ...everyPair(withRole('candidate')).filter(([a, b]) => a.model === b.model),
  ];
}

/** What a run is made to decide, by index: each candidate against its reference, or else any two real loops. */
export function decisivePairs(cells: readonly CellIdentity[]): Pair<number>[] {
  const real = pairsOfRun(cells).filter(([, b]) => b.role !== 'baseline');
  const judged = real.filter(([a, b]) => a.role === 'candidate' && b.role === 'reference');
  return (judged.length > 0 ? judged : real).map(([a, b]) => [cells.indexOf(a), cells.indexOf(b)]);
}

type RunDesign = Pick<Manifest, 'stopRule' | 'tasks' | 'cells' | 'replayOf'>;

/** A run that chose when to stop needs a test that allows for it, on every pair. */
function comparePasses(a: Sample, b: Sample, { stopRule, tasks }: RunDesign): PairedResult {
  if (!stopRule) return comparePaired(a, b);
  const test = new SequentialTest(stopRule.margin);
  for (const whole of wholeDifferences(a, b)) test.see(whole / (a.trials * b.trials));
  return test.result(a.counts.length === tasks.length);
}

/**
 * Tests `a` against `b` twice: with every unknown reward gone against `a`, and gone its way. An unknown reward is
 * neither a pass nor a failure, so only what holds both times is known.
 */
function passBounds<T>(
  [a, b]: Pair<Pick<CellSummary, 'trials'>>,
  pairs: readonly Pair<TaskTally>[],
  test: (a: Sample, b: Sample) => T,
): [low: T, high: T] {
  const sample = (side: 0 | 1, isLucky: boolean): Sample => ({
    counts: pairs.map((pair) => pair[side].passes + (isLucky ? pair[side].ungraded : 0)),
    trials: [a, b][side]!.trials,
  });
  const low = test(sample(0, false), sample(1, true));
  const isKnown = pairs.flat().every(({ ungraded }) => ungraded === 0);
  return [low, isKnown ? low : test(sample(0, true), sample(1, false))];
}

/** A replay neither pays nor waits for its answers. */
const withoutSpend = (digest: Digest): Digest => ({
  ...digest,
  figures: { ...digest.figures, cost: null, tokens: null, seconds: null },
});

function sideOf(tallies: readonly TaskTally[], trials: number): NonNullable<Comparison['shared']>['a'] {
  return {
    pass1: totalOf(tallies, ({ passes }) => passes) / (tallies.length * trials),
    actions: actionsOf(tallies),
  };
}

export function comparePair(
  [a, b]: Pair<CellSummary>,
  cells: readonly CellSummary[],
  digests: readonly Digest[][],
  design: RunDesign,
): Comparison {
  const { pairs, sameTasks } = pairTasks(a.episodes, b.episodes);
  const finished = pairs.filter(([ours, theirs]) => ours.complete && theirs.complete);
  const [ours, theirs] = [finished.map((pair) => pair[0]), finished.map((pair) => pair[1])];
  const withheld = !sameTasks ? 'different_tasks' : a.complete && b.complete ? null : 'incomplete';
  const undecidable: Comparison = {
    a: a.label,
    b: b.label,
    aModel: a.model,
    bModel: b.model,
    aCell: cells.indexOf(a),
    bCell: cells.indexOf(b),
    tasks: finished.length,
    difference: null,
    interval: null,
    p: null,
    verdict: null,
    detectable: null,
    withheld,
    shared: null,
    metrics: null,
  };
  // An export lacks the stopping rule and the order of the tasks, without which no test of it holds.
  if ([a, b].some((cell) => design.cells[cells.indexOf(cell)]?.stoppedEarly))
    return { ...undecidable, withheld: 'stopped_early' };
  if (finished.length === 0) return undecidable;
  const [low, high] = passBounds([a, b], finished, (one, other) => comparePasses(one, other, design));
  const shared = { a: sideOf(ours, a.trials), b: sideOf(theirs, b.trials) };
  const isKnown = low === high;
  const figures: Pick<Comparison, 'difference' | 'interval'> = {
    difference: isKnown ? low.difference : shared.a.pass1 - shared.b.pass1,
    interval: [Math.min(low.interval[0], high.interval[0]), Math.max(low.interval[1], high.interval[1])],
  };
  if (withheld !== null) return { ...undecidable, ...figures, shared };
  const { aCell, bCell } = undecidable;
  const metrics = compareMetrics(digests[aCell]!, digests[bCell]!, design.stopRule ? ANYTIME : FIXED_SIZE);
  if (low.verdict !== high.verdict)
    return { ...undecidable, ...figures, metrics, withheld: 'unknown_rewards' };
  const detectable = isKnown ? low.detectable : null;
  return {
    ...undecidable,
    ...figures,
    metrics,
    verdict: low.verdict,
    p: Math.max(low.p, high.p),
    detectable,
  };
}

/** Where a loop's code is unknown, so is its role: each such cell is compared with every other, a real loop first. */
export function compareCells(
  cells: readonly CellSummary[],
  digests: readonly Digest[][],
  design: RunDesign,
): Comparison[] {
  const measured = design.replayOf === null ? digests : digests.map((own) => own.map(withoutSpend));
  const pairs = [
    ...pairsOfRun(cells.filter(({ fingerprint }) => fingerprint !== null)),
    ...everyPair(
      cells
        .filter(({ fingerprint }) => fingerprint === null)
        .sort((a, b) => Number(isLoop(b)) - Number(isLoop(a))),
    ),
  ];
  return pairs.map((pair) => comparePair(pair, cells, measured, design));
}
