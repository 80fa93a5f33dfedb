import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sum } from './basics.js';
import { pLower } from './permutation.js';
import { pFall } from './stratified.js';

const ones = (count: number, of: number) => Array.from({ length: of }, (_, at) => Number(at < count));

function subsetTotals(pool: number[], size: number): number[] {
  if (size === 0) return [0];
  return pool.flatMap((score, at) => subsetTotals(pool.slice(at + 1), size - 1).map((rest) => score + rest));
}

it('equals a count of every arrangement that would have picked the tasks', () => {
  const scores = fc.array(fc.nat(3), { minLength: 1, maxLength: 3 });
  const task = fc.record({ before: scores, after: scores, slack: fc.nat(9) });
  fc.assert(
    fc.property(fc.array(task, { minLength: 1, maxLength: 3 }), (tasks) => {
      const strata = tasks.map((one) => ({ ...one, leastBefore: Math.max(0, sum(one.before) - one.slack) }));
      let totals = [0];
      for (const { before, after, leastBefore } of strata) {
        const pool = [...before, ...after];
        const own = subsetTotals(pool, after.length).filter((total) => sum(pool) - total >= leastBefore);
        totals = totals.flatMap((total) => own.map((more) => total + more));
      }
      const observed = sum(strata.flatMap(({ after }) => after));
      expect(pFall(strata)).toBeCloseTo(
        totals.filter((total) => total <= observed).length / totals.length,
        9,
      );
    }),
    { seed: 1 },
  );
});

it('is the paired test with one trial, and judges one task with many', () => {
  const pairs = [[3, 0], [2, 1], [0, 1], [4, 4], [5, 1]]; // prettier-ignore
  expect(pFall(pairs.map(([before, after]) => ({ before: [before], after: [after] })))).toBeCloseTo(
    pLower(pairs.map(([before, after]) => after - before)),
  );
  expect(pFall([{ before: ones(5, 5), after: ones(0, 5) }])).toBeCloseTo(1 / 252);
  expect(pFall([])).toBe(1);
});

it("gives Fisher's exact p for runs too large to count", () => {
  // The hypergeometric sum up to 4,900, for 10,000 draws from 20,000 with 9,900 passes.
  expect(pFall([{ before: ones(5000, 10_000), after: ones(4900, 10_000) }])).toBeCloseTo(0.0807, 3);
});
