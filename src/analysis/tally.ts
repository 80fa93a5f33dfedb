/** A cell's episodes added up by task, which is the unit of every comparison. */
import { isOutsideFault } from '../records/episode.js';
import type { CellSummary, EpisodeSummary } from '../records/summary.js';
import { addKnown } from '../records/usage.js';
import { sum } from './stats/basics.js';
import type { Interval } from './stats/rates.js';
import { groupBy } from '../util/group.js';

export interface TaskTally {
  task: string;
  hash: string;
  passes: number;
  matched: number | null;
  expected: number | null;
  turns: number | null;
  lost: number;
  /** Episodes that ran, and whose reward is unknown. */
  ungraded: number;
  complete: boolean;
}

/** It ran and its outcome is known, so it says something about the loop. */
export const isJudged = ({ ending, lost, reward }: EpisodeSummary): boolean =>
  !isOutsideFault(ending) && (lost || reward !== null);

/** It failed no check, but one that counts could not be made. That is neither a pass nor a failure. */
export const isUngraded = ({ lost, reward }: Pick<EpisodeSummary, 'lost' | 'reward'>): boolean =>
  !lost && reward === null;

/** Its episodes ran and none was graded, as in bare trajectories. Its pass^1 of 0 then says nothing. */
export const hasNoRewards = ({ episodes }: Pick<CellSummary, 'episodes'>): boolean =>
  episodes.length > 0 && episodes.every(isUngraded);

/** Its pass^1 if every unknown reward were a pass. */
export const highestPass1 = ({
  pass1,
  passed,
  planned,
  ungraded,
}: Pick<CellSummary, 'pass1' | 'passed' | 'planned' | 'ungraded'>): number =>
  ungraded ? (passed + ungraded) / planned : pass1;

/** From the low end with every unknown reward a failure, to the high end with every one a pass. */
export function spanUnknown(
  episodes: readonly EpisodeSummary[],
  intervalOf: (passesByTask: number[]) => Interval | null,
): Interval | null {
  const tallies = [...tallyByTask(episodes).values()];
  const low = intervalOf(tallies.map(({ passes }) => passes));
  if (!episodes.some(isUngraded)) return low;
  const high = intervalOf(tallies.map(({ passes, ungraded }) => passes + ungraded));
  return low && high && [low[0], high[1]];
}

export function totalOf<T>(items: readonly T[], valueOf: (item: T) => number | boolean): number {
  return sum(items.map((item) => Number(valueOf(item))));
}

export const NO_ACTIONS = { matched: null, expected: null };

/** `null` when only the outcome of some part is graded. */
export function actionsOf(
  parts: readonly Pick<EpisodeSummary, 'matched' | 'expected'>[],
): CellSummary['actions'] {
  if (parts.some(({ expected }) => expected === null)) return null;
  return {
    matched: parts.map((part) => part.matched).reduce(addKnown, 0),
    expected: totalOf(parts, (part) => part.expected!),
  };
}

/** `null` when any episode's is unknown. */
export const knownTotal = (
  episodes: readonly EpisodeSummary[],
  figure: 'toolCalls' | 'repeats' | 'turns',
): number | null => episodes.map((episode) => episode[figure]).reduce(addKnown, 0);

export function tallyByTask(episodes: readonly EpisodeSummary[]): Map<string, TaskTally> {
  const tallies = new Map<string, TaskTally>();
  for (const [task, trials] of groupBy(episodes, (episode) => episode.task)) {
    tallies.set(task, {
      task,
      hash: trials[0]!.taskHash,
      passes: totalOf(trials, ({ passed }) => passed),
      ...(actionsOf(trials) ?? NO_ACTIONS),
      turns: knownTotal(trials, 'turns'),
      lost: totalOf(trials, ({ lost }) => lost),
      ungraded: totalOf(trials, isUngraded),
      complete: !trials.some(({ ending }) => isOutsideFault(ending)),
    });
  }
  return tallies;
}

/** The tasks that have the same id and content on both sides, and whether those are all of them. */
export function pairTasks(
  a: readonly EpisodeSummary[],
  b: readonly EpisodeSummary[],
): { pairs: [TaskTally, TaskTally][]; sameTasks: boolean } {
  const [ours, theirs] = [tallyByTask(a), tallyByTask(b)];
  const pairs = [...ours.values()].flatMap((tally): [TaskTally, TaskTally][] => {
    const other = theirs.get(tally.task);
    return other?.hash === tally.hash ? [[tally, other]] : [];
  });
  return { pairs, sameTasks: pairs.length === ours.size && pairs.length === theirs.size };
}
