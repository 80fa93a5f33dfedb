/** The reward of an episode of a user's suite. */
import type { Grade } from '../../src/records/episode.js';
import type { Grader } from '../../src/records/suite.js';
import type { Turn } from '../../src/records/transcript.js';
import { assertionsOn, checkAssertions } from '../common/assertions.js';
import { type Check, communicated, rewardOf, sameState } from '../common/checks.js';
import { differences, pathText, storedDiff } from '../common/state-diff.js';
import { type GoalState, isChance } from './goals.js';
import type { TaskEntry } from './task-files.js';

export async function gradeEpisode(
  { task, assertions }: TaskEntry,
  goal: GoalState,
  { state, transcript }: { state: unknown; transcript: readonly Turn[] },
  grader: Grader | null,
): Promise<Grade> {
  const found = [...differences(goal.state, state)];
  const real = found.filter((difference) => !isChance(difference, goal));
  const undecided = real.length === 0 ? found[0] : undefined;
  const advice = 'differs between two plays of the expected actions. See twoloop tasks --check';
  const checks: Check[] = [
    undecided
      ? { name: 'DB', ok: null, detail: `${pathText(undecided.path)} ${advice}` }
      : sameState(real.length),
    communicated(task, transcript),
  ];
  if (assertions.length > 0) checks.push(await checkAssertions(assertionsOn(transcript, assertions), grader));
  return { reward: rewardOf(checks), checks, ...storedDiff(real) };
}
