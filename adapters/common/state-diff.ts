/** Where two states differ. */
import type { Grade } from '../../src/records/episode.js';
import { canonical, isObject, own, sameJson } from '../../src/util/json.js';
import { clip } from '../../src/util/text.js';

/** A side that lacks the place is `undefined`. A number in the path is a position in a list. */
export interface Difference {
  path: (string | number)[];
  expected: unknown;
  actual: unknown;
}

const MAX_DIFFERENCES = 20;
const MAX_VALUE_LENGTH = 1000;

function sameButForOrder({ expected: a, actual: b }: Omit<Difference, 'path'>): boolean {
  const sorted = (list: unknown[]): string[] => list.map(canonical).sort();
  return Array.isArray(a) && Array.isArray(b) && a.length === b.length && sameJson(sorted(a), sorted(b));
}

/** Lists of another length or order are reported whole. */
export function* differences(
  expected: unknown,
  actual: unknown,
  path: Difference['path'] = [],
): Generator<Difference> {
  if (expected === actual) return;
  if (isObject(expected) && isObject(actual)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
      yield* differences(own(expected, key), own(actual, key), [...path, key]);
    }
  } else if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length) {
    const inside = expected.flatMap((item, index) => [...differences(item, actual[index], [...path, index])]);
    yield* inside.length > 0 && sameButForOrder({ expected, actual }) ? [{ path, expected, actual }] : inside;
  } else {
    yield { path, expected, actual };
  }
}

function bounded(value: unknown = null): unknown {
  const text = JSON.stringify(value);
  return text.length > MAX_VALUE_LENGTH ? clip(text, MAX_VALUE_LENGTH) : value;
}

export const pathText = (path: Difference['path']): string => path.join('.') || '(top)';

/** The differences as a grade stores them. */
export function storedDiff(found: readonly Difference[]): Pick<Grade, 'stateDiff' | 'orderOnly'> {
  return {
    stateDiff: found.slice(0, MAX_DIFFERENCES).map(({ path, expected, actual }) => ({
      path: pathText(path),
      expected: bounded(expected),
      actual: bounded(actual),
    })),
    orderOnly: found.length > 0 && found.every(sameButForOrder),
  };
}
