/** One value of a call: how it is put to the judge, and asked of the customer. */
import type { PartialCall } from '../../client.js';
import type { Choice } from '../loop/choice.js';
import { Clarification } from '../loop/signals.js';
import { distinct } from '../text/words.js';
import type { Candidate } from './candidates.js';
import type { GeneralContext } from './context.js';
import { singular } from './keys.js';
import type { Thing } from './records.js';
import type { Field } from './schema.js';

/** A field with its value. */
export interface Filled extends Candidate {
  field: Field;
  /** Of a list. */
  elements?: Candidate[];
  /** The list whose elements these take the place of, one for one. */
  replaces?: Filled;
  /** The elements that were taken off that list again, since nothing takes their place. */
  kept?: Candidate[];
}

/** Where in a call a value goes. */
export interface Slot {
  /** Names the call, and the place in it, for the judge. */
  about: string;
  /** The call that a value here would lead to. */
  callWith: (value: unknown) => PartialCall;
  subject?: Thing;
  /** Set for a read. */
  choice?: Pick<Choice<unknown>, 'harmless' | 'otherwise'>;
}

const MAX_LISTED = 20;
export const nounOf = (field: Field): string => (field.isId && field.kind) || singular(field.label);
export const meaningOf = ({ label, description }: Field): string =>
  description ? `${label} (${description.slice(0, 240)})` : label;

/** Lists the options where they are a closed set, and otherwise shows the form of an answer. */
export function askFor(field: Field, candidates: readonly Candidate[], noun: string = nounOf(field)): string {
  const closed = candidates.filter(
    ({ thing, unlikely }) => !unlikely && (thing || field.choices || field.type === 'flag'),
  );
  const texts = distinct(closed.map(({ text, note }) => (note ? `${text}, ${note}` : text))).slice(
    0,
    MAX_LISTED,
  );
  if (texts.length > 0) return `Which ${noun}?${texts.map((text) => `\n- ${text}`).join('')}`;
  const example = field.examples.find(Boolean);
  return `Please tell me the ${field.title}${example ? `, in a form such as "${example}"` : ''}.`;
}

export async function choose(
  c: GeneralContext,
  slot: Slot,
  candidates: readonly Candidate[],
  choice: Omit<Choice<Candidate>, 'options' | 'topic'> & { ask: string },
  valueOf: (candidate: Candidate) => unknown = ({ value }) => value,
): Promise<Candidate | undefined> {
  const question = `${slot.about}: ${choice.question}`;
  const options = distinct(candidates, ({ text }) => text).map((candidate) => ({
    text: candidate.text,
    source: candidate.source,
    unlikely: candidate.unlikely,
    value: candidate,
    say: candidate.say,
    call: candidate.say ? undefined : slot.callWith(valueOf(candidate)),
  }));
  const chosen = await c.judge.find({ ...choice, ...slot.choice, topic: question, question, options });
  if (!chosen && !choice.optional) throw new Clarification(question, choice.ask);
  return chosen?.value;
}
