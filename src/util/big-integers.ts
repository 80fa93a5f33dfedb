/**
 * Integers that a JavaScript number would change, such as the id 1234567890123456789.
 *
 * In memory, one is a string: a mark, then its digits. So it is compared, copied and hashed like any other value,
 * and `JSON.stringify` keeps it, where a BigInt would throw. `parseJson` marks them on the way in, and `unmarked`
 * makes them numbers again in any text that leaves the process.
 */

/** A Unicode noncharacter, which is reserved for a program's internal use. */
const MARK = '\ufdd0';
const MARKED = /^\ufdd0-?\d+$/;
/** Its quotes are escaped when the JSON is itself inside a string. */
const MARKED_IN_TEXT = /(?<!\\)(\\*)"\ufdd0(-?\d+)\1"|\ufdd0(-?\d{16,})/g;
const MAY_HOLD_ONE = /(?:^|[\s:,[-])\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export const isBigInteger = (value: unknown): value is string =>
  typeof value === 'string' && MARKED.test(value);

export const isUnsafeInteger = (value: unknown): value is number =>
  Number.isInteger(value) && !Number.isSafeInteger(value);

/** A number wherever that is written with the same digits, so that each integer has one form. */
export const integerOf = (digits: string): number | string =>
  digits.length < 16 || String(Number(digits)) === digits ? Number(digits) : MARK + digits;

/** `JSON.parse`, with big integers kept. */
export function parseJson(text: string): unknown {
  const value = JSON.parse(text) as unknown;
  if (!MAY_HOLD_ONE.test(text)) return value;
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && isBigInteger(integerOf(token)) ? `"${MARK}${token}"` : token,
  );
  return marked.length === text.length ? value : (JSON.parse(marked) as unknown);
}

export const unmarked = (text: string): string =>
  text.includes(MARK) ? text.replace(MARKED_IN_TEXT, '$2$3') : text;

/** `JSON.stringify`, with big integers as numbers. */
export const toJson = (value: unknown): string => unmarked(JSON.stringify(value) ?? 'null');

/** A copy of a JSON value with each big integer converted, from its digits and the keys that lead to it. */
export function mapBigIntegers<T>(
  value: T,
  convert: (digits: string, path: string[]) => unknown,
  path: string[] = [],
): T {
  if (isBigInteger(value)) return convert(value.slice(MARK.length), path) as T;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    mapBigIntegers(item, convert, [...path, key]),
  ]);
  return (
    Array.isArray(value) ? entries.map(([, item]) => item as unknown) : Object.fromEntries(entries)
  ) as T;
}
