/** What loops take to get their scores, and which of several that tie takes least. */
import { mean, sum } from '../../analysis/stats/basics.js';
import { FIXED_SIZE } from '../../analysis/stats/metrics.js';
import { ALPHA } from '../../analysis/stats/paired.js';
import { highestPass1 } from '../../analysis/tally.js';
import { type CellSummary, type EpisodeSummary, fullAgentCost } from '../../records/summary.js';
import { addKnown } from '../../records/usage.js';
import { dollars, grouped, joined, mebibytes } from '../../util/format.js';
import { groupBy } from '../../util/group.js';

export interface Expense {
  of(cell: CellSummary): number | null;
  ofEpisode(episode: EpisodeSummary): number | null;
  text(value: number): string;
  /** What is said of the loops that take least: of one, and of several. */
  least: [string, string];
}

export interface Price extends Expense {
  unit: 'dollars' | 'characters';
}

const perEpisode = (total: number | null | undefined, { planned }: CellSummary): number | null =>
  total == null ? null : total / planned;

const COST: Price = {
  unit: 'dollars',
  of: (cell) => perEpisode(fullAgentCost(cell), cell),
  ofEpisode: ({ costUsd, reused }) => (reused ? addKnown(costUsd, reused.costUsd) : costUsd),
  text: (value) => `${dollars(value)} an episode`,
  least: ['is cheaper', 'are cheaper'],
};
const PROMPT: Price = {
  unit: 'characters',
  of: (cell) => perEpisode(cell.prompt?.totalChars, cell),
  ofEpisode: ({ promptChars }) => promptChars ?? null,
  text: (value) => `${grouped(value)} characters an episode`,
  least: ['sends less prompt', 'send less prompt'],
};
const MEMORY: Expense = {
  of: ({ agentRssMiB, peakRssMiB }) => agentRssMiB ?? peakRssMiB,
  ofEpisode: ({ agentRssMiB, peakRssMiB }) => agentRssMiB ?? peakRssMiB,
  text: (value) => `${mebibytes(value)} MiB`,
  least: ['is lighter', 'are lighter'],
};

/** Dollars where all are known, and otherwise the prompt that they would pay for. `null` when neither is. */
export function priceFor(cells: readonly CellSummary[]): Price | null {
  const isKnown = (price: Price): boolean =>
    cells.every((cell) => price.of(cell) !== null) && cells.some((cell) => price.of(cell)! > 0);
  return [COST, PROMPT].find(isKnown) ?? null;
}

/** Each task's mean over the trials in which it was measured. */
export function taskMeans({ episodes }: CellSummary, { ofEpisode }: Expense): Map<string, number> {
  const measured = episodes.filter((episode) => ofEpisode(episode) !== null);
  const tasks = [...groupBy(measured, ({ task }) => task)];
  return new Map(tasks.map(([task, trials]) => [task, mean(trials.map((episode) => ofEpisode(episode)!))]));
}

/** Figures closer than this are spoken of as alike. */
export const NOTABLE_RATIO = 1.2;
/** Few tasks prove no difference in score, but a loop that passes far fewer is no bargain. */
const TIE_WIDTH = 0.1;

export const timesText = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 1 : 0)} times`;

/** The gap holds on every task, or passes a paired test with one 5% over the pairs that it was picked from. */
function isBeyondNoise(expense: Expense, least: CellSummary, most: CellSummary, loops: number): boolean {
  const [low, high] = [taskMeans(least, expense), taskMeans(most, expense)];
  const gaps = [...low].flatMap(([task, value]) => (high.has(task) ? high.get(task)! - value : []));
  if (sum(gaps) <= 0) return false;
  return gaps.every((gap) => gap > 0) || FIXED_SIZE.p(gaps) <= ALPHA / ((loops * (loops - 1)) / 2);
}

function leastText(expense: Expense, tied: readonly CellSummary[]): string[] {
  if (!tied.every((cell) => expense.of(cell))) return [];
  const value = (cell: CellSummary): number => expense.of(cell)!;
  const sorted = tied.toSorted((a, b) => value(a) - value(b));
  const [least, most] = [sorted[0]!, sorted.at(-1)!];
  const ratio = value(most) / value(least);
  if (ratio < NOTABLE_RATIO || !isBeyondNoise(expense, least, most, tied.length)) return [];
  const alike = sorted.filter((cell) => value(cell) < NOTABLE_RATIO * value(least));
  const who = `${joined(alike.map(({ label }) => label))} ${expense.least[Number(alike.length > 1)]}`;
  const figure = `${alike.length > 1 ? 'from ' : ''}${expense.text(value(least))}`;
  return [`${who} (${figure}; ${most.label} takes ${timesText(ratio)} that)`];
}

/** `undecided` are loops that the statistics do not tell apart. Nothing when no two tie, or they take alike. */
export function tieBreakText(undecided: readonly CellSummary[]): string[] {
  const best = Math.max(...undecided.map(highestPass1));
  const tied = undecided.filter(({ pass1 }) => pass1 > 0 && pass1 >= best - TIE_WIDTH - 1e-9);
  if (tied.length < 2) return [];
  const expenses = [priceFor(tied) ?? [], MEMORY].flat();
  const clauses = expenses.flatMap((expense) => leastText(expense, tied));
  const among = tied.length < undecided.length ? `Of ${joined(tied.map(({ label }) => label))}, ` : '';
  return clauses.length === 0 ? [] : [`${among}${clauses.join(', and ')}.`];
}
