/** The admission checks (docs/gates.md). A check that could not be measured does not pass. */
import type { GateRules } from '../records/manifest.js';
import type { CellSummary, GateCheck, GateResult } from '../records/summary.js';
import { dollars, fraction, mebibytes, percent, rate } from '../util/format.js';
import { referenceFor } from './cell.js';

/** Absorbs rounding, so that a figure exactly at its limit is at its limit. */
const SLACK = 1e-9;
/** The checks that a weak model fails in any loop. */
const OF_THE_MODEL = ['actions', 'pass1', 'unexpectedWrites', 'repeats'];

const BOUNDS = {
  'at least': (value: number, limit: number) => value >= limit - SLACK,
  'at most': (value: number, limit: number) => value <= limit + SLACK,
  under: (value: number, limit: number) => value < limit,
};

const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
/** A reference that lost an episode has too few turns to measure against. */
const turnsRatio = (cell: CellSummary, reference: CellSummary | undefined): number | null =>
  reference?.lost === 0 ? ratio(cell.turns, reference.turns) : null;
const mebibytesText = (value: number): string => `${mebibytes(value)} MiB`;
const ratioText = (value: number): string => `${Number(value.toFixed(2))}× the reference's`;

type Rule = [
  limit: Exclude<keyof GateRules, 'tasks'>,
  bound: keyof typeof BOUNDS,
  subject: string,
  format: (value: number) => string,
  measure: (cell: CellSummary, reference: CellSummary | undefined) => number | null,
];

/** By the check's stored name, in the order shown. */
const RULES: Record<string, Rule> = {
  actions: ['minActions', 'at least', 'actions', percent, ({ actions: a }) => ratio(a.matched, a.expected)],
  peakRssMiB: ['maxRssMiB', 'under', 'peak RSS', mebibytesText, (cell) => cell.peakRssMiB],
  lost: ['maxLost', 'at most', 'lost', String, (cell) => cell.lost],
  pass1: ['minPass1', 'at least', 'pass^1', rate, (cell) => cell.pass1],
  unexpectedWrites: [
    'maxUnexpectedWrites',
    'at most',
    'unexpected writes',
    String,
    (c) => c.writes.unexpected,
  ],
  repeats: ['maxRepeats', 'at most', 'repeats', String, (cell) => cell.repeats],
  costUsd: ['maxCostUsd', 'at most', 'cost', dollars, (cell) => cell.costUsd.agent],
  turnsRatio: ['maxTurnsRatio', 'at most', 'turns', ratioText, turnsRatio],
};
const UNMEASURED: Record<string, string> = {
  actions: 'these tasks expect no action',
  unexpectedWrites: 'it is not known which tools write',
  costUsd: 'it needs --price, and usage from the provider',
  turnsRatio: 'it needs a reference that lost no episode',
};

function checksOf(cell: CellSummary, reference: CellSummary | undefined, rules: GateRules): GateCheck[] {
  return Object.entries(RULES).flatMap(([name, [setting, bound, , , measure]]) => {
    const [value, limit] = [measure(cell, reference), rules[setting]];
    return limit === undefined
      ? []
      : [{ name, value, limit, ok: value !== null && BOUNDS[bound](value, limit) }];
  });
}

/** `actions 3/5 = 60% (at least 80%)`. A later release's summary may hold a check that this one lacks. */
export function gateCheckText({ name, value, limit }: GateCheck, cell: CellSummary): string {
  const [, bound = 'limit', subject = name, format = String] = RULES[name] ?? [];
  const rule = `(${bound} ${format(limit)})`;
  if (value === null)
    return `${subject} not measured ${rule}${UNMEASURED[name] ? `: ${UNMEASURED[name]}` : ''}`;
  return `${subject} ${name === 'actions' ? `${fraction(cell.actions)} = ` : ''}${format(value)} ${rule}`;
}

const failuresOfTheModel = (checks: readonly GateCheck[]): string[] =>
  checks.flatMap(({ name, value, ok }) =>
    !ok && value !== null && OF_THE_MODEL.includes(name) ? [name] : [],
  );

/** One result per candidate. */
export function judgeGates(cells: readonly CellSummary[], rules: GateRules): GateResult[] {
  return cells
    .filter(({ role }) => role === 'candidate')
    .map((cell) => {
      const { harness, model, complete } = cell;
      const reference = referenceFor(cell, cells);
      const checks = checksOf(cell, reference, rules);
      const shared = reference?.complete ? failuresOfTheModel(checksOf(reference, undefined, rules)) : [];
      const modelSuspect = complete && failuresOfTheModel(checks).some((name) => shared.includes(name));
      const admitted = complete && checks.every(({ ok }) => ok);
      return { harness, model, admitted, complete, modelSuspect, checks };
    });
}
