/** Two loops on the same tasks (docs/results.md). */
import { clamp, mean, sumOfSquares, t95, Z_95 } from './basics.js';
import { pTwoSided } from './permutation.js';
import type { Interval, Sample } from './rates.js';
import { criticalT } from './student.js';

export const ALPHA = 0.05;
/** The fewest differing tasks that can give a verdict: 2 × (1/2)^6 is the first such p under 0.05. */
export const MIN_TASKS = 6;
/** The standard normal quantile at 0.8. */
export const Z_POWER = 0.8416212335729143;

export interface PairedResult {
  difference: number;
  interval: Interval;
  p: number;
  verdict: 'better' | 'worse' | 'equivalent' | 'undecided';
  detectable: number | null;
}

/** Per task, `a`'s mean minus `b`'s, scaled by both trial counts so that it is a whole number. */
export function wholeDifferences(a: Sample, b: Sample): number[] {
  return a.counts.map((count, task) => count * b.trials - b.counts[task]! * a.trials);
}

/**
 * Bonett and Price (2012) add one imagined task won by each side, so that agreement on a few tasks does
 * not read as certainty. With several trials those two are as large as the largest difference seen.
 */
export function pad(differences: readonly number[]): number[] {
  const largest = differences.reduce((most, difference) => Math.max(most, Math.abs(difference)), 0) || 1;
  return [...differences, largest, -largest];
}

function padded(differences: readonly number[]): { centre: number; error: number } {
  const values = pad(differences);
  return { centre: mean(values), error: Math.sqrt(sumOfSquares(values)) / values.length };
}

/** Misses the mean of the differences `alpha` of the time. */
export function paddedInterval(differences: readonly number[], alpha: number): Interval {
  const { centre, error } = padded(differences);
  const half = criticalT(alpha, differences.length + 1) * error;
  return [centre - half, centre + half];
}

/** pass^1 of `a` against `b`. Both list the same tasks, at least one, in the same order. */
export function comparePaired(a: Sample, b: Sample): PairedResult {
  const whole = wholeDifferences(a, b);
  const tasks = whole.length;
  const scale = a.trials * b.trials;
  const difference = mean(whole) / scale;
  const { centre, error } = padded(whole.map((value) => value / scale));
  const half = (scale === 1 ? Z_95 : t95(tasks + 1)) * error;
  const p = pTwoSided(whole);
  // The exact test moves in steps of one episode, which the normal approximation must allow for.
  const step = 1 / (tasks * Math.max(a.trials, b.trials));
  return {
    difference,
    interval: [clamp(centre - half, -1, difference), clamp(centre + half, difference, 1)],
    p,
    verdict: p > ALPHA ? 'undecided' : difference > 0 ? 'better' : 'worse',
    detectable: tasks < MIN_TASKS ? null : clamp(half + Z_POWER * error + step, MIN_TASKS * step, 1),
  };
}
