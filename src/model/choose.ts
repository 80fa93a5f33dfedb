/** `/choose`: the prompt for a choice, and the reading of a model's answer to it. */
import type { Random } from '../util/random.js';
import type { ChoiceQuestion, ChoiceResult, ChoicesRequest } from '../protocol.js';
import { type ModelMessage, type ModelReply, type ScoredToken, textIn } from './request.js';

export const MAX_OPTIONS = 20;
export const MAX_QUESTIONS = 64;

/** Letters, because each is one token in every vocabulary and `10` is not. */
const labelOf = (index: number): string => String.fromCharCode(65 + index);

function questionText({ question, options }: ChoiceQuestion): string {
  const list = options.map(({ text }, index) => `${labelOf(index)}. ${text.replace(/\s*\n\s*/g, ' ')}`);
  return `${question}\n\n${list.join('\n')}`;
}

/** The context comes first, so that a provider's cache serves it from one request to the next. */
export function choicePrompt({ context, questions }: ChoicesRequest): ModelMessage[] {
  const task = 'You answer multiple-choice questions about the situation below, each with one letter.';
  const parts =
    questions.length === 1
      ? [questionText(questions[0]!), 'Answer with the letter of the best option only.']
      : [
          ...questions.map((question, index) => `Question ${index + 1}: ${questionText(question)}`),
          `Answer all ${questions.length} questions, one a line, in the form "1: X": the question's number and ` +
            'the letter of its best option. Write nothing else.',
        ];
  return [
    { role: 'system', text: `${task}\n\n${context}` },
    { role: 'user', text: parts.join('\n\n') },
  ];
}

/** The answer that the prompt asks for, from a model that takes these options. */
export function answerText(choices: readonly number[]): string {
  if (choices.length === 1) return labelOf(choices[0]!);
  return choices.map((choice, index) => `${index + 1}: ${labelOf(choice)}`).join('\n');
}

const LABEL = '([A-Za-z]|\\d{1,2})';
/** From the surest form to the least. "A" and "I" also start sentences, so they need more than a space after. */
const FORMS = [
  new RegExp(
    `^[\\s*_\`"'([{#>-]*${LABEL}(?=[ \\t]*(?:$|\\n|[*_\`")\\]}:,(–—]|-\\s|\\.(?!\\w)|'(?!\\w)))`,
    'd',
  ),
  /\b(?:[Aa]nswer|[Oo]ption|[Cc]hoice|[Cc]hoose|[Pp]ick|[Ll]etter|[Ll]abel|boxed)\b(?:\s+(?:is|would be))?[\s:=*_`"'([{]*([A-Z]|\d{1,2})(?![\w'’])/d,
  /(?:\*\*|[([])([A-Z])[.)]?(?:\*\*|[)\]])/d,
  /^\s*([B-HJ-T]|A(?= (?:is|because|since)\b))\s/d,
  /(?:^|\n)\s*([A-Z])(?:[.):]\s|\.?\s*$)/d,
];

/** Where the answer begins, after any thinking; `null` when the thinking never ends. */
function answerStart(text: string): number | null {
  const close = text.lastIndexOf('</think>');
  if (close >= 0) return close + '</think>'.length;
  return text.includes('<think>') ? null : 0;
}

/** An option that an answer names, and where its letter stands in the text. */
interface Named {
  index: number;
  at: number | null;
}

/** The option that the answer to one question names. Numbers count from 1. */
export function parseLabel(text: string, texts: readonly string[]): Named | null {
  const start = answerStart(text);
  if (start === null) return null;
  const answer = text.slice(start, start + 4000);
  for (const form of FORMS) {
    const match = form.exec(answer);
    const label = match?.[1];
    if (label === undefined) continue;
    const isNumber = /\d/.test(label);
    const index = isNumber ? Number(label) - 1 : label.toUpperCase().charCodeAt(0) - 65;
    const at = isNumber ? null : start + (match?.indices?.[1]?.[0] ?? 0);
    if (index >= 0 && index < texts.length) return { index, at };
  }
  const plain = (value: string): string =>
    value
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  const index = plain(answer) === '' ? -1 : texts.findIndex((option) => plain(option) === plain(answer));
  return index < 0 ? null : { index, at: null };
}

/** A question's number where an entry may begin: `1:`, `**Q2.**`, `"3":`, or the `4` of `4B`. */
const NUMBER =
  /(?:^|[\n,;{|]|(?<=[\d\W][A-T]\.?) )[ \t*_`"'([#>-]*(?:Q(?:uestion)? ?)?(\d{1,2})(?![\d,]|\.\d)[ \t*_`"')\]]*[:.=|–—-]?/gi;

/**
 * The option named for each of several questions. An entry belongs to the question whose number it gives, so
 * one that is skipped shifts no other. Bare letters count only when there is exactly one for each question.
 */
export function parseLabels(text: string, questions: readonly (readonly string[])[]): (Named | null)[] {
  const start = answerStart(text);
  if (start === null) return questions.map(() => null);
  const answer = text.slice(start, start + 32_000);
  const numbered = [...answer.matchAll(NUMBER)].map((match, index, all) => ({
    question: Number(match[1]) - 1,
    from: match.index + match[0].length,
    to: all[index + 1]?.index,
  }));
  const letters = /[\p{L}\p{N}]{2}/u.test(answer) ? [] : [...answer.matchAll(/[A-Z]/gi)];
  const bare = letters.map(({ index }, question) => ({ question, from: index, to: index + 1 }));
  const entries = numbered.length === 0 && bare.length === questions.length ? bare : numbered;
  return questions.map((texts, question) => {
    const named = entries
      .filter((entry) => entry.question === question)
      .flatMap(({ from, to }) => {
        const label = parseLabel(answer.slice(from, to).trimEnd(), texts);
        return label ? [{ index: label.index, at: label.at === null ? null : start + from + label.at }] : [];
      });
    // A model that reasons aloud ends with its answers.
    return named.at(-1) ?? null;
  });
}

/** Each label's probability at one token, over its spellings (`B`, ` B`, `**B`); `null` when none is there. */
function labelShares({ alternatives }: ScoredToken, count: number): number[] | null {
  const shares = Array.from({ length: count }, () => 0);
  for (const { token, logprob } of alternatives) {
    const index = (/^[\s▁Ġ*_`"'([:.]*([A-Z])[\s*_`"').\]:]*$/.exec(token)?.[1] ?? '@').charCodeAt(0) - 65;
    if (index >= 0 && index < count && logprob !== null) shares[index]! += Math.exp(logprob);
  }
  const total = shares.reduce((sum, share) => sum + share, 0);
  return total > 0 && Number.isFinite(total) ? shares.map((share) => share / total) : null;
}

/** Scores the token that holds the character at `at`, or the next one that is not blank. */
function scoreAt(tokens: readonly ScoredToken[], at: number, count: number): number[] | null {
  let end = 0;
  const scored = tokens.find(({ token }) => (end += token.length) > at && token.trim() !== '');
  return scored ? labelShares(scored, count) : null;
}

function resultOf(count: number, named: Named | null, scores: number[] | null, random: Random): ChoiceResult {
  if (scores) {
    const best = Math.max(...scores);
    const choice = named && scores[named.index] === best ? named.index : scores.indexOf(best);
    return { probabilities: scores, choice, method: 'logprobs' };
  }
  const probabilities = Array.from({ length: count }, (_, i) =>
    named ? Number(i === named.index) : 1 / count,
  );
  return named
    ? { probabilities, choice: named.index, method: 'label' }
    : { probabilities, choice: random.int(0, count - 1), method: 'unparsed' };
}

/** One result for each question. Never fails: an answer that names no option gives even odds and a seeded draw. */
export function readChoices(
  { parts, logprobs = [] }: ModelReply,
  questions: readonly ChoiceQuestion[],
  random: Random,
): ChoiceResult[] {
  const texts = questions.map(({ options }) => options.map(({ text }) => text));
  const alone = questions.length === 1;
  const parse = (text: string) => (alone ? [parseLabel(text, texts[0]!)] : parseLabels(text, texts));
  const inText = parse(textIn(parts) ?? '');
  const inTokens = parse(logprobs.map(({ token }) => token).join(''));
  return texts.map(({ length }, index) => {
    const named = inText[index] ?? null;
    // The answer to a lone question that gives no label is scored at its first token.
    const at = inTokens[index]?.at ?? (alone && !named ? 0 : null);
    return resultOf(length, named, at === null ? null : scoreAt(logprobs, at, length), random);
  });
}
