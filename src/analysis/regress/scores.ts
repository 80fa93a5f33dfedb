/** The figures that are tested for a fall, as a score for each episode. */
import type { EpisodeSummary } from '../../records/summary.js';
import { mean } from '../stats/basics.js';
import { isUngraded } from '../tally.js';
import type { MatchedCell, TaskEpisodes } from './match.js';

export type Figure = 'pass1' | 'actions' | 'conduct';

export interface TaskScores {
  task: string;
  before: number[];
  after: number[];
  again: number[];
  /** The most that an episode can score. */
  best: number;
}

const SCORES: Record<Figure, (episode: EpisodeSummary) => number> = {
  pass1: (episode) => Number(episode.passed || isUngraded(episode)),
  actions: ({ matched }) => matched ?? 0,
  conduct: ({ violations }) => Number(!violations?.length),
};

/**
 * The tasks whose passes cannot be compared. A task that lacks its grader in both runs is not one of them: it can
 * never pass, and is judged by the checks that were made.
 */
export function ungradedTasks({ before, after, tasks }: MatchedCell): string[] {
  const isSameGrader = before.fingerprintParts.grader === after.fingerprintParts.grader;
  const isUnknown = (task: TaskEpisodes): boolean => {
    const episodes = [...task.before, ...task.after];
    return episodes.some(isUngraded) && (!isSameGrader || episodes.some(({ passed }) => passed));
  };
  return tasks.filter(isUnknown).map(({ task }) => task);
}

export function scoresOf(match: MatchedCell, figure: Figure): TaskScores[] {
  const leftOut = new Set(figure === 'pass1' ? ungradedTasks(match) : []);
  const score = SCORES[figure];
  return match.tasks
    .filter(({ task }) => !leftOut.has(task))
    .map(({ task, before, after, again }) => ({
      task,
      before: before.map(score),
      after: after.map(score),
      again: again.map(score),
      best: figure === 'actions' ? (before[0]!.expected ?? 0) : 1,
    }));
}

/** The tasks on which the mean fell (`-1`) or rose (`1`). */
export const tasksThatMoved = (scores: readonly TaskScores[], direction: -1 | 1): string[] =>
  scores.flatMap(({ task, before, after }) => ((mean(after) - mean(before)) * direction > 0 ? task : []));
