/** Follows ids from record to record. */
import { keyOf, type ToolCall } from '../loop/tools.js';
import { distinct } from '../text/words.js';
import type { GeneralContext } from './context.js';
import { singular } from './keys.js';
import type { Entry, Thing } from './records.js';

const MAX_STEPS = 3;
const MAX_RECORDS = 60;

export async function read({ tools, records }: GeneralContext, calls: readonly ToolCall[]): Promise<void> {
  await tools.read(calls);
  for (const call of calls) {
    const outcome = tools.result(call);
    if (!outcome || records.has(call)) continue;
    if (outcome.ok) records.add(call, outcome.content);
    else records.failures.push({ call, error: outcome.content });
  }
}

/** The reads that take a thing's id and nothing else. */
export function readsOf({ reads }: GeneralContext, { kind, id }: Pick<Thing, 'kind' | 'id'>): ToolCall[] {
  return reads
    .filter(({ required, subject }) => required.length === 1 && subject?.kind === kind)
    .map(({ name, subject }) => ({ name, arguments: { [subject!.key]: id } }));
}

/** The things that records mention, and say no more about. */
export function mentionsIn({ records }: GeneralContext): Thing[] {
  const things = records.all.flatMap((entry) => entry.things);
  const described = new Set(things.flatMap(({ kind, id, data }) => (data ? `${kind} ${id}` : [])));
  return things.filter(({ kind, id }) => !described.has(`${kind} ${id}`));
}

/** Whether a text has a name, however it is spaced, or one of its longer words. */
export function isSpokenOf(name: string | undefined, text: string): boolean {
  const wordsOf = (words: string): string[] => words.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const [parts, said] = [wordsOf(name ?? ''), wordsOf(text)];
  if (parts.length === 0) return false;
  const stems = new Set(said.map(singular));
  return (
    said.join('').includes(singular(parts.join(''))) ||
    parts.some((word) => word.length > 3 && stems.has(singular(word)))
  );
}

/** Reads what a record points to as a whole, and what one of its parts points to once the customer speaks of it. */
export async function follow(c: GeneralContext): Promise<void> {
  const { records, dialogue } = c;
  const isNeeded = (thing: Thing): boolean =>
    thing === thing.entry.self ||
    (thing.holder ? thing.holder === thing.entry.data : !thing.name) ||
    isSpokenOf(thing.name, dialogue.text);
  for (let step = 0; step < MAX_STEPS; step++) {
    const things = [...records.all.flatMap(({ self }) => self ?? []), ...mentionsIn(c)].filter(isNeeded);
    const calls = distinct(
      things.flatMap((thing) => readsOf(c, thing)),
      keyOf,
    ).filter((call) => !records.has(call));
    await read(c, calls.slice(0, Math.max(0, MAX_RECORDS - records.all.length)));
  }
}

/** The records that one part of a record points to. */
export async function followFrom(c: GeneralContext, { entry, data }: Thing): Promise<Entry[]> {
  const calls = entry.things
    .filter(({ holder }) => holder && holder === data)
    .flatMap((thing) => readsOf(c, thing));
  await read(c, calls);
  return c.records.all.filter(({ call }) => calls.some((each) => keyOf(each) === keyOf(call)));
}
