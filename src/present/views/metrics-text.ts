/** A pair's verdicts on the figures other than pass^1, in words. */
import { type Comparison, METRICS, type Metric, type MetricComparison } from '../../records/summary.js';
import { dollars, pValue } from '../../util/format.js';
import type { Detail } from '../document.js';

/** Three digits, and every whole one. */
const plain = (value: number): string =>
  String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

const UNITS: Partial<Record<Metric, (value: number) => string>> = {
  cost: dollars,
  memory: (value) => `${plain(value)} MiB`,
};

export function metricsWith({ metrics }: Comparison, verdict: MetricComparison['verdict']): Metric[] {
  return METRICS.filter((metric) => metrics?.[metric].verdict === verdict);
}

function decidedText(metric: Metric, { a, b, interval, p, verdict }: MetricComparison): string {
  const amount = UNITS[metric] ?? plain;
  const signed = (value: number): string => `${value < 0 ? '-' : '+'}${amount(Math.abs(value))}`;
  const bounds = interval ? ` (${interval.map(signed).join(' to ')})` : '';
  return `${verdict} on ${metric}: ${amount(a!)} against ${amount(b!)} an episode${bounds}, ${pValue(p!)}`;
}

/** A line for each figure that is decided, and one for the rest. */
export function metricDetails(comparison: Comparison): Detail[] {
  const { metrics } = comparison;
  if (!metrics) return [];
  const decided = [...metricsWith(comparison, 'better'), ...metricsWith(comparison, 'worse')];
  const rest = [
    ['undecided on', metricsWith(comparison, 'undecided')],
    ['no figure for', metricsWith(comparison, null)],
  ] as const;
  const others = rest.flatMap(([words, names]) => (names.length > 0 ? `${words} ${names.join(', ')}` : []));
  return [...decided.map((metric) => decidedText(metric, metrics[metric])), others.join('; ')]
    .filter((text) => text !== '')
    .map((text) => ({ text }));
}
