/** People's names as they stand in a message. These are candidates for the judge, so recall comes first. */
import { distinct } from './words.js';

export interface Name {
  first: string;
  last: string;
  at: number;
}

const NOT_NAMES = new Set(
  `a add actually also and april at august birth born but can change could date december dear dob dr
  february first for friday friend from hello her hey hi his husband i id if in instead is it january july
  june just last let make march me miss monday mr mrs ms my myself name new no november october of oh ok
  okay on one only or our please put remove replace saturday second september she so sorry sunday swap
  thank thanks that the their then this thursday to tuesday update use user we wednesday wife with yes you
  your`.split(/\s+/),
);
const isCommon = (word: string, jargon: readonly string[]): boolean =>
  NOT_NAMES.has(word.toLowerCase()) || jargon.includes(word.toLowerCase());
const WORD = /\p{L}+(?:[-'’]\p{L}{2,})*/gu;
const capitalised = (word: string): boolean => /^\p{Lu}/u.test(word) && /\p{Ll}/u.test(word);
const titled = (word: string): string =>
  capitalised(word) ? word : word[0]!.toUpperCase() + word.slice(1).toLowerCase();

/**
 * Two capitalised words in a row. Whatever their case, also two words that follow "named" or "name is",
 * come before a date of birth, or follow "to" and share a word with a `known` name. `jargon` is never a name.
 */
export function namesIn(text: string, known: readonly string[] = [], jargon: readonly string[] = []): Name[] {
  const familiar = new Set(known.map((word) => word.toLowerCase()));
  const words = [...text.matchAll(WORD)];
  const names = words.flatMap(({ 0: first, index: at }, position) => {
    const next = words[position + 1];
    if (!next || !/^ +$/.test(text.slice(at + first.length, next.index))) return [];
    const pair = [first, next[0]];
    if (pair.some((word) => isCommon(word, jargon))) return [];
    const before = text.slice(Math.max(0, at - 12), at);
    const introduced =
      /\b(named|name is|name:|called) $/i.test(before) ||
      /^\W{1,3}(born|dob|date of birth)\b/i.test(text.slice(next.index + next[0].length)) ||
      (/\b(to|be|with) $/i.test(before) && pair.some((word) => familiar.has(word.toLowerCase())));
    return pair.every(capitalised) || introduced ? [{ first: titled(first), last: titled(next[0]), at }] : [];
  });
  const labelled = text.matchAll(/first name\W+(?:is )?(\p{L}+)\W+(?:and )?last name\W+(?:is )?(\p{L}+)/giu);
  return [
    ...names,
    ...[...labelled].map((m) => ({ first: titled(m[1]!), last: titled(m[2]!), at: m.index })),
  ];
}

/** A first or last name given alone: "her surname should be Garcia". */
export function namePartsIn(text: string, jargon: readonly string[] = []): string[] {
  const matches = text.matchAll(
    /(?:name|spell)[^.!?\n]{0,60}?\b(?:to|be|is|now|as|spelled|spelt)\s+["'“]?(\p{Lu}\p{Ll}[\p{L}-]*)(?!\p{L}| \p{Lu})/gu,
  );
  return distinct([...matches].map((match) => match[1]!).filter((word) => !isCommon(word, jargon)));
}
