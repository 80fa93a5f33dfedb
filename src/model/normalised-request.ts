/** Whether two requests ask a model the same thing, although their text differs. */
import { canonical, isObject, type JsonObject } from '../util/json.js';
import { fitsRedacted } from '../util/secrets.js';

/** Labels for the provider's books and caches, which no model reads. */
const LABEL =
  /^(user|metadata|safety_identifier|prompt_cache_key|store|(request|session|trace)_id|litellm_\w+)$/;
const CALL_ID = /^(id|tool_call_id|call_id|tool_use_id)$/;
const CONTEXT_CHARS = 40;
const MAX_CONTEXT_CHARS = 200;

const isToolResult = (item: unknown): boolean =>
  isObject(item) &&
  ('tool_call_id' in item || 'tool_use_id' in item || ('call_id' in item && 'output' in item));

/** Calls that overlap finish in any order, and a loop may list their results as they come. */
function withResultsSorted(items: unknown[]): unknown[] {
  const runs: unknown[][] = [];
  for (const [index, item] of items.entries()) {
    if (isToolResult(item) && isToolResult(items[index - 1])) runs.at(-1)!.push(item);
    else runs.push([item]);
  }
  return runs.flatMap((run) => run.sort((a, b) => (canonical(a) < canonical(b) ? -1 : 1)));
}

/** A request without its labels, with call ids numbered as they first appear, and with results in one order. */
export function normaliseRequest(body: JsonObject, historyField: string): JsonObject {
  const ids = new Map<string, string>();
  const numbered = (id: string): string => ids.get(id) ?? ids.set(id, `#${ids.size}`).get(id)!;
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return withResultsSorted(value.map(visit));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => {
      // A call's `input` holds its arguments, where an `id` is data.
      if (key === 'input') return [key, item];
      return [key, CALL_ID.test(key) && typeof item === 'string' ? numbered(item) : visit(item)];
    });
    return Object.fromEntries(entries);
  };
  const settings = Object.entries(body).filter(([key]) => !LABEL.test(key));
  return { ...Object.fromEntries(settings), [historyField]: visit(body[historyField]) };
}

/** Where two JSON values first differ, with the text around that place. What was redacted may be anything. */
export function firstDifference(recorded: unknown, now: unknown, path: string = ''): string | null {
  if (recorded === now) return null;
  if (typeof recorded === 'string' && typeof now === 'string' && fitsRedacted(recorded, now)) return null;
  if (Array.isArray(recorded) ? Array.isArray(now) : isObject(recorded) && isObject(now)) {
    const [left, right] = [recorded as JsonObject, now as JsonObject];
    for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
      const inner = Array.isArray(now) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
      const difference = firstDifference(left[key], right[key], inner);
      if (difference) return difference;
    }
    return null;
  }
  const [was = '', is = ''] = [recorded, now].map((value) => JSON.stringify(value) ?? 'absent');
  let at = 0;
  while (at < was.length && was[at] === is[at]) at++;
  // Whole words only: a piece of a secret would not be known for one.
  const around = (text: string): string => {
    const from = Math.max(text.lastIndexOf(' ', at - CONTEXT_CHARS) + 1, at - MAX_CONTEXT_CHARS);
    const to = Math.min(
      `${text} `.indexOf(' ', Math.min(at + 2 * CONTEXT_CHARS, text.length)),
      at + MAX_CONTEXT_CHARS,
    );
    return `${from > 0 ? '…' : ''}${text.slice(from, to)}${text.length > to ? '…' : ''}`;
  };
  return `${path} was ${around(was)} and is now ${around(is)}`;
}

/** Whether two requests differ only in the order in which they quote `texts`. */
export function reorders(recorded: JsonObject, now: JsonObject, texts: readonly string[]): boolean {
  const quoted = texts.map((text) => JSON.stringify(text).slice(1, -1)).sort((a, b) => b.length - a.length);
  const outline = (request: JsonObject): string => {
    const counts: number[] = [];
    const rest = quoted.reduce((text, quote) => {
      const pieces = text.split(quote);
      counts.push(pieces.length);
      return pieces.join('\0');
    }, canonical(request));
    return `${counts.join()}${rest}`;
  };
  return texts.length > 1 && outline(recorded) === outline(now);
}
