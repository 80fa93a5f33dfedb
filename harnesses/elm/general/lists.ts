/** Fills lists of plain values, and lists that replace the elements of another one for one. */
import { Clarification, Refusal, together } from '../loop/signals.js';
import { listed } from '../text/words.js';
import { candidateOf, candidatesFor, thingsWithin, type Candidate } from './candidates.js';
import type { GeneralContext } from './context.js';
import { briefOf } from './describe.js';
import { followFrom } from './follow.js';
import type { Field } from './schema.js';
import { askFor, choose, meaningOf, nounOf, type Filled, type Slot } from './slot.js';

export const MAX_ELEMENTS = 20;
const UNCLEAR: Candidate = {
  value: null,
  text: 'One that the customer has described in words that fit several of these, without saying which',
  say: 'Which one do you mean?',
};
const KEEP: Candidate = {
  value: null,
  text: 'Leave it as it is: it already is what the customer wants, or they want another only on a condition that none meets',
  say: 'It stays as it is.',
};

/** One element after another, so that a list keeps the customer's order and can hold a thing twice. */
export async function fillScalars(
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
    const alike = left.filter(
      ({ thing, text }) =>
        thing?.name && left.some((other) => other.thing?.name === thing.name && other.text !== text),
    );
    const unclear = alike.length > 0 ? [UNCLEAR] : [];
    const next = await choose(
      c,
      slot,
      [
        ...unclear,
        ...(isFirst ? [...wholes, ...left] : left.filter(({ unlikely }) => !unlikely || !element.kind)),
      ],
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
    if (next === UNCLEAR) throw new Clarification(`${slot.about} which ${field.key}`, askFor(element, alike));
    if (wholes.some((whole) => whole === next)) return withAdded(next);
    taken.push(next);
    left = left.filter((candidate) => candidate !== next);
  }
  if (taken.length === 0 && field.required)
    throw new Clarification(`${slot.about} ${field.key}`, askFor(element, []));
  return taken;
}

/** For each thing of an earlier list, the one that takes its place, from the records that it leads to. */
export function fillReplacements(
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
        [KEEP, ...candidates],
        {
          question: `which ${nounOf(field)} takes the place of number ${position + 1}, ${text}? Go by the customer's wishes and their order of preference. Whatever they have not asked to change stays as it is, as far as possible.`,
          none: 'None of these is what the customer asked for, or they have not said enough to tell',
          ask: askFor(
            field,
            candidates.filter((each) => !thing || each.thing?.id !== thing.id),
            `${nounOf(field)} should take the place of ${thing ? briefOf(thing) : text}`,
          ),
        },
        ({ value }) => [...Array.from({ length: position }, () => ({})), value],
      );
      return chosen!;
    }),
  );
}

export function listOf(field: Field, elements: Candidate[]): Filled {
  const text = elements.map((each) => each.text).join('; ') || 'none';
  return { field, elements, text, value: elements.map(({ value }) => value) };
}

/** What is to stay as it is comes off both lists. */
export function pairedWith(old: Filled, field: Field, chosen: Candidate[]): Filled {
  const elements = old.elements ?? [];
  const kept = elements.filter((_, at) => chosen[at] === KEEP);
  if (kept.length > 0 && kept.length === chosen.length) {
    const what = `replace ${listed(kept.map(({ text }) => text))}`;
    throw new Refusal({ what, why: 'I have found no other that meets your terms' });
  }
  Object.assign(
    old,
    listOf(
      old.field,
      elements.filter((_, at) => chosen[at] !== KEEP),
    ),
  );
  return {
    ...listOf(
      field,
      chosen.filter((each) => each !== KEEP),
    ),
    replaces: old,
    kept,
  };
}
