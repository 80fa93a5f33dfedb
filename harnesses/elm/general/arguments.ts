/** Fills a call's arguments by walking its schema, one small choice for each value. */
import { Clarification, clarificationsIn, isSignal, outcomeOf, Refusal } from '../loop/signals.js';
import { distinct, listed } from '../text/words.js';
import { candidatesFor, objectsWith, type Candidate } from './candidates.js';
import type { GeneralContext } from './context.js';
import { inline } from './describe.js';
import type { Data } from './json.js';
import { fillReplacements, fillScalars, listOf, MAX_ELEMENTS, pairedWith } from './lists.js';
import type { Field } from './schema.js';
import { askFor, choose, meaningOf, type Filled, type Slot } from './slot.js';

/** What was settled, and the questions that the rest leaves for the customer. */
export interface Assembly {
  filled: Filled[];
  open: Clarification[];
}

const OWN_WORDS: Candidate = {
  value: null,
  text: 'Other values, which the customer has spelled out in whole or in part',
};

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
    text: filled.map((each) => `${each.field.title}: ${each.text}`).join(', '),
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
    if (element.type === 'object' && element.fields.length === 0)
      return fillField(c, { ...element, required: field.required }, slot, undefined);
    if (replaces)
      return pairedWith(replaces, field, await fillReplacements(c, field, replaces.elements ?? [], slot));
    const elements = await (element.type === 'object' ? fillObjects : fillScalars)(c, field, element, slot);
    return elements.length === 0 && !field.required ? undefined : listOf(field, elements);
  }
  if (field.type !== 'object') {
    const chosen = await fillScalar(c, field, slot);
    return chosen && { ...chosen, field };
  }
  if (field.fields.length === 0) {
    if (!field.required) return undefined;
    throw new Refusal({
      what: `set the ${field.title}`,
      why: 'I can fill in only fields that have fixed names',
    });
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
  const what = `the ${listed(group.map(({ title }) => title))}`;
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
  const refusal = outcomes.find((outcome) => outcome instanceof Refusal);
  if (refusal) throw refusal;
  return {
    filled: outcomes.flatMap((outcome) => (!outcome || isSignal(outcome) ? [] : outcome)),
    open: distinct(clarificationsIn(outcomes), ({ message }) => message),
  };
}
