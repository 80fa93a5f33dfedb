/** Which cells are set against which, and with what verdict (docs/results.md). */
import { type CellSummary, type Comparison, isImported } from '../records/summary.js';
import { comparePaired } from './stats/paired.js';
import { baselineFor, referenceFor } from './cell.js';
import { actionsOf, pairTasks, type TaskTally, totalOf } from './tally.js';

type Pair = [a: CellSummary, b: CellSummary];

function everyPair(cells: readonly CellSummary[]): Pair[] {
  return cells.flatMap((a, index) => cells.slice(index + 1).map((b): Pair => [a, b]));
}

function pairsOfRun(cells: readonly CellSummary[]): Pair[] {
  const against = (a: CellSummary, others: (CellSummary | undefined)[]): Pair[] =>
    others.flatMap((b): Pair[] => (b ? [[a, b]] : []));
  const withRole = (role: CellSummary['role']): CellSummary[] => cells.filter((cell) => cell.role === role);
  return [
    ...withRole('candidate').flatMap((a) => against(a, [referenceFor(a, cells), baselineFor(a, cells)])),
    ...withRole('reference').flatMap((a) => against(a, [baselineFor(a, cells)])),
    ...everyPair(cells).filter(([a, b]) => a.harness === b.harness && a.role !== 'baseline'),
  ];
}

function sideOf(tallies: readonly TaskTally[], trials: number): NonNullable<Comparison['shared']>['a'] {
  return {
    pass1: totalOf(tallies, ({ passes }) => passes) / (tallies.length * trials),
    actions: actionsOf(tallies),
  };
}

function compare([a, b]: Pair, cells: readonly CellSummary[]): Comparison {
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
  };
  if (finished.length === 0) return undecidable;
  const result = comparePaired(
    { counts: ours.map(({ passes }) => passes), trials: a.trials },
    { counts: theirs.map(({ passes }) => passes), trials: b.trials },
  );
  if (withheld === null) return { ...undecidable, ...result };
  const shared = { a: sideOf(ours, a.trials), b: sideOf(theirs, b.trials) };
  return { ...undecidable, difference: result.difference, interval: result.interval, shared };
}

/** Imported cells were not planned around a reference, so each is set against every other. */
export function compareCells(cells: readonly CellSummary[]): Comparison[] {
  const pairs = [
    ...pairsOfRun(cells.filter((cell) => !isImported(cell))),
    ...everyPair(cells.filter(isImported)),
  ];
  return pairs.map((pair) => compare(pair, cells));
}
