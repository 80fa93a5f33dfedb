/** Records in words, with their counts and sums. */
import { listed, sum } from '../text/words.js';
import { isRecord, isScalar, membersOf, type Data, type Scalar } from './json.js';
import { isIdKey, labelOf } from './keys.js';
import { titleOf, type Entry, type Thing } from './records.js';

const MAX_VALUE_CHARS = 300;
const MAX_BRIEF_CHARS = 360;
const MAX_DEPTH = 6;
/** A flag that says whether a thing can be had. */
const USABLE = /^(is )?(available|active|enabled|in stock)$/;

export const clipped = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1)}…`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** On one line, so that no value can pass for another part of a prompt. */
export function valueText(value: Scalar): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number')
    return !Number.isInteger(value) && Math.abs(value * 100 - Math.round(value * 100)) < 1e-6
      ? value.toFixed(2)
      : String(value);
  return value === '' ? '(empty)' : clipped(value.replace(/\s+/g, ' '), MAX_VALUE_CHARS);
}

const isBlank = (value: unknown): boolean =>
  value === null || value === undefined || (typeof value === 'object' && Object.keys(value).length === 0);

/** Any value on one line. */
export function inline(value: unknown, depth: number = 0): string {
  if (isScalar(value)) return valueText(value);
  if (isBlank(value) || depth > MAX_DEPTH) return 'none';
  const inner = (each: unknown): string =>
    isScalar(each) ? valueText(each) : `(${inline(each, depth + 1)})`;
  if (Array.isArray(value)) return value.map(inner).join(', ');
  return Object.entries(value as Data)
    .filter(([, each]) => !isBlank(each))
    .map(([key, each]) => `${/\p{Lu}.*[ -]|^\p{Lu}/u.test(key) ? key : labelOf(key)}: ${inner(each)}`)
    .join(', ');
}

export const isUsable = (data: Data = {}): boolean =>
  !Object.entries(data).some(([key, value]) => value === false && USABLE.test(labelOf(key)));

/** The sum of each number that all of them have. */
export function sumsOf(members: readonly Data[]): Record<string, number> {
  const keys = Object.keys(members[0] ?? {}).filter(
    (key) => !isIdKey(key) && members.every((member) => typeof member[key] === 'number'),
  );
  return Object.fromEntries(keys.map((key) => [key, sum(members.map((member) => member[key] as number))]));
}

export const sumsText = (sums: Record<string, number>, suffix: string): string[] =>
  Object.entries(sums).map(([key, value]) => `${labelOf(key)} ${suffix}: ${valueText(value)}`);

/** The lists and maps of objects in a record. */
export function collectionsOf(data: unknown): { label: string; members: Data[] }[] {
  const parts = Array.isArray(data)
    ? [['results', data] as const]
    : Object.entries(isRecord(data) ? data : {});
  return parts
    .map(([key, value]) => ({ label: labelOf(key), members: membersOf(value) }))
    .filter(({ members }) => members.length > 0);
}

/** The named things that a record is made up of. */
export function partsOf({ data }: Pick<Thing, 'data'>): { label: string; members: Data[] } | undefined {
  return collectionsOf(data).find(({ members }) => members.every(({ name }) => typeof name === 'string'));
}

/** An object's values but for ids and its name. `deep` takes in those of the objects that it holds. */
function attributes(data: Data, deep: boolean): string[] {
  return Object.entries(data).flatMap(([key, value]) => {
    if (isIdKey(key) || key === 'name' || (value === true && USABLE.test(labelOf(key)))) return [];
    if (isScalar(value)) return `${labelOf(key)}: ${valueText(value)}`;
    return deep && isRecord(value) ? attributes(value, false) : [];
  });
}

/** A thing with what tells it from others of its kind. */
export function briefOf(thing: Thing): string {
  const { id, data, entry } = thing;
  const name = thing.name ?? (data && entry.self?.name);
  const parts = partsOf(thing);
  const details = data
    ? attributes(
        Object.fromEntries(Object.entries(data).filter(([, value]) => value !== id && value !== name)),
        thing !== entry.self,
      )
    : [];
  if (parts) {
    const names = clipped(listed(parts.members.map((member) => valueText(member.name as string))), 200);
    details.push(`${parts.label}: ${names}`, ...sumsText(sumsOf(parts.members), 'in all'));
  }
  const head = name && name !== id ? `${valueText(name)} ${valueText(id)}` : valueText(id);
  return details.length > 0 ? `${head} (${clipped(details.join(', '), MAX_BRIEF_CHARS)})` : head;
}

/** How many there are, and the sum and range of each number. Things to choose from have no sum, nor have those of different types. */
function tally(members: Data[]): string {
  const usable = members.filter((member) => isUsable(member));
  const flag = Object.keys(members[0]!).find((key) => USABLE.test(labelOf(key)));
  const isMixed = Object.keys(members[0]!).some(
    (key) =>
      /\b(type|kind)$/.test(labelOf(key)) && members.some((member) => member[key] !== members[0]![key]),
  );
  const figures = Object.entries(usable.length > 1 && !isMixed ? sumsOf(usable) : {}).map(([key, total]) => {
    const values = usable.map((member) => member[key] as number).sort((a, b) => a - b);
    const range = `${labelOf(key)} from ${valueText(values[0]!)} to ${valueText(values.at(-1)!)}`;
    return flag ? range : `${range}, ${valueText(total)} in all`;
  });
  return [flag ? `${usable.length} ${labelOf(flag)}, of ${members.length}` : members.length, ...figures].join(
    '; ',
  );
}

function memberText(member: Data): string {
  const { name, ...rest } = member;
  return typeof name === 'string' ? `${valueText(name)}: ${inline(rest)}` : inline(member);
}

/** A whole record or a part of it, a field or a member a line. */
export function detailsOf(entry: Entry, data: unknown = entry.data): string {
  const title = `${capitalised(titleOf(entry))}:`;
  const collections = collectionsOf(data);
  const lists = collections.flatMap(({ label, members }) => [
    `- ${label} (${tally(members)}):`,
    ...members
      .toSorted((a, b) => Number(isUsable(b)) - Number(isUsable(a)))
      .map((member) => `  - ${memberText(member)}`),
  ]);
  if (!isRecord(data))
    return lists.length > 0
      ? [title, ...lists].join('\n')
      : `${title} ${typeof data === 'string' ? data.replace(/\s+/g, ' ') : inline(data)}`;
  const rest = Object.entries(data).filter(
    ([, value]) => value !== entry.self?.id && membersOf(value).length === 0,
  );
  const count =
    !entry.self && data === entry.data && entry.things.length > 1 && lists.length === 0
      ? ` (${rest.length} in all)`
      : '';
  return [
    `${title} ${rest.length > 0 ? inline(Object.fromEntries(rest)) : ''}${count}`.trim(),
    ...lists,
  ].join('\n');
}

/** The plain fields that a write has changed. */
export function changesIn(before: unknown, after: unknown): string {
  if (!isRecord(before) || !isRecord(after)) return '';
  const changed = Object.entries(after).filter(
    ([key, value]) =>
      membersOf(value).length === 0 && !Array.isArray(value) && inline(value) !== inline(before[key]),
  );
  return changed.length > 0 ? inline(Object.fromEntries(changed)) : '';
}
