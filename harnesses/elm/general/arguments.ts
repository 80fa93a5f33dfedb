/** Fills a call's arguments by walking its schema, one small choice for each value. */
import type { PartialCall } from '../../client.js';
import type { Choice } from '../loop/judge.js';
import { Clarification, clarificationsIn, isSignal, outcomeOf, together } from '../loop/signals.js';
import { distinct, listed } from '../text/words.js';
import { candidateOf, candidatesFor, objectsWith, thingsWithin, type Candidate } from './candidates.js';
import type { GeneralContext } from './context.js';
import { briefOf, inline } from './describe.js';
import { followFrom } from './follow.js';
import type { Data } from './json.js';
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

/** What was settled, and the questions that the rest leaves for the customer. */
export interface Assembly {
  filled: Filled[];
  open: Clarification[];
}

const MAX_ELEMENTS = 20;
const MAX_LISTED = 20;
const OWN_WORDS: Candidate = {
  value: null,
  text: 'Other values, which the customer has spelled out in whole or in part',
};

const nounOf = (field: Field): string => (field.isId && field.kind) || singular(field.label);
const meaningOf = ({ label, description }: Field): string =>
  description ? `${label} (${description.slice(0, 240)})` : label;

/** Lists the options where they are a closed set, and otherwise shows the form of an answer. */
function askFor(field: Field, candidates: readonly Candidate[], noun: string = nounOf(field)): string {
  const closed = candidates.filter(
    ({ thing, unlikely }) => !unlikely && (thing || field.choices || field.type === 'flag'),
  );
  const texts = distinct(closed.map(({ text }) => text)).slice(0, MAX_LISTED);
  if (texts.length > 0) return `Which ${noun}?${texts.map((text) => `\n- ${text}`).join('')}`;
  const example = field.examples.find(Boolean);
  return `What is the ${field.label}${example ? `, in a form such as "${example}"` : ''}?`;
}

async function choose(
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
    call: slot.callWith(valueOf(candidate)),
  }));
  const chosen = await c.judge.find({ ...choice, ...slot.choice, topic: question, question, options });
  if (!chosen && !choice.optional) throw new Clarification(question, choice.ask);
  return chosen?.value;
}

function fillScalar(c: GeneralContext, field: Field, slot: Slot): Promise<Candidate | undefined> {
  const candidates = candidatesFor(c, field, slot.subject);
  const guidance = candidates.some(({ thing }) => thing)
    ? 'Take the one that the customer has named or described, at any point.'
    : field.choices || field.type === 'flag'
      ? "Take the one that the customer's words state or come closest to."
      : 'Take an option only if it is exactly that value, with no word too many or too few. What the customer leaves unchanged or takes for granted is as in the records.';
  return choose(c, slot, candidates, {
    question: `what is the ${meaningOf(field)}? ${guidance}`,
    ask: askFor(field, candidates),
    optional: !field.required,
    exhaustive:
      field.required && (field.choices !== undefined || (field.isId && candidates[0]?.thing !== undefined)),
  });
}

/** One element after another, so that a list keeps the customer's order and can hold a thing twice. */
async function fillScalars(
  c: GeneralContext,
  field: Field,
  element: Field,
  slot: Slot,
): Promise<Candidate[]> {
  const isClosed = thingsWithin(slot.subject, field.kind).length > 0;
  const noun = nounOf(field);
  let left = candidatesFor(c, element, slot.subject);
  const taken: Candidate[] = [];
  const all = { value: left, text: `All ${left.length} of them, without exception` };
  const empty = { value: [], text: 'An empty list: the customer wants none', unlikely: true };
  const wholes: Candidate<Candidate[]>[] = isClosed
    ? left.length > 1
      ? [all]
      : []
    : field.kind || !field.required
      ? []
      : [empty];

  while (left.length > 0 && taken.length < MAX_ELEMENTS) {
    const isFirst = taken.length === 0;
    const sofar = taken.map(({ text }) => text).join('; ');
    const withAdded = (chosen: Candidate): Candidate[] =>
      wholes.find((whole) => whole === chosen)?.value ?? [...taken, chosen];
    const next = await choose(
      c,
      slot,
      isFirst ? [...wholes, ...left] : left.filter(({ unlikely }) => !unlikely || !element.kind),
      {
        question: isFirst
          ? `what goes in the ${meaningOf(field)}, as the customer wants it now? If several do, take the one that they spoke of first: you will be asked about the others.`
          : `the ${field.label} so far: ${sofar}. Which further one goes in this same list, as the customer wants it now?`,
        none: isFirst ? undefined : 'None: the list is complete',
        ask: isFirst
          ? askFor(element, left, `${noun}, one or more`)
          : `I have ${sofar}. Is there a further ${noun}?`,
        optional: !isFirst || !field.required,
        exhaustive: isFirst && isClosed && field.required,
      },
      (chosen) => withAdded(chosen).map(({ value }) => value),
    );
    if (!next) return taken;
    if (wholes.some((whole) => whole === next)) return withAdded(next);
    taken.push(next);
    left = left.filter((candidate) => candidate !== next);
  }
  if (taken.length === 0 && field.required)
    throw new Clarification(`${slot.about} ${field.key}`, askFor(element, []));
  return taken;
}

/** For each thing of an earlier list, the one that takes its place, from the records that it leads to. */
function fillReplacements(
  c: GeneralContext,
  field: Field,
  old: readonly Candidate[],
  slot: Slot,
): Promise<Candidate[]> {
  return together(
    old.map(async ({ thing, text }, position) => {
      const related = thing ? c.records.thingsOf(field.kind!, await followFrom(c, thing)) : [];
      const candidates =
        related.length > 0
          ? related.map((each) =>
              candidateOf(each, each.id === thing?.id ? 'the very same as now' : undefined),
            )
          : candidatesFor(c, field.element!);
      const chosen = await choose(
        c,
        slot,
        candidates,
        {
          question: `which ${nounOf(field)} takes the place of number ${position + 1}, ${text}? Go by the customer's wishes and their order of preference. Whatever they have not asked to change stays as it is, as far as possible.`,
          none: 'None of these is what the customer asked for, or they have not said enough to tell',
          ask: askFor(
            field,
            candidates,
            `${nounOf(field)} should take the place of ${thing ? briefOf(thing) : text}`,
          ),
        },
        ({ value }) => [...Array.from({ length: position }, () => ({})), value],
      );
      return chosen!;
    }),
  );
}

/** Several plain fields that the records hold together, as the lines of an address are. */
function groupIn(
  c: GeneralContext,
  fields: readonly Field[],
  slot: Slot,
): { group: Field[]; objects: Candidate<Data>[] } {
  const group = fields.filter(({ required, type }) => required && type !== 'list' && type !== 'object');
  const objects = group.length > 1 ? objectsWith(c, group, slot.subject) : [];
  return { group: objects.length > 0 ? group : [], objects };
}

/** An object of the records, the customer's own values (`OWN_WORDS`), or with `optional` nothing. */
function chooseObject(
  c: GeneralContext,
  slot: Slot,
  objects: Candidate[],
  what: string,
  optional: boolean,
): Promise<Candidate | undefined> {
  return choose(
    c,
    slot,
    [OWN_WORDS, ...objects],
    {
      question: `what does the customer want as ${what}? Take values from the records only if every one of them is right.`,
      none: optional
        ? 'Nothing: there is no further one'
        : 'The customer has neither given them nor pointed to a record',
      ask: `Please tell me ${what}.`,
      optional,
    },
    ({ value }) => value ?? {},
  );
}

async function fillObject(
  c: GeneralContext,
  field: Field,
  slot: Slot,
  known?: Candidate,
): Promise<Candidate> {
  const { filled, open } = await fillFields(c, field.fields, slot, known);
  if (open[0])
    throw new Clarification(open[0].topic, open[0].message, { ...open[0], further: open.slice(1) });
  return {
    value: valuesOf(filled),
    text: filled.map((each) => `${each.field.label}: ${each.text}`).join(', '),
  };
}

async function fillObjects(
  c: GeneralContext,
  field: Field,
  element: Field,
  slot: Slot,
): Promise<Candidate[]> {
  const taken: Candidate[] = [];
  while (taken.length < MAX_ELEMENTS) {
    const values = taken.map(({ value }) => value);
    const sofar = taken.length > 0 ? `, after (${taken.map(({ text }) => text).join('), (')})` : '';
    const inner = { ...slot, callWith: (value: unknown) => slot.callWith([...values, value]) };
    const objects = groupIn(c, element.fields, slot).objects.filter(
      ({ text }) => !taken.some((each) => each.text === text),
    );
    const what = `entry ${taken.length + 1} of the ${field.label}${sofar}`;
    const optional = taken.length > 0 || !field.required;
    const start =
      optional || objects.length > 0 ? await chooseObject(c, inner, objects, what, optional) : OWN_WORDS;
    const next =
      start && (await fillObject(c, element, { ...inner, about: `${slot.about}, ${what}` }, start));
    if (!next || taken.some(({ text }) => text === next.text)) break;
    taken.push(next);
  }
  return taken;
}

async function fillField(
  c: GeneralContext,
  field: Field,
  slot: Slot,
  replaces: Filled | undefined,
): Promise<Filled | undefined> {
  const { element } = field;
  if (element) {
    const elements = await (replaces
      ? fillReplacements(c, field, replaces.elements ?? [], slot)
      : (element.type === 'object' ? fillObjects : fillScalars)(c, field, element, slot));
    if (elements.length === 0 && !field.required) return undefined;
    const text = elements.map((each) => each.text).join('; ') || 'none';
    return { field, elements, replaces, text, value: elements.map(({ value }) => value) };
  }
  if (field.type !== 'object') {
    const chosen = await fillScalar(c, field, slot);
    return chosen && { ...chosen, field };
  }
  const known = field.required
    ? undefined
    : await chooseObject(c, slot, groupIn(c, field.fields, slot).objects, `the ${field.label}`, true);
  if (!field.required && !known) return undefined;
  return {
    ...(await fillObject(c, field, { ...slot, about: `${slot.about}, ${field.label}` }, known)),
    field,
  };
}

export const valuesOf = (filled: readonly Filled[]): Data =>
  Object.fromEntries(filled.map(({ field, value }) => [field.key, value]));

/** All fields side by side, so that their choices share requests. `known` is the choice of `chooseObject`, if made. */
export async function fillFields(
  c: GeneralContext,
  fields: readonly Field[],
  slot: Slot,
  known?: Candidate,
): Promise<Assembly> {
  const { group, objects } = groupIn(c, fields, slot);
  const what = `the ${listed(group.map(({ label }) => label))}`;
  const whole =
    known ??
    (group.length > 0 && !slot.choice?.harmless ? chooseObject(c, slot, objects, what, false) : undefined);
  const work: Promise<Filled | undefined>[] = [];
  for (const field of fields) {
    const inner = { ...slot, callWith: (value: unknown) => slot.callWith({ [field.key]: value }) };
    // `new_x_ids` after `x_ids` says what takes the place of each.
    const isPaired = field.element && field.kind && field.label.startsWith('new ');
    const earlier = isPaired
      ? work[fields.findIndex(({ kind, element }) => element && kind === field.kind)]
      : undefined;
    const fill = async (): Promise<Filled | undefined> => {
      const value = group.includes(field)
        ? ((await whole)?.value as Data | null | undefined)?.[field.key]
        : undefined;
      if (value !== undefined) return { field, value, text: inline(value) };
      return fillField(c, field, inner, await earlier);
    };
    work.push(fill());
  }
  const outcomes = await Promise.all(work.map((each) => outcomeOf(() => each)));
  return {
    filled: outcomes.flatMap((outcome) => (!outcome || isSignal(outcome) ? [] : outcome)),
    open: distinct(clarificationsIn(outcomes), ({ message }) => message),
  };
}
