/** One loop's pass rate (docs/results.md). The task is the unit. */
import { clamp, mean, sumOfSquares, t95, Z_95 } from './basics.js';

export type Interval = [low: number, high: number];

/** A count per task (passes, or matched actions), summed over `trials` episodes of each. */
export interface Sample {
  counts: readonly number[];
  trials: number;
}

/** pass^1 to pass^trials: per task C(passes, k) / C(trials, k), averaged (Yao et al., 2024). */
export function passK({ counts, trials }: Sample): number[] {
  let chances = counts.map(() => 1);
  return Array.from({ length: trials }, (_, drawn) => {
    chances = chances.map((chance, task) => (chance * Math.max(0, counts[task]! - drawn)) / (trials - drawn));
    return counts.length === 0 ? 0 : mean(chances);
  });
}

/** The 95% score interval (Wilson, 1927). `size` need not be whole. Its exact coverage dips to 93% at 30 or 50 tasks. */
export function wilson(share: number, size: number): Interval {
  const shrink = Z_95 ** 2 / size;
  const centre = (share + shrink / 2) / (1 + shrink);
  const half = Math.sqrt(shrink * (share * (1 - share) + shrink / 4)) / (1 + shrink);
  return [share === 0 ? 0 : centre - half, share === 1 ? 1 : centre + half];
}

/**
 * A 95% interval for pass^1. Trials of one task are alike, so Wilson's interval gets the effective sample
 * size of Korn and Graubard (1998), which lies between the number of tasks and the number of episodes.
 */
export function passInterval({ counts, trials }: Sample): Interval | null {
  const tasks = counts.length;
  if (tasks === 0) return null;
  const rates = counts.map((passes) => passes / trials);
  const share = mean(rates);
  if (trials === 1 || tasks === 1 || share === 0 || share === 1) return wilson(share, tasks);
  const variance = sumOfSquares(rates) / (tasks - 1) / tasks;
  const effective = Math.min(tasks * trials, (share * (1 - share)) / variance);
  return wilson(share, clamp(effective * (Z_95 / t95(tasks - 1)) ** 2, tasks, tasks * trials));
}
