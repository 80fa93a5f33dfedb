/** Where two end states of one database differ. Only records that either side changed are looked at. */
import { canonical, isObject, sameJson } from '../../src/util/json.js';
import { clip } from '../../src/util/text.js';
import type { Grade } from '../../src/records/episode.js';
import { own } from './database.js';
import { TABLES, type State } from './state.js';

type Difference = NonNullable<Grade['stateDiff']>[number];

const MAX_DIFFERENCES = 20;
const MAX_VALUE_LENGTH = 1000;

function sameButForOrder(a: unknown, b: unknown): boolean {
  const sorted = (list: unknown[]): string[] => list.map(canonical).sort();
  return Array.isArray(a) && Array.isArray(b) && a.length === b.length && sameJson(sorted(a), sorted(b));
}

/** Lists of another length or order are reported whole. An absent field equals a null one. */
function* differences(path: string, expected: unknown, actual: unknown): Generator<Difference> {
  if (expected === actual || (expected == null && actual == null)) return;
  if (isObject(expected) && isObject(actual)) {
    for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
      yield* differences(`${path}.${key}`, own(expected, key), own(actual, key));
    }
  } else if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length) {
    const inside = expected.flatMap((item, index) => [
      ...differences(`${path}.${index}`, item, actual[index]),
    ]);
    yield* inside.length > 0 && sameButForOrder(expected, actual) ? [{ path, expected, actual }] : inside;
  } else {
    yield { path, expected: expected ?? null, actual: actual ?? null };
  }
}

function bounded(value: unknown): unknown {
  const text = JSON.stringify(value);
  return text.length > MAX_VALUE_LENGTH ? clip(text, MAX_VALUE_LENGTH) : value;
}

export function compareStates(
  expected: State,
  actual: State,
): { count: number; stateDiff: Difference[]; orderOnly: boolean } {
  const found = TABLES.flatMap((table) => {
    const ids = new Set([...expected[table].changed.keys(), ...actual[table].changed.keys()]);
    return [...ids].flatMap((id) => [
      ...differences(`${table}.${id}`, expected[table].find(id), actual[table].find(id)),
    ]);
  });
  return {
    count: found.length,
    stateDiff: found.slice(0, MAX_DIFFERENCES).map((difference) => ({
      path: difference.path,
      expected: bounded(difference.expected),
      actual: bounded(difference.actual),
    })),
    orderOnly: found.length > 0 && found.every((one) => sameButForOrder(one.expected, one.actual)),
  };
}
