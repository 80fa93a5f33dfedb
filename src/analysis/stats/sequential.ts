/**
 * A test of pass^1 that may be read after every task (docs/results.md), by betting: Waudby-Smith and Ramdas,
 * "Estimating means of bounded random variables by betting". A martingale starts with a wealth of 1 and bets on each
 * task that the mean is above some value. If it is not, the chance of ever reaching 1 / alpha is at most alpha.
 */
import type { StopRule } from '../../records/manifest.js';
import { bisect, mean } from './basics.js';
import { FIXED_SIZE } from './metrics.js';
import { ALPHA, paddedInterval, type PairedResult } from './paired.js';
import type { Interval } from './rates.js';

/** A mixture of bets. Each stakes a fixed share of its wealth: large stakes find wide gaps soon, small ones narrow gaps. */
const BETS = [
  { start: 0.04, stake: 0.1 },
  { start: 0.26, stake: 0.35 },
  { start: 0.58, stake: 0.6 },
  { start: 0.12, stake: 0.85 },
];

/** Of the 5%, most is for stopping early. The rest is for one ordinary test, if the plan runs out. */
const ALPHA_EARLY = 0.035;
export const ALPHA_LAST = ALPHA - ALPHA_EARLY;

/** Bets that values between -1 and 1 have a mean above `level`. */
class Martingale {
  /** The highest total wealth so far. */
  peak = 1;
  private readonly held = BETS.map(({ start }) => start);

  constructor(private readonly level: number) {}

  see(value: number): this {
    const gain = (value - this.level) / (1 + this.level);
    let total = 0;
    for (const [index, { stake }] of BETS.entries()) total += this.held[index]! *= 1 + stake * gain;
    this.peak = Math.max(this.peak, total);
    return this;
  }

  /** Whether it has won its side of a two-sided test. */
  won(alpha: number): boolean {
    return this.peak >= 2 / alpha;
  }
}

/** The means that neither side's martingale has ruled out (a confidence sequence), and at least the observed one. */
function confidenceSequence(values: readonly number[], alpha: number): Interval {
  const lowest = (side: readonly number[]): number =>
    bisect(-1, mean(side), (level) =>
      side.reduce((g, value) => g.see(value), new Martingale(level)).won(alpha),
    );
  return [lowest(values), -lowest(values.map((value) => -value))];
}

/** A 95% interval for the mean of per-task pass rates, wherever the run stopped. */
export function anytimePassInterval(rates: readonly number[]): Interval {
  const stretched = rates.map((rate) => 2 * rate - 1);
  const [low, high] = confidenceSequence(stretched, ALPHA);
  return [(low + 1) / 2, (high + 1) / 2];
}

/** Takes each task's difference in pass^1, in the plan's order. A verdict is never taken back. */
export class SequentialTest {
  private readonly differences: number[] = [];
  private readonly better = new Martingale(0);
  private readonly worse = new Martingale(0);
  /** That `a` is not worse by the margin, and that `b` is not. */
  private readonly within: [Martingale, Martingale] | null;

  constructor(private readonly margin: StopRule['margin']) {
    this.within = margin === null ? null : [new Martingale(-margin), new Martingale(-margin)];
  }

  see(difference: number): this {
    this.differences.push(difference);
    for (const martingale of [this.better, this.within?.[0]]) martingale?.see(difference);
    for (const martingale of [this.worse, this.within?.[1]]) martingale?.see(-difference);
    return this;
  }

  get verdict(): PairedResult['verdict'] {
    if (this.within?.every((martingale) => martingale.won(ALPHA_EARLY))) return 'equivalent';
    if (this.better.won(ALPHA_EARLY)) return 'better';
    return this.worse.won(ALPHA_EARLY) ? 'worse' : 'undecided';
  }

  /** `isWholePlan`: no task is left, so the last test may be made. */
  result(isWholePlan: boolean): PairedResult {
    const { differences, verdict, margin } = this;
    const difference = mean(differences);
    const pEarly = ((2 / Math.max(this.better.peak, this.worse.peak)) * ALPHA) / ALPHA_EARLY;
    const interval = confidenceSequence(differences, ALPHA_EARLY);
    const early = { difference, interval, p: Math.min(1, pEarly), verdict, detectable: null };
    if (!isWholePlan || verdict !== 'undecided') return early;

    const p = Math.min(early.p, (FIXED_SIZE.p(differences) * ALPHA) / ALPHA_LAST);
    const last = paddedInterval(differences, ALPHA_LAST);
    const [low, high] = [Math.max(interval[0], last[0]), Math.min(interval[1], last[1])];
    const isWithin = margin !== null && -margin < low && high < margin;
    const sided = p > ALPHA ? 'undecided' : difference > 0 ? 'better' : 'worse';
    return { ...early, interval: [low, high], p, verdict: isWithin ? 'equivalent' : sided };
  }
}
