/** Messages as sentences, and whether the checks that read words can read them. */

const FUNCTION_WORDS = new Set(
  `the you your i i'd i'm i'll i've my it it's to and is are be been of for with from on this that have has can
  will would not yes please thanks thank what which there any ok okay done now shall should how sorry
  cancel cancelled refund voucher about at we want need like`.split(/\s+/),
);
/** English has about four times this share of the words above, and its neighbours about a third of it. */
const MIN_FUNCTION_SHARE = 0.1;
const MIN_WORDS = 5;
/** Only a model that has run away writes more, and some patterns take the square of a sentence's length. */
const MAX_SENTENCE_CHARACTERS = 1500;

/** Text too short to tell is English if it has no letter that English lacks. */
export function isEnglish(text: string): boolean {
  const words = text.toLowerCase().match(/(?<![\p{L}\d_])\p{L}[\p{L}'’]*(?![\p{L}\d_])/gu) ?? [];
  const known = words.filter((word) => FUNCTION_WORDS.has(word.replace('’', "'"))).length;
  if (known > 0 && known >= words.length * MIN_FUNCTION_SHARE) return true;
  return words.length < MIN_WORDS && words.every((word) => /^[a-z'’]+$/.test(word));
}

/** Without Markdown's emphasis or curly quotes. A line break ends a sentence too. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(/[*`]/g, '')
    .replace(/[‘’]/g, "'")
    .split(/(?<=[.!?]["”)]?)\s|\n/)
    .map((sentence) => sentence.trim().slice(0, MAX_SENTENCE_CHARACTERS))
    .filter((sentence) => sentence !== '');
}

/** `updateOrder_items` gives `update`, `order`, `items`. */
export function wordsOfName(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/[a-z]+/g) ?? [];
}

/** Enough of a word to know its other forms by: `baggages` and `bags`, `cancelling` and `cancel`. */
export function stemOf(word: string): string {
  const stem = word.toLowerCase().replace(/(?<=...)(?:gages?|ations?|ing|ied|ies|ed|es|(?<!s)s|e|y)$/, '');
  return stem.replace(/(.)\1$/, '$1');
}

export function stemsOf(text: string): Set<string> {
  return new Set([...new Set(text.match(/[a-z]+/gi))].map(stemOf));
}
