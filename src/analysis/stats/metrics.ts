/** Paired tests of figures that have no bounds, such as cost (docs/results.md). Each takes a difference per task. */
import { mean, sum, sumOfSquares } from './basics.js';
import { pad, paddedInterval } from './paired.js';
import { pTwoSided } from './permutation.js';
import type { Interval } from './rates.js';
import { pOfT } from './student.js';

export interface MeanTest {
  p(differences: readonly number[]): number;
  /** `null` when these tasks are too few to bound the mean. */
  interval(differences: readonly number[], alpha: number): Interval | null;
}

/** The largest difference becomes this whole number, which many small counts divide. */
const STEPS = 240;
/** Past this many differing tasks, the permutation test is slow and its t approximation is close. */
const MAX_PERMUTED = 200;

/** For a number of tasks that was fixed beforehand. */
export const FIXED_SIZE: MeanTest = {
  p(differences) {
    const differing = differences.filter((difference) => difference !== 0);
    if (differing.length > MAX_PERMUTED)
      return pOfT(sum(differing) / Math.sqrt(sum(differing.map((d) => d ** 2))), differing.length);
    const step = Math.max(...differing.map(Math.abs)) / STEPS;
    // Beside one runaway, the other tasks would round to nothing and lose their say.
    return pTwoSided(differing.map((d) => Math.sign(d) * Math.max(1, Math.round(Math.abs(d) / step))));
  },
  interval: (differences, alpha) => (differences.length < 2 ? null : paddedInterval(differences, alpha)),
};

/** The mixture is over means with a variance of 1 / this, in units of the differences' own. */
const PRIOR_TASKS = 2;

/**
 * For a run that chose when to stop: the t-test with a Gaussian mixture of Wang and Ramdas (2023). Its
 * e-value is √(c / (n + c)) × ratio^(n / 2), and the interval holds the means that leave it under 1 / alpha.
 */
export const ANYTIME: MeanTest = {
  p(differences) {
    const values = pad(differences);
    const size = values.length + PRIOR_TASKS;
    const spread = size * sum(values.map((value) => value ** 2));
    const ratio = spread / (spread - sum(values) ** 2);
    return Math.min(1, Math.sqrt(size / PRIOR_TASKS) / ratio ** (values.length / 2));
  },
  interval(differences, alpha) {
    const values = pad(differences);
    const size = values.length + PRIOR_TASKS;
    const ratio = (Math.sqrt(size / PRIOR_TASKS) / alpha) ** (2 / values.length);
    const room = size - ratio * PRIOR_TASKS;
    if (room <= 0) return null;
    const half = Math.sqrt((size * sumOfSquares(values) * (ratio - 1)) / room / values.length);
    return [mean(values) - half, mean(values) + half];
  },
};
