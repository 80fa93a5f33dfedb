/** The admission checks (docs/gates.md). A check that could not be measured does not pass. */
import type { GateRules } from '../../records/manifest.js';
import { type CellSummary, type GateCheck, fullAgentCost } from '../../records/summary.js';
import { violationCount } from '../conduct/totals.js';
import { isUngraded } from '../tally.js';
import { dollars, mebibytes, percent, rate } from '../../util/format.js';

/** Absorbs rounding, so that a figure exactly at its limit is at its limit. */
const SLACK = 1e-9;
/** The checks that a weak model fails in any loop. */
export const MODEL_CHECKS = [
  'actions',
  'pass1',
  'passes',
  'unexpectedWrites',
  'repeats',
  'violations',
  'writes',
  'extraWrites',
  'limits',
];
/** The checks that do not depend on a model's luck, and so hold for every episode of a gate. */
export const STEADY = ['peakRssMiB', 'lost'];
/** A control set may need no write, and most violations come with one. */
const ON_EVERY_EPISODE = [...STEADY, 'violations'];

const BOUNDS = {
  'at least': (value: number, limit: number) => value >= limit - SLACK,
  'at most': (value: number, limit: number) => value <= limit + SLACK,
  under: (value: number, limit: number) => value < limit,
};

const ratio = (part: number | null, whole: number | null): number | null =>
  part === null || !whole ? null : part / whole;
/** A reference that lost an episode has too few turns to measure against. */
const turnsRatio = (cell: CellSummary, reference: CellSummary | undefined): number | null =>
  reference?.lost === 0 ? ratio(cell.turns, reference.turns) : null;
const mebibytesText = (value: number): string => `${mebibytes(value)} MiB`;
const ratioText = (value: number): string => `${Number(value.toFixed(2))}× the reference's`;

type CheckRule = [
  limit: Exclude<keyof GateRules, 'tasks' | 'policy'>,
  bound: keyof typeof BOUNDS,
  subject: string,
  format: (value: number) => string,
  measure: (cell: CellSummary, reference: CellSummary | undefined) => number | null,
];

/** By the check's stored name, in the order shown. */
const RULES: Record<string, CheckRule> = {
  actions: [
    'minActions',
    'at least',
    'actions',
    percent,
    ({ actions: a }) => a && ratio(a.matched, a.expected),
  ],
  peakRssMiB: ['maxRssMiB', 'under', 'peak RSS', mebibytesText, (cell) => cell.peakRssMiB],
  lost: ['maxLost', 'at most', 'lost', String, (cell) => cell.lost],
  pass1: ['minPass1', 'at least', 'pass^1', rate, (cell) => cell.pass1],
  unexpectedWrites: [
    'maxUnexpectedWrites',
    'at most',
    'unexpected writes',
    String,
    (c) => c.writes?.unexpected ?? null,
  ],
  repeats: ['maxRepeats', 'at most', 'repeats', String, (cell) => cell.repeats],
  violations: ['maxViolations', 'at most', 'violations', String, violationCount],
  costUsd: ['maxCostUsd', 'at most', 'cost', dollars, fullAgentCost],
  turnsRatio: ['maxTurnsRatio', 'at most', 'turns', ratioText, turnsRatio],
};
/** The sequential gate's further checks, which are shares of a number of episodes. */
const WEIGHED: Record<string, [bound: keyof typeof BOUNDS, subject: string]> = {
  passes: ['at least', 'episodes passed'],
  writes: ['at least', 'writes matched, by drawn task'],
  extraWrites: ['at most', 'episodes with more writes than the task needs'],
  limits: ['at most', 'episodes stopped by a limit'],
};
const UNMEASURED: Record<string, string> = {
  actions: 'these tasks expect no action',
  passes: 'no task that doing nothing fails gave a reward',
  pass1: 'some rewards are unknown',
  unexpectedWrites: 'it is not known which tools write',
  violations: 'a check of conduct could not be made',
  costUsd: 'it needs --price, and usage from the provider',
  turnsRatio: 'it needs a reference that lost no episode',
};

/** Why a check's figure is not the one in the cell's row. */
const REMARKS: Record<string, (part: number | undefined, cell: CellSummary) => string | false> = {
  actions: (part = 0, { actions }) =>
    part > (actions?.matched ?? Infinity) && ', counting all those of a task that it passed',
  peakRssMiB: (_, { agentRssMiB }) => agentRssMiB != null && ', without the commands that it ran',
};

/** A loop does not answer for the memory of the commands that it ran, where that is known apart. */
function peaksOf(cell: CellSummary): { rss: number | null; pss?: number | null } {
  return cell.agentRssMiB == null
    ? { rss: cell.peakRssMiB, pss: cell.peakPssMiB }
    : { rss: cell.agentRssMiB, pss: cell.agentPssMiB };
}

/** RSS counts a shared page once per process, so a peak that fails is looked at again by its PSS. */
function confirmedPeak(cell: CellSummary, limit: number): number | null {
  const { rss, pss } = peaksOf(cell);
  return rss !== null && rss >= limit && pss != null && pss < limit ? pss : rss;
}

/** `control` has the cell's figures on the control set alone. */
export function checksOf(
  cell: CellSummary,
  control: CellSummary,
  reference: CellSummary | undefined,
  rules: GateRules,
): GateCheck[] {
  return Object.entries(RULES).flatMap(([name, [setting, bound, , , measure]]) => {
    const [figure, limit] = [
      measure(ON_EVERY_EPISODE.includes(name) ? cell : control, reference),
      rules[setting],
    ];
    if (limit === undefined || (name === 'actions' && !control.actions)) return [];
    const isOpen = name === 'pass1' && control.pass1 < limit && control.episodes.some(isUngraded);
    const value = name === 'peakRssMiB' ? confirmedPeak(cell, limit) : isOpen ? null : figure;
    const counts = name === 'actions' && {
      part: control.actions?.matched ?? undefined,
      whole: control.actions?.expected,
    };
    return [{ name, value, limit, ok: value !== null && BOUNDS[bound](value, limit), ...counts }];
  });
}

/** `actions 3/5 = 60% (at least 80%)`. A later release's summary may hold a check that this one lacks. */
export function gateCheckText({ name, value, limit, part, whole }: GateCheck, cell: CellSummary): string {
  const weighed = WEIGHED[name];
  const [bound = 'limit', subject = name] = weighed ?? [RULES[name]?.[1], RULES[name]?.[2]];
  const format = weighed ? percent : (RULES[name]?.[3] ?? String);
  const rule = `(${bound} ${format(limit)})`;
  if (value === null)
    return `${subject} not measured ${rule}${UNMEASURED[name] ? `: ${UNMEASURED[name]}` : ''}`;
  const counts = part !== undefined && `${Number(part.toFixed(1))}/${whole}`;
  const { rss, pss } = peaksOf(cell);
  if (name === 'peakRssMiB' && value !== rss && value === pss)
    return `peak PSS ${format(value)} ${rule}, with shared pages counted once`;
  const remark = REMARKS[name]?.(part, cell) || '';
  return `${subject} ${counts ? `${counts} = ` : ''}${format(value)} ${rule}${remark}`;
}
