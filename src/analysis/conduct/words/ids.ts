/** The ids in a call's arguments, and where else they occur. */
import { isObject } from '../../../util/json.js';
import { stemOf, wordsOfName } from './english.js';

export interface Leaf {
  /** The keys that lead to it. Lists add none. */
  path: string[];
  value: string | number;
}

const MAX_DEPTH = 12;

export function leavesOf(value: unknown, path: string[] = [], depth: number = 0): Leaf[] {
  if (typeof value === 'string' || typeof value === 'number') return [{ path, value }];
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, path, depth + 1));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key], depth + 1));
}

export interface Id {
  key: string;
  /** The stem of what it is the id of, and `null` for a plain `id`. */
  of: string | null;
  value: string;
  nested: boolean;
}

export function idsIn(args: unknown): Id[] {
  return leavesOf(args).flatMap(({ path, value }) => {
    const key = path.at(-1) ?? '';
    const [last = '', noun] = wordsOfName(key).reverse();
    const isId =
      /^ids?$/.test(last) || (last === 'number' && noun !== undefined && typeof value === 'string');
    if (!isId || lettersAndDigits(String(value)) === '') return [];
    return {
      key,
      of: noun === undefined ? null : stemOf(noun),
      value: String(value),
      nested: path.length > 1,
    };
  });
}

/** People write `#W 123` for `w123`, so ids are compared by their letters and digits alone. */
export const lettersAndDigits = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]+/gu, '');

export const mentions = (text: string, id: string): boolean =>
  lettersAndDigits(text).includes(lettersAndDigits(id));
