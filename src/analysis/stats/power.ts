/** How many tasks a verdict on pass^1 takes (docs/results.md). */
import { seeded } from '../../util/random.js';
import { clamp, mean } from './basics.js';
import { ALPHA, MIN_TASKS, Z_POWER } from './paired.js';
import { ALPHA_LAST, SequentialTest } from './sequential.js';
import { criticalT, pOfT } from './student.js';

/** Two loops, as far as a test can tell. */
export interface Contest {
  /** The true difference in pass^1. */
  gap: number;
  /** The chance that an episode of each on one task ends differently. It is at least the gap. */
  disagreement: number;
  /** The share of that variance which is luck, and so shrinks with more trials. */
  luck: number;
  trials: number;
}

/** With these degrees of freedom, t is as good as normal. */
const NORMAL = 2000;
/** A simulation plays about this many tasks, in at least `MIN_ROUNDS` runs. */
const SIMULATED_TASKS = 200_000;
const [MIN_ROUNDS, MAX_ROUNDS] = [40, 1000];

/** Of a task's difference. */
function varianceOf({ gap, disagreement, luck, trials }: Contest): number {
  return (Math.max(disagreement, gap) - gap ** 2) * (1 - luck + luck / trials);
}

/** The normal approximation of the permutation test, with one episode allowed for its steps. */
function powerInZ(contest: Contest, tasks: number, critical: number): number {
  const { gap, trials } = contest;
  const variance = varianceOf(contest);
  const threshold = critical * Math.sqrt(tasks * (variance + gap ** 2)) + 1 / trials;
  return (tasks * gap - threshold) / Math.sqrt(tasks * variance);
}

/** The chance of a verdict in a run of all these tasks. */
export function chanceOfVerdict(contest: Contest, tasks: number): number {
  if (tasks < MIN_TASKS) return 0;
  const z = powerInZ(contest, tasks, criticalT(ALPHA, NORMAL));
  const tail = pOfT(z, NORMAL) / 2;
  return z > 0 ? 1 - tail : tail;
}

/** The plan that gets a verdict four times in five. A stopping rule needs a longer one, and seldom all of it. */
export function tasksToPlan(contest: Contest, untilDecided: boolean): number {
  const critical = criticalT(untilDecided ? ALPHA_LAST : ALPHA, NORMAL);
  let tasks = MIN_TASKS;
  while (powerInZ(contest, tasks, critical) < Z_POWER) tasks++;
  return tasks;
}

/** Seeded runs of the stopping rule, on differences of three values that have the contest's mean and variance. */
export function simulateStopping(
  contest: Contest,
  planned: number,
  margin: number | null,
): { chance: number; meanTasks: number } {
  const { gap, disagreement } = contest;
  const square = varianceOf(contest) + gap ** 2;
  const size = Math.max(Math.sqrt(square), square / Math.max(disagreement, gap));
  const differs = square / size ** 2;
  const wins = (differs + gap / size) / 2;
  const random = seeded('stopping');
  const rounds = clamp(Math.round(SIMULATED_TASKS / planned), MIN_ROUNDS, MAX_ROUNDS);
  const runs = Array.from({ length: rounds }, () => {
    const test = new SequentialTest(margin);
    let tasks = 0;
    for (; tasks < planned && test.verdict === 'undecided'; tasks++) {
      const draw = random.next();
      test.see(draw < wins ? size : draw < differs ? -size : 0);
    }
    return { tasks, isRight: test.result(true).verdict === (gap > 0 ? 'better' : 'equivalent') };
  });
  return {
    chance: mean(runs.map(({ isRight }) => Number(isRight))),
    meanTasks: mean(runs.map(({ tasks }) => tasks)),
  };
}
