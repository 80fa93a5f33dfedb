/** A short numbered choice for the customer. Code reads the reply, so it needs nothing of the judge. */
import { Clarification } from './signals.js';

export const MAX_NUMBERED = 3;
const ORDINALS = ['first', 'second', 'third', 'fourth'];
const BY_NUMBER = [
  /^\W*(\d)\s*(?:[.,!)](?!\d)|please\b|$)/i,
  /\b(?:option|number|choice)\s*#?(\d)\b/i,
  new RegExp(`^\\W*(?:the )?(${ORDINALS.join('|')})(?: one| option)?\\s*(?:[.,!]|please\\b|$)`, 'i'),
];

/** The index that a reply names; -1 when it names none. */
function indexIn(reply: string, count: number): number {
  if (/^\W*(none|neither)\b/i.test(reply)) return count;
  const named =
    BY_NUMBER.map((form) => form.exec(reply)?.[1])
      .find(Boolean)
      ?.toLowerCase() ?? '';
  return /\d/.test(named) ? Number(named) - 1 : ORDINALS.indexOf(named);
}

/** `settle` gets the item that the customer names, or `undefined` for none of them. */
export function numberedChoice<T extends { text: string }>(
  topic: string,
  lead: string,
  items: readonly T[],
  settle: (item: T | undefined) => void,
): Clarification {
  const lines = [...items.map(({ text }) => text), 'None of these'].map((text, at) => `${at + 1}. ${text}`);
  return new Clarification(topic, [lead, ...lines, 'Please answer with a number.'].join('\n'), {
    onReply(reply) {
      const index = indexIn(reply, items.length);
      const isChoice = index >= 0 && index <= items.length;
      if (isChoice) settle(items[index]);
      return isChoice;
    },
  });
}
