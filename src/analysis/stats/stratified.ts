/**
 * The stratified permutation test: if nothing has changed, a task's episodes could as well have fallen to either run.
 * With one trial on each side it is the paired test, and with more it can judge even a single task.
 */
import { mean, sum, sumOfSquares } from './basics.js';
import { pOfT } from './student.js';

/** Above this many additions, the normal curve replaces the exact distribution. */
const EXACT_WORK = 5e7;
const NORMAL_DEGREES = 10_000;

/** One task's scores, which are whole numbers from 0. */
export interface Stratum {
  before: readonly number[];
  after: readonly number[];
  /**
   * The task is tested only because `before` totals at least this. The test then counts only the arrangements that
   * would have picked it too, so a lucky baseline raises no alarm (Fithian, Sun and Taylor, 2014).
   */
  leastBefore?: number;
}

const largest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), 0);

/** By total: the chance that `after` has it, when the task's scores are dealt out at random. */
function chancesOf({ before, after, leastBefore = 0 }: Stratum): Float64Array {
  const pool = [...before, ...after];
  const most = Math.min(after.length * largest(pool), sum(pool) - leastBefore);
  // ways[size][total] counts the subsets of the scores so far. All of one size weigh the same, which keeps it in range.
  const ways = Array.from({ length: after.length + 1 }, () => new Float64Array(most + 1));
  ways[0]![0] = 1;
  for (const score of pool) {
    for (let size = after.length; size >= 0; size--) {
      const [row, smaller] = [ways[size]!, ways[size - 1]];
      const keep = before.length / pool.length;
      for (let total = most; total >= 0; total--)
        row[total] =
          row[total]! * keep + (smaller && total >= score ? smaller[total - score]! * (1 - keep) : 0);
    }
  }
  const counts = ways[after.length]!;
  const all = counts.reduce((a, b) => a + b);
  return counts.map((count) => count / all);
}

function exactTail(strata: readonly Stratum[], observed: number): number {
  let totals = Float64Array.of(1);
  for (const chances of strata.map(chancesOf)) {
    const next = new Float64Array(Math.min(observed + 1, totals.length + chances.length - 1));
    for (let a = 0; a < totals.length; a++)
      for (let b = 0; b < chances.length && a + b < next.length; b++)
        next[a + b]! += totals[a]! * chances[b]!;
    totals = next;
  }
  return totals.reduce((a, b) => a + b);
}

/** With this many episodes, `leastBefore` rules out next to nothing. */
function normalTail(strata: readonly Stratum[], observed: number): number {
  let [centre, variance] = [0, 0];
  for (const { before, after } of strata) {
    const pool = [...before, ...after];
    centre += after.length * mean(pool);
    variance += (sumOfSquares(pool) * before.length * after.length) / (pool.length * (pool.length - 1));
  }
  const z = (observed + 0.5 - centre) / Math.sqrt(variance);
  const tail = pOfT(z, NORMAL_DEGREES) / 2;
  return z < 0 ? tail : 1 - tail;
}

/** One-sided: the chance that `after` totals this little or less, over all tasks. */
export function pFall(all: readonly Stratum[]): number {
  const strata = all.filter(({ before, after }) => new Set([...before, ...after]).size > 1);
  const observed = sum(strata.map(({ after }) => sum(after)));
  const work = strata.map(({ before, after }) => {
    const pool = [...before, ...after];
    return after.length * largest(pool) * (pool.length * after.length + observed);
  });
  return Math.min(1, (sum(work) <= EXACT_WORK ? exactTail : normalTail)(strata, observed));
}
