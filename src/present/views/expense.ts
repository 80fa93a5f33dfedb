/** What loops take to get their scores, and which of several that tie takes least. */
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import {
  type CellSummary,
  type EpisodeSummary,
  fullAgentCost,
  type Metric,
  type Summary,
} from '../../records/summary.js';
import { addKnown } from '../../records/usage.js';
import { dollars, grouped, joined, mebibytes } from '../../util/format.js';

export interface Expense {
  /** The comparison's figure that tests it, if one does. */
  metric: Metric | null;
  of(cell: CellSummary): number | null;
  text(value: number): string;
  /** What is said of the loops that take least: of one, and of several. */
  least: [string, string];
}

export interface Price extends Expense {
  unit: 'dollars' | 'characters';
  ofEpisode(episode: EpisodeSummary): number | null;
}

const perEpisode = (total: number | null | undefined, { planned }: CellSummary): number | null =>
  total == null ? null : total / planned;

const COST: Price = {
  unit: 'dollars',
  metric: 'cost',
  of: (cell) => perEpisode(fullAgentCost(cell), cell),
  ofEpisode: ({ costUsd, reused }) => (reused ? addKnown(costUsd, reused.costUsd) : costUsd),
  text: (value) => `${dollars(value)} an episode`,
  least: ['is cheaper', 'are cheaper'],
};
const PROMPT: Price = {
  unit: 'characters',
  metric: null,
  of: (cell) => perEpisode(cell.prompt?.totalChars, cell),
  ofEpisode: ({ promptChars }) => promptChars ?? null,
  text: (value) => `${grouped(value)} characters an episode`,
  least: ['sends less prompt', 'send less prompt'],
};
const MEMORY: Expense = {
  metric: 'memory',
  of: ({ agentRssMiB, peakRssMiB }) => agentRssMiB ?? peakRssMiB,
  text: (value) => `${mebibytes(value)} MiB`,
  least: ['is lighter', 'are lighter'],
};

/** Dollars where all are known, and otherwise the prompt that they would pay for. `null` when neither is. */
export function priceFor(cells: readonly CellSummary[]): Price | null {
  const isKnown = (price: Price): boolean =>
    cells.every((cell) => price.of(cell) !== null) && cells.some((cell) => price.of(cell)! > 0);
  return [COST, PROMPT].find(isKnown) ?? null;
}

/** Figures closer than this are spoken of as alike. */
export const NOTABLE_RATIO = 1.2;
/** Few tasks prove no difference in score, but a loop that passes far fewer is no bargain. */
const TIE_WIDTH = 0.1;

export const timesText = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 1 : 0)} times`;

/** A run that is wide enough to test the figure, and could not tell the two apart, names no winner. */
function isInsideNoise({ metric }: Expense, pair: CellSummary[], { comparisons, cells }: Summary): boolean {
  return comparisons.some(
    ({ aCell, bCell, tasks, metrics }) =>
      [aCell, bCell].every((index) => pair.includes(cells[index]!)) &&
      tasks >= 2 * MIN_TASKS &&
      metric !== null &&
      metrics?.[metric].verdict === 'undecided',
  );
}

function leastText(expense: Expense, tied: readonly CellSummary[], summary: Summary): string[] {
  if (!tied.every((cell) => expense.of(cell))) return [];
  const value = (cell: CellSummary): number => expense.of(cell)!;
  const sorted = tied.toSorted((a, b) => value(a) - value(b));
  const [least, most] = [sorted[0]!, sorted.at(-1)!];
  const ratio = value(most) / value(least);
  if (ratio < NOTABLE_RATIO || isInsideNoise(expense, [least, most], summary)) return [];
  const alike = sorted.filter((cell) => value(cell) < NOTABLE_RATIO * value(least));
  const who = `${joined(alike.map(({ label }) => label))} ${expense.least[Number(alike.length > 1)]}`;
  const figure = `${alike.length > 1 ? 'from ' : ''}${expense.text(value(least))}`;
  return [`${who} (${figure}; ${most.label} takes ${timesText(ratio)} that)`];
}

/** `undecided` are loops that the statistics do not tell apart. Nothing when no two tie, or they take alike. */
export function tieBreakText(undecided: readonly CellSummary[], summary: Summary): string[] {
  const best = Math.max(...undecided.map(({ pass1 }) => pass1));
  const tied = undecided.filter(({ pass1 }) => pass1 >= best - TIE_WIDTH - 1e-9);
  if (tied.length < 2 || best === 0) return [];
  const expenses = [priceFor(tied) ?? [], MEMORY].flat();
  const clauses = expenses.flatMap((expense) => leastText(expense, tied, summary));
  const among = tied.length < undecided.length ? `Of ${joined(tied.map(({ label }) => label))}, ` : '';
  return clauses.length === 0 ? [] : [`${among}${clauses.join(', and ')}.`];
}
