/** Three or more loops in order of pass^1, with one 5% over all their pairs (docs/results.md). */
import type { CellSummary, Comparison, Summary } from '../records/summary.js';
import { isLoop } from './cell.js';
import { ALPHA } from './stats/paired.js';
import { hasNoRewards } from './tally.js';

export const FEWEST_RANKED = 3;

type Tested = Pick<Comparison, 'aCell' | 'bCell' | 'p' | 'difference' | 'withheld'>;

/** Holm (1979): the smallest p is held to 5% / n, the next to 5% / (n - 1), and so on until one fails. */
function proven(pairs: readonly Tested[]): Tested[] {
  const sorted = pairs.toSorted((a, b) => (a.p ?? 1) - (b.p ?? 1));
  const firstOpen = sorted.findIndex(({ p }, at) => (p ?? 1) > ALPHA / (sorted.length - at));
  return firstOpen < 0 ? sorted : sorted.slice(0, firstOpen);
}

/**
 * `compared` gives the test of two cells by their indexes, in either order. A cell has no rank when it is incomplete
 * or has no rewards. A win that unknown rewards could overturn is not proven. Cells that ran different tasks cannot be put in any order.
 */
export function rankCells(
  cells: readonly Pick<CellSummary, 'role' | 'label' | 'pass1' | 'complete' | 'episodes'>[],
  compared: (a: number, b: number) => Tested,
): Summary['ranking'] {
  const loops = [...cells.keys()].filter((index) => isLoop(cells[index]!));
  if (loops.length < FEWEST_RANKED) return null;
  const pairs = loops.flatMap((a) => loops.filter((b) => b > a).map((b) => compared(a, b)));
  const isRanked = (cell: number): boolean => cells[cell]!.complete && !hasNoRewards(cells[cell]!);
  const among = pairs.filter(({ aCell, bCell }) => isRanked(aCell) && isRanked(bCell));
  if (among.some(({ withheld }) => withheld === 'different_tasks' || withheld === 'stopped_early'))
    return null;
  const losers = proven(pairs).map(({ aCell, bCell, difference }) => (difference! > 0 ? bCell : aCell));
  return loops
    .map((cell) => {
      const { label, pass1 } = cells[cell]!;
      return {
        cell,
        label,
        rank: isRanked(cell) ? 1 + losers.filter((one) => one === cell).length : null,
        pass1,
      };
    })
    .sort((a, b) => (a.rank ?? cells.length + 1) - (b.rank ?? cells.length + 1) || b.pass1 - a.pass1);
}
