/** The paired permutation test (Fisher, 1935): if two loops are equal, each task's difference has a fair sign. */
import { seeded } from '../../util/random.js';
import { sum } from './basics.js';

/** Above this many additions, seeded draws replace the exact distribution. */
const EXACT_WORK = 2e7;
const DRAWS = 19_999;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** The chance that a random subset of `sizes` sums to at most `limit`. */
function exactTail(sizes: readonly number[], limit: number): number {
  const chances = new Float64Array(limit + 1);
  chances[0] = 1;
  for (const size of sizes) {
    for (let total = limit; total >= 0; total--) {
      chances[total] = (chances[total]! + (total >= size ? chances[total - size]! : 0)) / 2;
    }
  }
  return chances.reduce((tail, chance) => tail + chance, 0);
}

/** The observed signs count as one draw, so the result is never too small (Phipson and Smyth, 2010). */
function sampledTail(sizes: readonly number[], limit: number): number {
  const random = seeded('permutation', ...sizes.slice(0, 100), limit);
  let hits = 1;
  for (let draw = 0; draw < DRAWS; draw++) {
    let total = 0;
    for (const size of sizes) if (random.next() < 0.5) total += size;
    if (total <= limit) hits++;
  }
  return hits / (DRAWS + 1);
}

/** One-sided: the chance of a total this low or lower. The differences are whole numbers. */
export function pLower(differences: readonly number[]): number {
  const unit = differences.map(Math.abs).reduce(gcd, 0);
  const steps = differences.filter((difference) => difference !== 0).map((difference) => difference / unit);
  const gains = sum(steps.filter((step) => step > 0));
  const tail = steps.length * gains <= EXACT_WORK ? exactTail : sampledTail;
  return Math.min(1, tail(steps.map(Math.abs), gains));
}

export function pTwoSided(differences: readonly number[]): number {
  const downward = sum(differences) <= 0 ? differences : differences.map((difference) => -difference);
  return Math.min(1, 2 * pLower(downward));
}
