import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../../util/random.js';
import { mean, sum, t95 } from './basics.js';
import { comparePaired } from './paired.js';
import { pLower, pTwoSided } from './permutation.js';
import { passInterval, passK, wilson } from './rates.js';

const SEEDED = { seed: 1, numRuns: 200 };
const times = (count: number, value: number) => Array.from({ length: count }, () => value);
const once = (...counts: number[][]) => ({ counts: counts.flat(), trials: 1 });
const choose = (n: number, k: number): number => (k > n ? 0 : k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

describe('rates', () => {
  it("gives Wilson's interval for 17 of 50", () => {
    const [low, high] = passInterval(once(times(17, 1), times(33, 0)))!;
    expect([low.toFixed(4), high.toFixed(4)]).toEqual(['0.2244', '0.4785']);
  });

  it('never claims certainty from a perfect score or a single task', () => {
    expect(passInterval({ counts: [4, 4, 4], trials: 4 })).toEqual(wilson(1, 3));
    expect(passInterval({ counts: [2], trials: 4 })).toEqual(wilson(0.5, 1));
    expect(wilson(1, 3)[0]).toBeCloseTo(0.4385, 4);
    expect(passInterval({ counts: [], trials: 1 })).toBeNull();
  });

  it('learns nothing from trials that only repeat each other, and something from those that vary', () => {
    expect(passInterval({ counts: [...times(10, 4), ...times(10, 0)], trials: 4 })).toEqual(wilson(0.5, 20));
    const [low] = passInterval({ counts: [...times(10, 3), ...times(10, 1)], trials: 4 })!;
    expect(low).toBeGreaterThan(wilson(0.5, 20)[0]);
    expect(low).toBeLessThan(wilson(0.5, 80)[0]);
  });

  it('computes pass^k as its definition does', () => {
    const property = fc.property(fc.array(fc.nat(6), { minLength: 1 }), (counts) =>
      passK({ counts, trials: 6 }).forEach((value, index) =>
        expect(value).toBeCloseTo(mean(counts.map((c) => choose(c, index + 1) / choose(6, index + 1))), 12),
      ),
    );
    fc.assert(property, SEEDED);
  });

  it("matches the table of Student's t", () => {
    for (const [degrees, quantile] of [
      [2, 4.303],
      [5, 2.571],
      [29, 2.045],
      [120, 1.98],
    ]) {
      expect(t95(degrees)).toBeCloseTo(quantile, 3);
    }
  });
});

describe('the permutation test', () => {
  it('gives 0.109375 for 8 wins against 2 losses, whatever the ties', () => {
    expect(pTwoSided([...times(8, 1), ...times(2, -1), ...times(40, 0)])).toBe(0.109375);
    expect(pTwoSided(times(5, 0))).toBe(1);
  });

  it('equals the count over every assignment of signs', () => {
    const property = fc.property(fc.array(fc.integer({ min: -6, max: 6 }), { maxLength: 9 }), (values) => {
      const totals = values.reduce(
        (all, value) => all.flatMap((total) => [total + value, total - value]),
        [0],
      );
      const share = (test: (total: number) => boolean) => totals.filter(test).length / totals.length;
      expect(pLower(values)).toBeCloseTo(
        share((total) => total <= sum(values)),
        12,
      );
      expect(pTwoSided(values)).toBeCloseTo(
        share((total) => Math.abs(total) >= Math.abs(sum(values))),
        12,
      );
    });
    fc.assert(property, SEEDED);
  });

  it('draws signs, the same each time, when the exact sum is too much work', () => {
    const huge = [...times(8, 10_000_001), ...times(2, -10_000_000)];
    expect(pTwoSided(huge)).toBe(pTwoSided(huge));
    expect(pTwoSided(huge)).toBeCloseTo((2 * 12) / 1024, 2);
  });
});

describe('a paired comparison', () => {
  it('needs six differing tasks for a verdict', () => {
    const wins = (count: number, tasks: number) =>
      comparePaired(once(times(tasks, 1)), once(times(count, 0), times(tasks - count, 1)));
    expect(wins(3, 3)).toMatchObject({ verdict: 'undecided', difference: 1, detectable: null });
    expect(wins(5, 50)).toMatchObject({ verdict: 'undecided', p: 0.0625 });
    expect(wins(6, 50)).toMatchObject({ verdict: 'better', p: 0.03125, difference: 0.12 });
    expect(wins(0, 50).detectable).toBe(0.12);
  });

  it('is symmetric, and its interval holds the difference, even with unequal trials', () => {
    const property = fc.property(fc.array(fc.tuple(fc.nat(4), fc.nat(3)), { minLength: 1 }), (pairs) => {
      const a = { counts: pairs.map(([count]) => count), trials: 4 };
      const b = { counts: pairs.map(([, count]) => count), trials: 3 };
      const [forward, back] = [comparePaired(a, b), comparePaired(b, a)];
      expect(forward.difference).toBeCloseTo(mean(a.counts) / 4 - mean(b.counts) / 3, 12);
      expect(forward.p).toBeCloseTo(back.p, 12);
      expect(forward.interval[0]).toBeCloseTo(-back.interval[1], 12);
      expect(forward.interval[0]).toBeLessThanOrEqual(forward.difference);
      expect(forward.interval[0]).toBeLessThan(forward.interval[1]);
    });
    fc.assert(property, SEEDED);
  });

  it('finds a difference of the detectable size about four times in five', () => {
    const random = seeded('power');
    const sample = (rate: number) => once(times(100, 0).map(() => Number(random.next() < rate)));
    const size = mean(times(50, 0).map(() => comparePaired(sample(0.5), sample(0.5)).detectable!));
    const found = times(500, 0).map(() => comparePaired(sample(0.5 + size / 2), sample(0.5 - size / 2)));
    expect(mean(found.map(({ verdict }) => Number(verdict === 'better')))).toBeCloseTo(0.8, 1);
  });
});
