/** What the tools have given, with the things and the ids in it. */
import { keyOf, type ToolCall } from '../loop/tools.js';
import { distinct } from '../text/words.js';
import { isRecord, isScalar, membersOf, parseResult, type Data, type Scalar } from './json.js';
import { isHandleKey, isIdKey, kindOf, labelOf, sameKind, singular, wordsIn } from './keys.js';

/** Something that has an id, or a mention of one. */
export interface Thing {
  kind: string;
  id: Scalar;
  /** Absent from a mention. */
  data?: Data;
  name?: string;
  /** The object that holds a mention. */
  holder?: Data;
  entry: Entry;
}

/** The result of one call. */
export interface Entry {
  call: ToolCall;
  data: unknown;
  /** The thing that it is the record of. */
  self?: Thing;
  things: Thing[];
  /** Every object in it, with the key that it stands under. */
  objects: { key: string; data: Data }[];
  /** A write has since replaced it. */
  former?: boolean;
  /** It is older than the last write, which may have changed any record, such as a card's balance. */
  stale?: boolean;
}

const MAX_DEPTH = 8;
const NAME_KEYS = ['name', 'title', 'label'];

const nameIn = (data: Data): string | undefined =>
  NAME_KEYS.map((key) => data[key]).find((value) => typeof value === 'string');

/** The key of an object's own id, which is told from the ids that it mentions by its kind or by a known value. */
function ownKey(data: Data, kind: string, known: readonly unknown[]): string | undefined {
  const keys = Object.keys(data).filter((key) => isHandleKey(key) && isScalar(data[key]));
  const ids = keys.filter(isIdKey);
  return (
    ids.find((key) => kindOf(key) === kind || kindOf(key) === '') ??
    ids.find((key) => known.includes(data[key])) ??
    keys.find((key) => kindOf(key) === kind) ??
    keys.find((key) => key === 'name' && ids.length === 0)
  );
}

function index(entry: Entry, value: unknown, key: string, depth: number, mapKey?: string): void {
  if (depth > MAX_DEPTH) return;
  if (Array.isArray(value)) return value.forEach((each) => index(entry, each, key, depth + 1));
  if (!isRecord(value)) return;
  const isMap = depth > 0 && membersOf(value).length > 0;
  if (isMap) return Object.entries(value).forEach(([id, each]) => index(entry, each, key, depth + 1, id));

  entry.objects.push({ key, data: value });
  const own = ownKey(value, kindOf(key), [mapKey]);
  const name = nameIn(value);
  const id = own === undefined ? mapKey : (value[own] as Scalar);
  if (id !== undefined) {
    const thing = { kind: kindOf(own ?? '') || kindOf(key), id, data: value, name, entry };
    entry.things.push(thing);
    if (depth === 0) entry.self = thing;
  }
  for (const [inner, each] of Object.entries(value)) {
    const ids =
      inner !== own && (isIdKey(inner) || Array.isArray(each)) ? [each].flat().filter(isScalar) : [];
    for (const mention of ids)
      entry.things.push({ kind: kindOf(inner), id: mention, name, holder: value, entry });
    index(entry, each, inner, depth + 1);
  }
}

export class Records {
  private entries: Entry[] = [];
  /** The reads that failed, with their errors. */
  readonly failures: { call: ToolCall; error: string }[] = [];

  /** `kinds` are those that the tools' parameters name. */
  constructor(private readonly kinds: readonly string[]) {}

  get all(): Entry[] {
    return this.entries.filter(({ former }) => !former);
  }

  /** Also the records as they were before a write, since a customer may want a value back. */
  get withFormer(): Entry[] {
    return [...this.all, ...this.entries.filter(({ former }) => former)];
  }

  /** Each thing of a kind once, from the place that says most about it. */
  thingsOf(kind: string, entries: readonly Entry[] = this.all): Thing[] {
    const rank = (thing: Thing): number => (thing === thing.entry.self ? 2 : thing.data ? 1 : 0);
    const things = entries.flatMap((entry) => entry.things).filter((thing) => sameKind(thing.kind, kind));
    return distinct(
      things.sort((a, b) => rank(b) - rank(a)),
      ({ id }) => id,
    );
  }

  recordOf(kind: string, id: unknown): Entry | undefined {
    return this.all.find(({ self }) => self && sameKind(self.kind, kind) && self.id === id);
  }

  has(call: ToolCall): boolean {
    return [...this.entries, ...this.failures].some((each) => keyOf(each.call) === keyOf(call));
  }

  add(call: ToolCall, content: string): Entry {
    const entry = this.entryOf(call, parseResult(content));
    this.entries.push(entry);
    return entry;
  }

  /** Takes a write's result as the new state of `subject` when it has that record's shape, or as a new record. */
  update(call: ToolCall, content: string, subject: Entry | undefined): Entry | undefined {
    const data = parseResult(content);
    if (!isRecord(data)) return undefined;
    const before = isRecord(subject?.data) ? Object.keys(subject.data) : [];
    if (subject && before.length > 0 && before.every((key) => key in data)) {
      const entry = this.entryOf(subject.call, data);
      this.entries = [
        ...this.entries.map((each) => (each === subject ? entry : each)),
        { ...subject, former: true },
      ];
      return entry;
    }
    const entry = this.entryOf({ name: call.name, arguments: {} }, data);
    if (!entry.self || this.recordOf(entry.self.kind, entry.self.id)) return undefined;
    this.entries.push(entry);
    return entry;
  }

  /** The kind of thing that a tool returns, by its name. */
  private kindFrom(tool: string): string {
    const words = ` ${wordsIn(tool).map(singular).join(' ')} `.split(' by ')[0] + ' ';
    return (
      this.kinds.find((kind) => words.includes(` ${kind} `)) ?? singular(words.trim().split(' ').at(-1)!)
    );
  }

  private entryOf(call: ToolCall, data: unknown): Entry {
    const entry: Entry = { call, data, things: [], objects: [] };
    const kind = this.kindFrom(call.name);
    const given = Object.entries(call.arguments);
    const [key, id] = (given.length === 1 && given.find(([name]) => isIdKey(name))) || [];
    // A record need not repeat the id that it was asked for by.
    const isOwn = key !== undefined && isScalar(id) && [kind, ''].includes(kindOf(key));
    index(entry, data, kind, 0, isOwn ? String(id) : undefined);
    if (entry.self) return entry;

    const mention = (value: unknown, name?: string): void => {
      if (typeof value === 'string' && /^\S{1,80}$/.test(value))
        entry.things.push({ kind, id: value, name, entry });
    };
    if (Array.isArray(data)) for (const value of data) mention(value);
    else if (!isRecord(data)) {
      if (wordsIn(call.name).includes('id')) mention(data);
    } else if (Object.values(data).every((value) => typeof value === 'string' && /\d/.test(value)))
      for (const [name, value] of Object.entries(data)) mention(value, name);
    return entry;
  }
}

/** How a record is named to the judge and the customer. */
export function titleOf({ self, call }: Entry): string {
  if (self) return `${self.kind} ${self.name && self.name !== self.id ? `${self.name} ` : ''}${self.id}`;
  const given = Object.values(call.arguments).flat().filter(isScalar).join(', ');
  return `the result of "${labelOf(call.name)}"${given && ` for ${given}`}`;
}
