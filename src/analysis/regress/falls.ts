/**
 * Whether a cell's figures fell by more than chance, and what a night must still play to tell (docs/gates.md).
 *
 * The first test is of the run as planned. A second look then plays the tasks that fell again, in rounds, and tests
 * only those new episodes against the baseline's: the episode that picked a task says nothing more about it.
 * Every test has its own share of the false alarms. Giving up early adds none.
 */
import { isOutsideFault } from '../../records/episode.js';
import { mean, sum } from '../stats/basics.js';
import { pFall, type Stratum } from '../stats/stratified.js';
import { totalOf } from '../tally.js';
import type { MatchedCell } from './match.js';
import { type Figure, scoresOf, type TaskScores, tasksThatMoved } from './scores.js';

/** What a second look may cost a cell. */
export const MAX_SECOND_LOOK = 60;
/** Episodes of each task by the end of each round. */
const ROUNDS = [2, 6, 30];
/** Of a figure's false alarms, when there is a second look. There are at most two early rounds. */
const SHARES = { first: 0.5, early: 0.05, last: 0.4 };
/** A second look ends once its episodes are no worse than chance would make them three times in ten. */
const DISMISS_ABOVE = 0.3;
/** A fall of this share of the best possible score is too large to put down to chance without proof. */
const LARGE_FALL = 0.25;

/**
 * How many trials of each task a baseline needs. No second look can make up for a small one: a task that passed once
 * may be one that seldom does.
 */
export const baselineTrials = (tasks: number): number => Math.min(30, Math.ceil(60 / tasks));

interface Test {
  p: number;
  limit: number;
}

export interface Fall {
  figure: Figure;
  /** The tasks on which it is lower than in the baseline. */
  tasks: string[];
  first: Test;
  /** With the scores of the tasks that were played again, as shares of their best. */
  second: (Test & { episodes: number; before: number; again: number }) | null;
  isProven: boolean;
  isLarge: boolean;
}

/** The tasks to play again, and how many episodes of each to have by then. */
export interface SecondLook {
  tasks: string[];
  trials: number;
}

/** A single trial of the baseline cannot both pick a task and judge it, so then every task that falls short is picked. */
const isPicked = ({ before, after, best }: TaskScores): boolean =>
  mean(after) < (before.length > 1 ? mean(before) : best);

function stratumOf({ before, after, again }: TaskScores, trials: number): Stratum {
  const leastBefore = before.length > 1 ? Math.floor((sum(after) * before.length) / after.length) + 1 : 0;
  return { before, after: again.slice(0, trials), leastBefore };
}

/** None when so many tasks fell that the bound leaves each too few. The first test has enough to go on then. */
function roundsFor(tasks: number): number[] {
  const most = Math.floor(MAX_SECOND_LOOK / tasks);
  return tasks === 0 || most < ROUNDS[0]! ? [] : [...new Set(ROUNDS.map((size) => Math.min(size, most)))];
}

const isPast = ({ p, limit }: Test): boolean => p <= limit;

/** `trials` is the size of the last whole round, or 0. */
function fallOf(figure: Figure, scores: TaskScores[], alpha: number, trials: number, isLast: boolean): Fall {
  const picked = trials > 0 ? scores.filter(isPicked) : [];
  const again = (task: TaskScores): number => mean(task.again.slice(0, trials));
  const best = (tasks: readonly TaskScores[]): number => totalOf(tasks, (task) => task.best);
  const then = (tasks: readonly TaskScores[]): number => totalOf(tasks, ({ before }) => mean(before));

  const first = { p: pFall(scores), limit: alpha * (trials > 0 ? SHARES.first : 1) };
  const second =
    picked.length === 0
      ? null
      : {
          p: pFall(picked.map((task) => stratumOf(task, trials))),
          limit: alpha * (isLast ? SHARES.last : SHARES.early),
          episodes: picked.length * trials,
          before: then(picked) / best(picked),
          again: totalOf(picked, again) / best(picked),
        };
  const now = totalOf(scores, (task) => (picked.includes(task) ? again(task) : mean(task.after)));
  const drop = then(scores) - now;
  return {
    figure,
    tasks: tasksThatMoved(scores, -1),
    first,
    second,
    isProven: isPast(first) || (second !== null && isPast(second)),
    isLarge: drop > 0 && (now === 0 || drop >= LARGE_FALL * best(scores) - 1e-9),
  };
}

/** `alpha` is each figure's share of the false alarms. `next` is `null` when more episodes would settle nothing. */
export function weighFalls(
  match: MatchedCell,
  figures: readonly Figure[],
  alpha: number,
): { falls: Fall[]; next: SecondLook | null } {
  const scores = figures.map((figure) => scoresOf(match, figure));
  const ids = new Set(scores.flatMap((tasks) => tasks.filter(isPicked).map(({ task }) => task)));
  const picked = match.tasks.filter(({ task }) => ids.has(task));
  const rounds = match.deterministic ? [] : roundsFor(picked.length);
  const isWhole = (size: number): boolean =>
    picked.every(({ again }) => totalOf(again.slice(0, size), (one) => !isOutsideFault(one.ending)) === size);
  const played = rounds.findLast(isWhole) ?? 0;
  const trials = rounds.find((size) => size > played);
  const falls = figures.map((figure, at) => fallOf(figure, scores[at]!, alpha, played, trials === undefined));

  const isSettled = falls.some((fall) => (played > 0 ? fall.isProven : fall.first.p <= alpha * SHARES.first));
  const isOpen = ({ tasks, second, isLarge }: Fall): boolean =>
    tasks.length > 0 && (played === 0 || isLarge || second!.p <= DISMISS_ABOVE);
  const goesOn = trials !== undefined && !isSettled && falls.some(isOpen);
  return { falls, next: goesOn ? { tasks: picked.map(({ task }) => task), trials } : null };
}
