/** `/choose`: the prompt for a choice, and the reading of a model's answer to it. */
import type { Random } from '../util/random.js';
import type { ChoiceRequest, ChoiceResult } from '../protocol.js';
import { type ModelMessage, type ModelReply, type ScoredToken, textIn } from './request.js';

export const MAX_OPTIONS = 20;

/** Letters, because each is one token in every vocabulary and `10` is not. */
export const labelOf = (index: number): string => String.fromCharCode(65 + index);

/** The context comes first, so that a provider's cache serves it from one question to the next. */
export function choicePrompt({ context, question, options }: ChoiceRequest): ModelMessage[] {
  const list = options.map(({ text }, index) => `${labelOf(index)}. ${text.replace(/\s*\n\s*/g, ' ')}`);
  const task = 'You answer multiple-choice questions about the situation below, each with one letter.';
  return [
    { role: 'system', text: `${task}\n\n${context}` },
    {
      role: 'user',
      text: `${question}\n\n${list.join('\n')}\n\nAnswer with the letter of the best option only.`,
    },
  ];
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

/** The option that a text names, and where its label stands. Numbers count from 1. */
export function parseLabel(
  text: string,
  texts: readonly string[],
): { index: number; at: number | null } | null {
  const close = text.lastIndexOf('</think>');
  if (close < 0 && text.includes('<think>')) return null;
  const start = close < 0 ? 0 : close + '</think>'.length;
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

/** Each label's probability at one token, over its spellings (`B`, ` B`, `**B`); `null` when none is there. */
function labelShares({ alternatives }: ScoredToken, count: number): number[] | null {
  const shares = Array.from({ length: count }, () => 0);
  for (const { token, logprob } of alternatives) {
    const index = (/^[\s▁Ġ*_`"'([]*([A-Z])[\s*_`"').\]:]*$/.exec(token)?.[1] ?? '@').charCodeAt(0) - 65;
    if (index >= 0 && index < count && logprob !== null) shares[index]! += Math.exp(logprob);
  }
  const total = shares.reduce((sum, share) => sum + share, 0);
  return total > 0 && Number.isFinite(total) ? shares.map((share) => share / total) : null;
}

/** Scores the token where the answer gives its label, or its first token when it gives none. */
function scoreTokens(tokens: ScoredToken[], texts: readonly string[], named: boolean): number[] | null {
  const at = parseLabel(tokens.map(({ token }) => token).join(''), texts)?.at ?? null;
  if (at === null && named) return null;
  let end = 0;
  const scored = tokens.find(({ token }) => (end += token.length) > (at ?? 0) && token.trim() !== '');
  return scored ? labelShares(scored, texts.length) : null;
}

/** Never fails: an answer that names no option gives even odds and a seeded draw. */
export function readChoice(
  { parts, logprobs = [] }: ModelReply,
  { options }: ChoiceRequest,
  random: Random,
): ChoiceResult {
  const texts = options.map(({ text }) => text);
  const named = parseLabel(textIn(parts) ?? '', texts);
  const scores = scoreTokens(logprobs, texts, named !== null);
  if (scores) {
    const best = Math.max(...scores);
    const choice = named && scores[named.index] === best ? named.index : scores.indexOf(best);
    return { probabilities: scores, choice, method: 'logprobs' };
  }
  if (named) {
    return {
      probabilities: texts.map((_, i) => Number(i === named.index)),
      choice: named.index,
      method: 'label',
    };
  }
  const probabilities = texts.map(() => 1 / texts.length);
  return { probabilities, choice: random.int(0, texts.length - 1), method: 'unparsed' };
}
