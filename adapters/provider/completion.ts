/** Reads what a provider sent with a 2xx status. */
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { isObject, type JsonObject, tryParse } from '../../src/util/json.js';
import type { Completion } from '../../src/model/source.js';
import type { Tokens } from '../../src/records/episode.js';

const count = z.number().min(0);
const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count.nullish() }).nullish(),
  prompt_cache_hit_tokens: count.nullish(),
});

/** `null` when usage is missing. No prompt has 0 tokens, so that is a placeholder for missing too. */
export function tokensOf(body: unknown): Tokens | null {
  const usage = usageSchema.safeParse(isObject(body) ? body.usage : undefined).data;
  if (!usage || usage.prompt_tokens === 0) return null;
  const cached = usage.prompt_tokens_details?.cached_tokens || usage.prompt_cache_hit_tokens || 0;
  return {
    input: usage.prompt_tokens,
    output: usage.completion_tokens,
    cached: Math.min(cached, usage.prompt_tokens),
  };
}

/** Some servers leave out a call's id or send its arguments as an object, and clients expect neither. */
const toolCallSchema = z.looseObject({
  id: z
    .string()
    .nullish()
    .transform((id) => id || `call_${randomUUID().slice(0, 8)}`),
  type: z.literal('function').catch('function'),
  function: z.looseObject({
    name: z.string().catch(''),
    arguments: z
      .unknown()
      .optional()
      .transform((args) => (typeof args === 'string' ? args : JSON.stringify(args ?? {}))),
  }),
});

const textParts = z
  .array(z.looseObject({ text: z.unknown().optional() }))
  .transform((parts) => parts.map(({ text }) => (typeof text === 'string' ? text : '')).join(''));

const alternative = z.looseObject({ token: z.string(), logprob: z.number().nullable() });
const choiceSchema = z.looseObject({
  message: z.looseObject({
    role: z.literal('assistant').catch('assistant'),
    content: z.union([z.string(), z.null(), textParts]).default(null),
    tool_calls: z
      .array(toolCallSchema)
      .nullish()
      .transform((calls) => (calls?.length ? calls : undefined)),
  }),
  finish_reason: z.string().nullish(),
  logprobs: z
    .looseObject({
      content: z
        .array(z.looseObject({ token: z.string(), top_logprobs: z.array(alternative).nullish() }))
        .nullish(),
    })
    .nullish()
    .catch(null),
});

const completionSchema = z.looseObject({
  model: z.string().nullish(),
  system_fingerprint: z.string().nullish(),
  choices: z.tuple([choiceSchema], z.unknown()).transform(([first]): [typeof first] => [first]),
});

export function parseCompletion(body: unknown): Completion | null {
  return completionSchema.safeParse(body).data ?? null;
}

/** Fields that a stream sends whole, perhaps more than once. Other text comes in pieces. */
const WHOLE = new Set(['id', 'type', 'role', 'name', 'format', 'finish_reason', 'native_finish_reason']);

function mergeDelta(into: JsonObject, delta: JsonObject): JsonObject {
  for (const [key, value] of Object.entries(delta)) {
    if (key === '__proto__' || value === null) continue;
    const before = into[key];
    if (typeof value === 'string' && typeof before === 'string') {
      into[key] = WHOLE.has(key) ? value || before : before + value;
    } else if (Array.isArray(value)) {
      const items: unknown[] = Array.isArray(before) ? before : [];
      for (const item of value) {
        const index = isObject(item) ? item.index : undefined;
        const twin = items.find((other) => index !== undefined && isObject(other) && other.index === index);
        if (isObject(twin) && isObject(item)) mergeDelta(twin, item);
        else items.push(item);
      }
      into[key] = items;
    } else {
      into[key] = isObject(value) && isObject(before) ? mergeDelta(before, value) : value;
    }
  }
  return into;
}

/** Joins server-sent events into the body that a plain request would have got. `null`: the stream was cut. */
export function joinStream(text: string): JsonObject | null {
  const events = text
    .split(/\r?\n/)
    .flatMap((line) => (line.startsWith('data:') ? [line.slice(5).trim()] : []));
  const body: JsonObject = {};
  const choice: JsonObject = {};
  for (const event of events) {
    if (event === '[DONE]') {
      const { delta = {}, ...rest } = choice;
      return { ...body, object: 'chat.completion', choices: [{ ...rest, message: delta }] };
    }
    const chunk = tryParse(event);
    if (!isObject(chunk)) return null;
    if (chunk.error) return chunk;
    for (const key of ['id', 'created', 'model', 'system_fingerprint', 'usage'])
      body[key] = chunk[key] ?? body[key];
    const first: unknown = Array.isArray(chunk.choices) ? chunk.choices[0] : undefined;
    if (isObject(first)) mergeDelta(choice, first);
  }
  return null;
}
