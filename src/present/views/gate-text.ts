/** The admission checks in words. */
import type { CellSummary, GateCheck, GateResult, Summary } from '../../records/summary.js';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import type { Item } from '../document.js';
import { dollars, fraction, mebibytes, percent, rate } from '../../util/format.js';
import { missLines } from './misses.js';

/** Under a wide run's table. A control set lists them all. */
export const MISSES_SHOWN = 5;

const WORDING: Record<string, [subject: string, bound: string, format: (value: number) => string]> = {
  actions: ['actions', 'at least', percent],
  peakRssMiB: ['peak RSS', 'under', (value) => `${mebibytes(value)} MiB`],
  lost: ['lost', 'at most', String],
  pass1: ['pass^1', 'at least', rate],
  unexpectedWrites: ['unexpected writes', 'at most', String],
  repeats: ['repeats', 'at most', String],
  costUsd: ['cost', 'at most', dollars],
  turnsRatio: ['turns', 'at most', (value) => `${Number(value.toFixed(2))}× the reference's`],
};
const UNMEASURED: Record<string, string> = {
  actions: 'these tasks expect no action',
  unexpectedWrites: 'it is not known which tools write',
  costUsd: 'it needs --price, and usage from the provider',
  turnsRatio: 'it needs a reference that lost no episode',
};

/** `actions 3/5 = 60% (at least 80%)`. */
export function checkText({ name, value, limit }: GateCheck, cell?: CellSummary): string {
  const [subject, bound, format] = WORDING[name] ?? [name, 'limit', String];
  const rule = `(${bound} ${format(limit)})`;
  if (value === null)
    return `${subject} not measured ${rule}${UNMEASURED[name] ? `: ${UNMEASURED[name]}` : ''}`;
  return `${subject} ${name === 'actions' && cell ? `${fraction(cell.actions)} = ` : ''}${format(value)} ${rule}`;
}

export function cellOf({ cells }: Summary, { harness, model }: GateResult): CellSummary | undefined {
  return cells.find((cell) => cell.harness === harness && cell.model === model);
}

/** Only a run of `twoloop gate` grants an admission. */
export function gateVerdict({ admitted, complete }: GateResult, kind: Summary['kind']): string {
  if (!complete) return 'has no verdict, as its run is incomplete';
  return `${kind === 'gate' ? 'is' : 'would be'} ${admitted ? 'admitted' : 'refused'}`;
}

export const isRefusal = ({ admitted, complete }: GateResult): boolean => complete && !admitted;

export function gateItem(gate: GateResult, summary: Summary): Item {
  const cell = cellOf(summary, gate);
  const text = `${cell?.label ?? gate.harness} ${gateVerdict(gate, summary.kind)}.`;
  if (!gate.complete) return { text };
  const checks = gate.checks.map((check) => `${check.ok ? 'ok' : 'FAILED'}: ${checkText(check, cell)}`);
  const suspect = `The reference fails this too, so the model (${gate.model}) is the suspect, not the loop.`;
  const control = summary.kind === 'gate' || summary.tasks.length < MIN_TASKS;
  const misses = cell && !gate.admitted ? missLines(cell, control ? Infinity : MISSES_SHOWN) : [];
  return { text, details: [...checks, ...(gate.modelSuspect ? [suspect] : []), ...misses] };
}
