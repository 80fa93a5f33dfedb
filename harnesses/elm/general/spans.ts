/** The stretches of the customer's words that may be a field's value. The judge chooses, so recall comes first. */
import { datesIn } from '../text/dates.js';
import { namesIn } from '../text/names.js';
import { COUNT, countOf, expressionsIn } from '../text/numbers.js';
import { distinct } from '../text/words.js';
import { capitalised } from './describe.js';
import type { Field } from './schema.js';

export interface Spans<T = string> {
  likely: T[];
  unlikely: T[];
}

const MAX_LIKELY = 14;
const MAX_UNLIKELY = 57;
const MAX_WORDS = 8;
/** Of a long conversation, only the latest clauses are cut into spans. */
const MAX_CLAUSES = 150;
const FILLERS = new Set(
  `a also am an and are as at be but by can could do for from had has have hello hey hi i i'd i'm if in is it it's me my no
  not of ok on or our please should so sure thank thanks that the their then this to was we were which who will with
  would yes you your`.split(/\s+/),
);
const CLAUSE_END = /[,;!?()[\]{}"“”\n*]|[.:](?=[\s,]|$)|(?<![\p{L}\d])['‘’]|['’](?![\p{L}\d])|\s[-–—]+\s|—/u;
/** A full stop after a short capitalised word may end a sentence or an abbreviation, so both are tried. */
const ABBREVIATED = /\b(\p{Lu}\p{Ll}{0,2})\.(?= [\p{Lu}\d#])/gu;
const KEPT_STOP = '\u2024';
const TENS = ['twenty', 'thirty', 'forty', 'fifty', 'sixty', 'seventy', 'eighty', 'ninety'];
const NUMBER_WORD = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[- ](one|two|three|four|five|six|seven|eight|nine))?|(?!\\d)${COUNT}|none)\\b`,
  'gi',
);

export const sentencesIn = (text: string): string[] =>
  text
    .split(/(?<=[.!?])\s+|\n+/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

/** Latest first, each as its words. */
function clausesIn(messages: readonly string[]): string[][] {
  const clauses = messages
    .toReversed()
    .flatMap((message) =>
      distinct([message, message.replace(ABBREVIATED, `$1${KEPT_STOP}`)]).flatMap((text) =>
        text.split(CLAUSE_END),
      ),
    );
  return distinct(clauses)
    .map((clause) => clause.replaceAll(KEPT_STOP, '.').split(/\s+/).filter(Boolean))
    .filter((words) => words.length > 0);
}

const isFiller = (word: string): boolean => FILLERS.has(word.toLowerCase().replace('’', "'"));
const classOf = (word: string): string => (/\d/.test(word) ? '9' : /^\p{Lu}/u.test(word) ? 'A' : 'a');

/** `9A` for "12 Long Road": the kinds of its words, each run as one. */
const outlineOf = (text: string): string =>
  text
    .split(' ')
    .map(classOf)
    .join('')
    .replace(/(.)\1+/g, '$1');

/** The words that have the form of a code such as `example`. A code that lacks the example's prefix is given it. */
function codesLike(example: string, words: readonly string[]): string[] {
  if (example.includes('@')) return words.filter((word) => /^\S+@\S+\.\S+$/.test(word));
  if (example.includes('_')) return words.filter((word) => /^[^@]+_[^@]+$/.test(word));
  const [, prefix, digits] = /^(\D*)(\d+)$/.exec(example) ?? [];
  return words.flatMap((word) => {
    const [, given = '', figures] = /^(\D*)(\d+)$/.exec(word) ?? [];
    const bare = (text: string): string => text.replace(/\W/g, '').toUpperCase();
    if (prefix !== undefined && figures?.length === digits!.length && bare(prefix).endsWith(bare(given)))
      return prefix + figures;
    if (word.length !== example.length || prefix === '' || /\W/.test(word) !== /\W/.test(example)) return [];
    if (!/\d/.test(example)) return /^\p{Lu}+$/u.test(word) ? word : [];
    const isCode = /\p{L}/u.test(word) && (/\d/.test(word) || word === word.toUpperCase());
    return isCode ? (example === example.toUpperCase() ? word.toUpperCase() : word) : [];
  });
}

/** The initials of each run of capitalised words, which a short code may be. */
function initialsIn(clauses: readonly string[][]): string[] {
  return clauses
    .flatMap((words) =>
      words
        .map((word) => (classOf(word) === 'A' && !isFiller(word) ? word[0] : ' '))
        .join('')
        .split(' '),
    )
    .filter((initials) => initials.length > 1);
}

/** First or last names. One that follows a form of "to be" is likely the speaker's own. */
function nameParts(part: 'first' | 'last', messages: readonly string[]): Spans {
  const names = messages.toReversed().flatMap((message) =>
    namesIn(message).map((name) => ({
      text: name[part],
      isOwn: name.at === 0 || /(\b(am|are|is)|['’](m|re|s)|:) $/i.test(message.slice(0, name.at)),
    })),
  );
  const own = names.filter(({ isOwn }) => isOwn);
  const words = clausesIn(messages)
    .flat()
    .filter((word) => /^[\p{L}'’-]+$/u.test(word) && !isFiller(word));
  return {
    likely: (own.length > 0 ? own : names).map(({ text }) => text),
    unlikely: [...names.map(({ text }) => text), ...words.map(capitalised)],
  };
}

/** Every run of words, best first. `outlines` are those of the field's examples. */
function freeText(messages: readonly string[], outlines: readonly string[]): Spans {
  const fits = (text: string): boolean =>
    !/[,.]$|, /.test(text) && outlines.some((outline) => new RegExp(`^(${outline})+$`).test(outlineOf(text)));
  const runs = clausesIn(messages)
    .slice(0, MAX_CLAUSES)
    .flatMap((words, age) =>
      words.flatMap((first, from) =>
        words.slice(from, from + MAX_WORDS).flatMap((last, extra) => {
          if (isFiller(first) || isFiller(last)) return [];
          const [before, after] = [words[from - 1], words[from + extra + 1]];
          const text = words.slice(from, from + extra + 1).join(' ');
          const opens = !before || isFiller(before) || classOf(before) !== classOf(first);
          const closes = !after || isFiller(after) || classOf(after) !== classOf(last);
          const isProper = !outlineOf(text).includes('a') && (from > 0 || !after);
          const score =
            2 * (Number(opens) + Number(closes) + Number(isProper)) + Number(!after) - extra / 4 - age / 20;
          return { text, score };
        }),
      ),
    );
  const whole = messages.toReversed().flatMap((message) => [
    ...[...message.matchAll(/(?<![\p{L}\d])["“'‘]([^"“”\n]+?)["”'’](?![\p{L}\d])/gu)].map((match) => ({
      text: match[1]!,
      score: 9,
    })),
    ...[...message.matchAll(/(?::|\bthat) ([^.!?\n]+)/g)].map((match) => ({ text: match[1]!, score: 6 })),
    ...[...message.matchAll(/: (?=(.+))/g)].map((match) => ({ text: match[1]!, score: 6 })),
    { text: message, score: message === messages.at(-1) ? 5 : 2 },
    ...sentencesIn(message).map((text) => ({ text, score: 2 })),
  ]);
  const spans = [...whole, ...runs].sort((a, b) => b.score - a.score).map(({ text }) => text);
  const titled = spans.map((text) => text.split(' ').map(capitalised).join(' '));
  const likely = outlines.length > 0 ? spans.filter(fits) : spans;
  const recased = spans.flatMap((text, at) =>
    fits(titled[at]!) ? [titled[at]!] : [text, capitalised(text)],
  );
  return {
    likely: distinct(likely).slice(0, MAX_LIKELY),
    unlikely: [...(outlines.length > 0 ? likely : []), ...recased],
  };
}

/** With no example: a code of letters and digits, a word that is introduced as an id, or one that is given alone. */
function idsIn(messages: readonly string[], kind: string): string[] {
  return clausesIn(messages).flatMap((words) =>
    words.filter((word, at) => {
      if (word.includes('@') || (/^\d+[-:/.]\d/.test(word) && !/^\d{5}|\p{L}/u.test(word)) || isFiller(word))
        return false;
      const lead = words
        .slice(0, at)
        .filter((each) => !isFiller(each))
        .at(-1)
        ?.toLowerCase();
      const isCode = /\d{3}|_/.test(word) || (/\d/.test(word) && /[\p{L}#]/u.test(word));
      return (
        isCode ||
        lead === 'id' ||
        (/\d/.test(word)
          ? lead === 'number' || lead === kind || words.length === 1
          : word === messages.at(-1)?.replace(/\.$/, ''))
      );
    }),
  );
}

function spansOf(field: Field, messages: readonly string[], today: string): Spans {
  const examples = field.examples.filter(Boolean);
  const clauses = clausesIn(messages);
  const words = clauses.flat();
  const only = (likely: string[]): Spans => ({ likely, unlikely: [] });
  const [example] = examples;

  if (example ? /^\d{4}-\d\d-\d\d$/.test(example) : /\bdate\b/.test(field.label))
    return only(messages.toReversed().flatMap((message) => datesIn(message, today).map(({ date }) => date)));
  if (example && expressionsIn(example).length > 0) return only(expressionsIn(messages.join('\n')));
  if (example && /^\p{Lu}{2,4}$/u.test(example)) {
    const typed = clausesIn(messages.slice(-1))
      .flat()
      .filter((word) => word.length === example.length && !isFiller(word));
    return {
      likely: codesLike(example, [...words, ...initialsIn(clauses)]),
      unlikely: codesLike(
        example,
        typed.map((word) => word.toUpperCase()),
      ),
    };
  }
  const coded = words.filter((word) => /[\d_@]/.test(word));
  if (example && !example.includes(' ') && /[\d_@]/.test(example)) {
    const likely = examples.flatMap((each) =>
      codesLike(each, [...words, ...coded.flatMap((word) => word.split('-'))]),
    );
    // An example shows one length, and a customer who answers with a code alone may well have another.
    return {
      likely,
      unlikely: clauses
        .slice(0, 1)
        .flatMap((clause) => (clause.length === 1 && coded[0] === clause[0] ? clause : [])),
    };
  }
  if (/\be ?mail\b/.test(field.label)) return only(codesLike('@', words));
  if (field.isId) return only(idsIn(messages, field.kind ?? ''));
  const part = /^(first|given) name$/.test(field.label)
    ? 'first'
    : /^(last |family |sur)name$/.test(field.label) && 'last';
  return part ? nameParts(part, messages) : freeText(messages, examples.map(outlineOf));
}

/** `messages` are the customer's, oldest first. */
export function textSpans(field: Field, messages: readonly string[], today: string): Spans {
  const spans = spansOf(field, messages, today);
  const likely = distinct(spans.likely);
  return {
    likely,
    unlikely: distinct(spans.unlikely)
      .filter((text) => !likely.includes(text))
      .slice(0, MAX_UNLIKELY),
  };
}

export function numbersIn(messages: readonly string[]): number[] {
  const text = messages.toReversed().join('\n');
  const figures = text.match(/(?<![\p{L}\d_#.-])-?\d+(?:,\d{3})*(?:\.\d+)?(?![\d_])/gu) ?? [];
  const words = [...text.matchAll(NUMBER_WORD)].map(([word, tens, units = 'zero']) =>
    tens
      ? (TENS.indexOf(tens.toLowerCase()) + 2) * 10 + countOf(units)
      : countOf(word.replace(/^none$/i, 'no')),
  );
  return distinct([...figures.map((figure) => Number(figure.replaceAll(',', ''))), ...words]);
}
