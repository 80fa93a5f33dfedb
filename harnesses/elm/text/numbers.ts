/** Counts and sums of money as people write them. */
import { distinct } from './words.js';

const WORDS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty`.split(/\s+/);
const VAGUE: Record<string, number> = {
  no: 0,
  a: 1,
  an: 1,
  another: 1,
  single: 1,
  couple: 2,
  pair: 2,
  both: 2,
};

/** A pattern for a small count, in digits or words. */
export const COUNT = `(?:\\d{1,2}|${[...WORDS, ...Object.keys(VAGUE)].join('|')})`;

export function countOf(word: string): number {
  const lower = word.toLowerCase();
  return VAGUE[lower] ?? (WORDS.includes(lower) ? WORDS.indexOf(lower) : Number(lower));
}

/** The counts that stand shortly before a noun ("two more checked bags") or after it ("bags: 3", "bags to 3"). */
export function countsOf(text: string, noun: string): number[] {
  const before = new RegExp(`(?<![\\w$.,/-])(${COUNT})(?=(?:\\s+[a-z-]+){0,3}\\s+(?:${noun}))`, 'gi');
  const figure = `\\d{1,2}|${WORDS.join('|')}`;
  const after = new RegExp(`(?:${noun})\\w*[^.!?\\n\\d$]{0,40}?\\b(${figure})\\b`, 'gi');
  const revised = new RegExp(`\\b(?:make (?:it|that)|total of|just|only)\\s+(${figure})\\b`, 'gi');
  const patterns = new RegExp(noun, 'i').test(text) ? [before, after, revised] : [];
  return distinct(
    patterns.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => countOf(match[1]!))),
  );
}

export function amountsIn(text: string): number[] {
  const figure = '(\\d{1,3}(?:,\\d{3})+|\\d+)(\\.\\d\\d)?';
  const matches = text.matchAll(new RegExp(`\\$\\s?${figure}|\\b${figure}\\s?(?:dollars?|usd|bucks)`, 'gi'));
  return distinct(
    [...matches].map(([, a, b, c, d]) => Number(`${(a ?? c)!.replaceAll(',', '')}${b ?? d ?? ''}`)),
  );
}

const OPERATORS: Record<string, string> = {
  plus: '+',
  minus: '-',
  times: '*',
  x: '*',
  '×': '*',
  'divided by': '/',
};

/** Sums that a text spells out, such as "3 x $245 plus 30". Dates and ranges have no spaces, so they are left alone. */
export function expressionsIn(text: string): string[] {
  const term = '\\(*\\$?\\d[\\d,]*(?:\\.\\d+)?\\)*';
  const words = Object.keys(OPERATORS).join('|');
  const pattern = new RegExp(
    `(?<![\\w:/-])${term}(?:(?: ?[+*] ?| (?:[-/]|${words}) )${term})+(?![\\w:/-])`,
    'gi',
  );
  return [...text.matchAll(pattern)].map(([found]) =>
    found.replace(/[$,]/g, '').replace(new RegExp(words, 'gi'), (word) => OPERATORS[word.toLowerCase()]!),
  );
}
