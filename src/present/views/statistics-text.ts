/** Intervals and verdicts in words. */
import { counted } from '../../util/text.js';
import type { CellSummary, Comparison, Summary } from '../../records/summary.js';
import { isLoop } from '../../analysis/cell.js';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import { hasNoRewards } from '../../analysis/tally.js';
import type { Item } from '../document.js';
import { metricDetails } from './metrics-text.js';
import { atLeast } from './score-text.js';
import { fraction, points, pValue, rate } from '../../util/format.js';

const PASS_K_SHOWN = 8;

function passText(cell: CellSummary): string {
  const { label, planned, pass1Interval, passK } = cell;
  if (hasNoRewards(cell)) return `${label} has no rewards, so its pass^1 is not known.`;
  const interval = pass1Interval ? `, pass^1 ${pass1Interval.map(rate).join(' to ')}` : ', incomplete';
  const higher = passK.flatMap((share, index) =>
    index > 0 && (index < PASS_K_SHOWN || index === passK.length - 1)
      ? [`pass^${index + 1} ${atLeast(cell, rate(share))}`]
      : [],
  );
  return `${label} passed ${atLeast(cell, String(cell.passed))}/${planned}${interval}${higher.length > 0 ? `; ${higher.join(', ')}` : ''}.`;
}

function withheldText(comparison: Comparison, difference: string, cells: readonly CellSummary[]): string {
  const { aCell, bCell, withheld, shared, tasks } = comparison;
  if (withheld === 'stopped_early')
    return 'no verdict, as an export of an --until-decided run cannot be tested.';
  if (withheld === 'unknown_rewards')
    return `no verdict, as it depends on rewards that are unknown; ${difference}.`;
  const why = withheld === 'different_tasks' ? 'their task data differs' : 'the pair is incomplete';
  if (shared === null) return `no verdict, as ${why}. They share no finished task.`;
  const side = (cell: CellSummary, { pass1, actions }: typeof shared.a): string =>
    `${cell.label} has pass^1 ${atLeast(cell, rate(pass1))}${actions ? ` and ${fraction(actions)} actions` : ''}`;
  const sides = `${side(cells[aCell]!, shared.a)}, ${side(cells[bCell]!, shared.b)}`;
  return `no verdict, as ${why}. On the ${counted(tasks, 'shared task')} only: ${sides}; ${difference}.`;
}

function comparisonText(comparison: Comparison, cells: readonly CellSummary[]): string {
  const { a, b, difference, interval, p, verdict, detectable } = comparison;
  const size = `${points(difference ?? 0)} points (${interval?.map(points).join(' to ')})`;
  if (verdict === null || p === null) return `${a} against ${b}: ${withheldText(comparison, size, cells)}`;
  const reach =
    verdict === 'undecided' && detectable !== null
      ? ` Smallest detectable difference: ${(detectable * 100).toFixed(1)} points.`
      : '';
  return `${a} against ${b}: ${verdict}, ${size}, ${pValue(p)}.${reach}`;
}

export function statisticsItems({ cells, comparisons }: Summary): Item[] {
  const narrow = comparisons.find(({ verdict, tasks }) => verdict !== null && tasks < MIN_TASKS);
  const tooFew = narrow
    ? [
        `${counted(narrow.tasks, 'task')} can decide nothing: a verdict needs at least ${MIN_TASKS} that differ.`,
      ]
    : [];
  const hasDraws = cells.some(({ episodes }) => episodes.some(({ drawn }) => drawn));
  const scope = hasDraws && comparisons.length > 0 ? ['The pairs below are on the control set alone.'] : [];
  const pairItem = (comparison: Comparison): Item => {
    // That a loop does and costs more than `noop` is no news.
    const isTelling = comparison.tasks >= MIN_TASKS && isLoop(cells[comparison.bCell]!);
    return { text: comparisonText(comparison, cells), details: isTelling ? metricDetails(comparison) : [] };
  };
  const plain = (text: string): Item => ({ text });
  return [
    ...[...cells.map(passText), ...scope].map(plain),
    ...comparisons.map(pairItem),
    ...tooFew.map(plain),
  ];
}
