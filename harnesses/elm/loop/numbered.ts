/** A short numbered choice for the customer. Code reads the reply, so it needs nothing of the judge. */
import type { ChoiceOption } from '../../client.js';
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

/** Lists the first few options. `settle` gets the one that the customer names, or `undefined` for none of `listed`. */
export function numberedChoice<T extends ChoiceOption>(
  topic: string,
  lead: string,
  options: readonly T[],
  settle: (option: T | undefined, listed: T[]) => void,
): Clarification {
  const listed = options.slice(0, MAX_NUMBERED);
  const lines = [...listed.map(({ text }) => text), 'None of these'].map((text, at) => `${at + 1}. ${text}`);
  function read(reply: string): boolean {
    const index = indexIn(reply, listed.length);
    const isChoice = index >= 0 && index <= listed.length;
    if (isChoice) settle(listed[index], listed);
    return isChoice;
  }
  return new Clarification(topic, [lead, ...lines, 'Please answer with a number.'].join('\n'), {
    choice: { options, read },
  });
}
