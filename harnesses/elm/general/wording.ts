/** A write in words for the customer: what it covers, what that comes to, and what came of it. */
import { sum } from '../text/words.js';
import type { Filled } from './slot.js';
import { thingsWithin } from './candidates.js';
import type { GeneralWrite } from './context.js';
import { briefOf, capitalised, partsOf, sumsOf, sumsText } from './describe.js';
import type { Data } from './json.js';
import type { Thing } from './records.js';
import type { Tool } from './schema.js';

type Sums = Record<string, number>;

const dataOf = (filled: Filled | undefined): Data[] =>
  filled?.elements?.flatMap(({ thing }) => (thing?.data ? [thing.data] : [])) ?? [];

/** `a` plus `sign` times `b`, for the numbers that both have. */
const combined = (a: Sums, b: Sums, sign: 1 | -1): Sums =>
  Object.fromEntries(
    Object.keys(a).flatMap((key) => (key in b ? [[key, sum([a[key]!, sign * b[key]!])]] : [])),
  );

function lineOf(filled: Filled): string[] {
  const { field, elements, replaces, text } = filled;
  if (replaces) return elements!.map((each, at) => `${replaces.elements![at]!.text} becomes ${each.text}`);
  const label = (field.isId && field.kind) || field.title;
  return elements && elements.length > 0
    ? elements.map((each) => `${label}: ${each.text}`)
    : [`${label}: ${text}`];
}

/** `filled` may be only a part of the call. */
export function wordWrite(
  tool: Tool,
  subject: Thing | undefined,
  filled: readonly Filled[],
): Pick<GeneralWrite, 'action' | 'parts' | 'figures' | 'sums' | 'differences'> {
  const pair = filled.find(({ replaces }) => replaces);
  const covered = pair?.replaces ?? filled.find((each) => dataOf(each).length > 0);
  const whole = sumsOf(thingsWithin(subject, covered?.field.kind).map(({ data }) => data!));
  const differences = combined(sumsOf(dataOf(pair)), sumsOf(dataOf(covered)), -1);
  const ofCovered = pair ? {} : sumsOf(dataOf(covered));
  const rest = Object.entries(combined(whole, ofCovered, -1)).filter(([, value]) => value !== 0);
  const figures = [
    ...sumsText(ofCovered, 'of these in all'),
    ...sumsText(Object.fromEntries(rest), 'of the rest'),
    ...sumsText(differences, 'difference (new less old)'),
    ...sumsText(combined(whole, differences, 1), 'in all after this'),
  ];
  const parts = [
    ...(subject ? [`${subject.kind}: ${briefOf(subject)}`] : []),
    ...filled.filter((each) => each !== pair?.replaces).flatMap(lineOf),
  ];
  const lines = [...parts, ...(pair?.kept ?? []).map(({ text }) => `${text} stays as it is`), ...figures];
  // A write that takes no values of its own acts on its subject as a whole.
  const isWhole = subject && tool.fields.every((field) => field === tool.subject || field.choices);
  return {
    action: lines.length > 0 ? [`${tool.action}:`, ...lines].join('\n   - ') : tool.action,
    parts,
    figures,
    sums: isWhole ? sumsOf(partsOf(subject)?.members ?? []) : ofCovered,
    differences,
  };
}

/** What several writes come to. Empty unless a figure has more than one part. */
export function totalOf(writes: readonly GeneralWrite[]): string {
  const added = (parts: Sums[]): Sums => {
    const given = parts.filter((part) => Object.keys(part).length > 0);
    return given.length > 1 ? sumsOf(given) : {};
  };
  const figures = [
    ...sumsText(added(writes.map(({ sums }) => sums)), 'of all that these cover'),
    ...sumsText(added(writes.map(({ differences }) => differences)), 'difference over all of these'),
  ];
  return figures.length > 0 ? `${capitalised(figures.join('; '))}.` : '';
}
