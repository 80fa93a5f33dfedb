/** The standard normal quantile at 0.975. */
export const Z_95 = 1.959963984540054;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Around the mean. */
export function sumOfSquares(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2));
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

const T_95_SMALL = [12.706205, 4.302653, 3.182446, 2.776445, 2.570582];

/**
 * Student's t quantile at 0.975: Fisher's expansion (Abramowitz and Stegun 26.7.5) from 6 degrees on. Stored
 * intervals are made with it, and `criticalT` would move their last digits.
 */
export function t95(degrees: number): number {
  const z = Z_95;
  const terms = [
    z,
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
    (79 * z ** 9 + 776 * z ** 7 + 1482 * z ** 5 - 1920 * z ** 3 - 945 * z) / 92160,
  ];
  return T_95_SMALL[degrees - 1] ?? sum(terms.map((term, power) => term / degrees ** power));
}

/** The point between `low` and `high` up to which `holds` is true. It is `low` when that is nowhere. */
export function bisect(low: number, high: number, holds: (value: number) => boolean): number {
  let [from, to] = [low, high];
  for (let step = 0; step < 40 && from < to; step++) {
    const middle = (from + to) / 2;
    if (holds(middle)) from = middle;
    else to = middle;
  }
  return from;
}
