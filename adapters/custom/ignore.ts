/** `ignore`: the paths of a state that do not count. */
import { isObject } from '../../src/util/json.js';

/** Stands between the keys of a path, which may themselves hold dots. */
const JOINT = '\u0000';
const DOT = `[.${JOINT}]`;
const WILDCARDS = new Map([
  ['**.', `(?:.*${DOT})?`],
  ['**/', '(?:.*/)?'],
  ['**', '.*'],
  ['*', `[^${JOINT}]*`],
  ['.', DOT],
]);

/** `a[0].b` is read as `a.0.b`. A folder's name covers its files. */
function expressionOf(pattern: string): string {
  const dotted = pattern.replace(/\[(\d+|\*)\]/g, '.$1').replace(/^\$?\.?\/|^\$\.|\/$/g, '');
  return dotted.replace(
    /\*\*[./]?|[^\w\s]/gu,
    (token) => WILDCARDS.get(token) ?? token.replace(/[$()+?[\\\]^{|}]/, '\\$&'),
  );
}

/** Gives a function that copies a state without what the patterns name. */
export function ignoring(patterns: readonly string[]): (state: unknown) => unknown {
  if (patterns.length === 0) return (state) => state;
  const ignored = new RegExp(`^(?:${patterns.map(expressionOf).join('|')})(?:/.*)?$`, 's');
  const strip = (value: unknown, prefix: string): unknown => {
    if (!isObject(value) && !Array.isArray(value)) return value;
    const kept = Object.entries(value)
      .filter(([key]) => !ignored.test(prefix + key))
      .map(([key, inner]) => [key, strip(inner, prefix + key + JOINT)] as const);
    return Array.isArray(value) ? kept.map(([, inner]) => inner) : Object.fromEntries(kept);
  };
  return (state) => strip(state, '');
}
