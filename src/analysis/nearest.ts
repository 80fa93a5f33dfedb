/** How far a call is from an expected action, and the text that shows both. */
import { unmarked } from '../util/big-integers.js';
import { isObject, sameJson } from '../util/json.js';
import { clip } from '../util/text.js';
import type { ExpectedAction } from '../records/task.js';
import type { PartyCall } from '../records/transcript.js';

/** One value that differs. A side that lacks it has `undefined`. */
export interface ArgumentDifference {
  path: string;
  expected: unknown;
  actual: unknown;
}

function differencesAt(path: string, expected: unknown, actual: unknown): ArgumentDifference[] {
  if (sameJson(expected, actual)) return [];
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length) {
    return expected.flatMap((item, index) => differencesAt(`${path}[${index}]`, item, actual[index]));
  }
  if (!isObject(expected) || !isObject(actual)) return [{ path: path || 'arguments', expected, actual }];
  return [...new Set([...Object.keys(expected), ...Object.keys(actual)])].flatMap((key) =>
    differencesAt(path ? `${path}.${key}` : key, expected[key], actual[key]),
  );
}

/** What keeps a call to the right tool from matching the action. */
function differencesOf(action: ExpectedAction, call: PartyCall, solo: boolean): ArgumentDifference[] {
  const args = call.arguments;
  const party =
    solo || call.by === action.by ? [] : [{ path: 'caller', expected: action.by, actual: call.by }];
  const values =
    action.compareArgs === null || !isObject(args)
      ? differencesAt('', action.arguments, args)
      : action.compareArgs.flatMap((key) => differencesAt(key, action.arguments[key], args[key]));
  return [...party, ...values];
}

/** Among `calls`, the one to the action's tool with the fewest differences; the earliest on a tie. */
export function nearestCall(
  action: ExpectedAction,
  calls: readonly PartyCall[],
  solo: boolean,
): { call: PartyCall; differences: ArgumentDifference[] } | null {
  const distance = ({ call, differences }: { call: PartyCall; differences: ArgumentDifference[] }): number =>
    isObject(call.arguments) ? differences.length : Number.MAX_SAFE_INTEGER;
  const candidates = calls
    .filter(({ name }) => name === action.name)
    .map((call) => ({ call, differences: differencesOf(action, call, solo) }));
  return candidates.sort((a, b) => distance(a) - distance(b))[0] ?? null;
}

/** `name({"key":"value"})`, on one line of at most `limit` characters. */
export function callText(call: { name: string; arguments?: unknown }, limit: number = 200): string {
  return clip(`${call.name}(${unmarked(JSON.stringify(call.arguments) ?? '')})`, limit);
}

export function differenceText({ path, expected, actual }: ArgumentDifference): string {
  const shown = (value: unknown): string => clip(unmarked(JSON.stringify(value) ?? 'nothing'), 80);
  return `${clip(path, 60)}: expected ${shown(expected)}, got ${shown(actual)}`;
}
