/** The verdicts on a pair's figures other than pass^1 (docs/results.md). */
import { METRICS, type Metric, type MetricComparison } from '../records/summary.js';
import { groupBy } from '../util/group.js';
import type { Digest } from './digest.js';
import { mean } from './stats/basics.js';
import type { MeanTest } from './stats/metrics.js';
import { ALPHA } from './stats/paired.js';

type EpisodeFigures = Pick<Digest, 'figures'> & { summary: { task: string } };

const MORE_IS_BETTER: readonly Metric[] = ['actions', 'writes'];
/** The shell that starts a command is in its tree, and a built-in loop has none: a few MiB may be only that. */
const NEGLIGIBLE: Partial<Record<Metric, number>> = { memory: 4 };
const UNMEASURED = { a: null, b: null, difference: null, interval: null, p: null, verdict: null };

/** Each task's mean over its trials; `null` when any episode lacks the figure. */
function meansByTask(digests: readonly EpisodeFigures[], metric: Metric): Map<string, number> | null {
  if (digests.some(({ figures }) => figures[metric] === null)) return null;
  const tasks = [...groupBy(digests, ({ summary }) => summary.task)];
  return new Map(tasks.map(([task, trials]) => [task, mean(trials.map(({ figures }) => figures[metric]!))]));
}

function pairUp(a: readonly EpisodeFigures[], b: readonly EpisodeFigures[], metric: Metric) {
  const [ours, theirs] = [meansByTask(a, metric), meansByTask(b, metric)];
  if (!ours || !theirs) return null;
  // Sums of the same amounts in another order differ in their last digits.
  const minus = (x: number, y: number): number => (Math.abs(x - y) <= 1e-9 * Math.abs(x) ? 0 : x - y);
  const differences = [...ours].map(([task, value]) => minus(value, theirs.get(task)!));
  return { a: mean([...ours.values()]), b: mean([...theirs.values()]), differences };
}

/**
 * `a` and `b` are complete, and have the same tasks. The 5% is shared equally (Bonferroni) among the metrics
 * on which some task differs, since no other could get a verdict.
 */
export function compareMetrics(
  a: readonly EpisodeFigures[],
  b: readonly EpisodeFigures[],
  test: MeanTest,
): Record<Metric, MetricComparison> {
  const paired = METRICS.map((metric) => pairUp(a, b, metric));
  const differs = paired.map((pair) => pair?.differences.some((difference) => difference !== 0) ?? false);
  const tests = differs.filter(Boolean).length;
  const results = METRICS.map((metric, index): [Metric, MetricComparison] => {
    const pair = paired[index];
    if (!pair) return [metric, UNMEASURED];
    const { differences, ...means } = pair;
    if (!differs[index])
      return [metric, { ...means, difference: 0, interval: [0, 0], p: 1, verdict: 'undecided' }];
    const difference = mean(differences);
    const p = Math.min(1, test.p(differences) * tests);
    const bounds = test.interval(differences, ALPHA / tests);
    const interval: MetricComparison['interval'] = bounds && [
      Math.min(bounds[0], difference),
      Math.max(bounds[1], difference),
    ];
    const isGain = difference > 0 === MORE_IS_BETTER.includes(metric);
    const isOpen = p > ALPHA || Math.abs(difference) < (NEGLIGIBLE[metric] ?? 0);
    const verdict = isOpen ? 'undecided' : isGain ? 'better' : 'worse';
    return [metric, { ...means, difference, interval, p, verdict }];
  });
  return Object.fromEntries(results) as Record<Metric, MetricComparison>;
}
