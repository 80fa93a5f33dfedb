/** The values that one field may take. Each comes from the schema, the customer's words or a record. */
import { distinct, listed } from '../text/words.js';
import type { GeneralContext } from './context.js';
import { briefOf, inline, isUsable, valueText } from './describe.js';
import { isScalar, type Data, type Scalar } from './json.js';
import { labelOf, sameKind, singular } from './keys.js';
import { titleOf, type Entry, type Thing } from './records.js';
import type { Field } from './schema.js';
import { numbersIn, textSpans } from './spans.js';

export interface Candidate<T = unknown> {
  value: T;
  text: string;
  source?: string;
  thing?: Thing;
  unlikely?: boolean;
  /** Said after it when it is listed for the customer. */
  note?: string;
  /** It leads to these words, and to no value. */
  say?: string;
}

const SAID = "the customer's words";
const MAX_RECORDED = 5;
const MAX_SOURCES = 4;

const plain = (value: Scalar, source?: string, unlikely?: boolean): Candidate => ({
  value,
  text: valueText(value),
  source,
  unlikely,
});

export const candidateOf = (thing: Thing, source?: string): Candidate => ({
  value: thing.id,
  text: briefOf(thing),
  source,
  thing,
  unlikely: !isUsable(thing.data),
});

/** Each value once, with the places that hold it. */
function merged(found: readonly Candidate[]): Candidate[] {
  return distinct(found, ({ text }) => text).map((first) => {
    const same = found.filter(({ text }) => text === first.text);
    const sources = distinct(same.flatMap(({ source }) => source ?? []));
    const source =
      listed(sources.slice(0, MAX_SOURCES)) + (sources.length > MAX_SOURCES ? ', among others' : '');
    return { ...first, source: source || undefined, unlikely: same.every(({ unlikely }) => unlikely) };
  });
}

/** The subject's record comes first. */
function entriesFor({ records }: GeneralContext, subject: Thing | undefined): Entry[] {
  return distinct([...(subject ? [subject.entry] : []), ...records.withFormer]);
}

const placeOf = (entry: Entry): string => `${titleOf(entry)}${entry.former ? ' before it was changed' : ''}`;

/** The values that records hold under the field's own key. */
function recorded(c: GeneralContext, field: Field, subject: Thing | undefined): Candidate[] {
  const type = field.type === 'number' ? 'number' : 'string';
  const found = entriesFor(c, subject).flatMap((entry) =>
    entry.objects.flatMap(({ data }) =>
      Object.entries(data)
        .filter(([key]) => singular(labelOf(key)) === singular(field.label))
        .flatMap(([, value]) => [value].flat().filter(isScalar))
        .filter((value) => typeof value === type)
        .map((value) => plain(value, `in ${placeOf(entry)}`)),
    ),
  );
  return merged(found).map((each, index) => ({ ...each, unlikely: index >= MAX_RECORDED }));
}

/** The things of a kind that the subject's own record holds, with any that it holds twice. */
export function thingsWithin(subject: Thing | undefined, kind: string | undefined): Thing[] {
  if (!subject || !kind || subject !== subject.entry.self) return [];
  return subject.entry.things.filter(
    (thing) => thing.data && thing !== subject && sameKind(thing.kind, kind),
  );
}

export function candidatesFor(c: GeneralContext, field: Field, subject?: Thing): Candidate[] {
  if (field.choices) return field.choices.map((value) => plain(value));
  if (field.type === 'flag') return [plain(true), plain(false)];
  const within = thingsWithin(subject, field.kind);
  const things = within.length > 0 ? within : field.kind ? c.records.thingsOf(field.kind) : [];
  const isOnSubject = ({ id }: Thing): boolean =>
    subject?.entry.things.some((each) => each.id === id) ?? false;
  const known = things
    .toSorted((a, b) => Number(isOnSubject(b)) - Number(isOnSubject(a)))
    .map((thing) => ({
      ...candidateOf(thing, `in ${titleOf(isOnSubject(thing) ? subject!.entry : thing.entry)}`),
      note:
        within.length === 0 && isOnSubject(thing) ? `the original one of this ${subject!.kind}` : undefined,
    }));
  if (field.isId && known.length > 0) return known;

  const { heard } = c.dialogue;
  const others = recorded(c, field, subject).filter(({ value }) => !things.some(({ id }) => id === value));
  if (field.type === 'number')
    return merged([...numbersIn(heard).map((value) => plain(value, SAID)), ...others]);
  const { likely, unlikely } = textSpans(field, heard, c.today);
  const spans = [
    ...likely.map((text) => plain(text, SAID)),
    ...unlikely.map((text) => plain(text, SAID, true)),
  ];
  return [
    ...known,
    ...merged([
      ...spans.filter(({ value }) => !things.some(({ id }) => id === value)),
      ...others,
      ...(field.examples.includes('') ? [plain('')] : []),
    ]),
  ];
}

/** The objects in the records that have a value for every one of these fields. */
export function objectsWith(
  c: GeneralContext,
  fields: readonly Field[],
  subject: Thing | undefined,
): Candidate<Data>[] {
  const found = entriesFor(c, subject).flatMap((entry) =>
    entry.objects.flatMap(({ key, data }) => {
      // A search's results need not repeat what was searched for.
      const values = fields.map(
        (field) => data[field.key] ?? (entry.self ? undefined : entry.call.arguments[field.key]),
      );
      if (!values.every(isScalar) || !fields.some((field) => field.key in data)) return [];
      const value = Object.fromEntries(fields.map((field, index) => [field.key, values[index]]));
      return { value, text: inline(value), source: `${singular(labelOf(key))} in ${placeOf(entry)}` };
    }),
  );
  return merged(found) as Candidate<Data>[];
}
