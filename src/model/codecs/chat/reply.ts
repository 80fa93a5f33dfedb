import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { AssistantMessage } from '../../../protocol.js';
import type { JsonObject } from '../../../util/json.js';
import type { ModelReply, ModelRequest, ReplyTokens } from '../../request.js';
import { freeTextOf } from '../free-text.js';
import { decodeLogprobs, encodeLogprobs, logprobsSchema } from '../logprobs.js';
import { decodeParts, encodeAnswer } from './messages.js';

const count = z.number().min(0);
const detail = count.nullish().catch(null);
const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: detail,
  prompt_tokens_details: z.object({ cached_tokens: count.nullish(), cache_write_tokens: detail }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: detail }).nullish().catch(null),
  prompt_cache_hit_tokens: count.nullish(),
});

/** No prompt has 0 tokens, so that is a placeholder for missing usage. */
export function decodeTokens(body: JsonObject): ReplyTokens | null {
  const usage = usageSchema.safeParse(body.usage).data;
  if (!usage || usage.prompt_tokens === 0) return null;
  const cached = usage.prompt_tokens_details?.cached_tokens || usage.prompt_cache_hit_tokens || 0;
  // Gemini and xAI count thinking in the total alone.
  const hidden = Math.max(0, (usage.total_tokens ?? 0) - usage.prompt_tokens - usage.completion_tokens);
  return {
    input: usage.prompt_tokens,
    output: usage.completion_tokens + hidden,
    cached: Math.min(cached, usage.prompt_tokens),
    cacheWrites: usage.prompt_tokens_details?.cache_write_tokens ?? null,
    reasoning: usage.completion_tokens_details?.reasoning_tokens ?? (hidden || null),
    ...(typeof body.service_tier === 'string' && { tier: body.service_tier }),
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
  logprobs: z.looseObject({ content: logprobsSchema }).nullish().catch(null),
});

const completionSchema = z.looseObject({
  model: z.string().nullish(),
  system_fingerprint: z.string().nullish(),
  choices: z.tuple([choiceSchema], z.unknown()).transform(([first]): [typeof first] => [first]),
});

/** The first label of each reason is the one that we send. */
const FINISHES = new Map<unknown, ModelReply['finish']>([
  ['stop', 'stop'],
  ['tool_calls', 'calls'],
  ['length', 'length'],
  ['content_filter', 'filtered'],
  ...['error', 'aborted', 'insufficient_system_resource'].map((label) => [label, 'failed'] as const),
]);

export function decodeReply(given: JsonObject): ModelReply | null {
  const body = completionSchema.safeParse(given).data;
  if (!body) return null;
  const [{ message, finish_reason: finishLabel, logprobs }] = body.choices;
  return {
    id: typeof body.id === 'string' ? body.id : undefined,
    model: body.model,
    fingerprint: body.system_fingerprint,
    parts: decodeParts(message),
    finish: FINISHES.get(finishLabel) ?? (message.tool_calls ? 'calls' : 'stop'),
    finishLabel,
    logprobs: logprobs?.content ? decodeLogprobs(logprobs.content) : undefined,
    tokens: decodeTokens(body),
    raw: { api: 'chat', body },
  };
}

interface Completion extends JsonObject {
  choices: [{ index?: number; message: AssistantMessage; finish_reason?: unknown; logprobs?: unknown }];
}

function encodeCompletion({ raw, id, model, parts, finish, logprobs, tokens }: ModelReply): Completion {
  if (raw?.api === 'chat') return raw.body as Completion;
  const [label] = [...FINISHES].find(([, reason]) => reason === finish) ?? [];
  const usage = tokens && {
    prompt_tokens: tokens.input,
    completion_tokens: tokens.output,
    total_tokens: tokens.input + tokens.output,
    ...((tokens.cached || tokens.cacheWrites) && {
      prompt_tokens_details: { cached_tokens: tokens.cached, cache_write_tokens: tokens.cacheWrites },
    }),
    ...(tokens.reasoning && { completion_tokens_details: { reasoning_tokens: tokens.reasoning } }),
  };
  const choice = {
    index: 0,
    message: encodeAnswer(parts),
    finish_reason: label,
    ...(logprobs && { logprobs: { content: encodeLogprobs(logprobs) } }),
  };
  return { id: `chatcmpl-${id}`, object: 'chat.completion', created: 0, model, choices: [choice], usage };
}

export function encodeReply(reply: ModelReply, request?: ModelRequest): Completion {
  const completion = encodeCompletion(reply);
  const forms = request?.forms;
  const [choice] = completion.choices;
  if (!forms || !choice.message.tool_calls) return completion;
  const calls = choice.message.tool_calls.map((call) => {
    const { name, arguments: args } = call.function;
    return forms.has(name)
      ? { id: call.id, type: 'custom', custom: { name, input: freeTextOf(args) } }
      : call;
  });
  const message = { ...choice.message, tool_calls: calls } as AssistantMessage;
  return { ...completion, choices: [{ ...choice, message }] };
}

export function renameCalls(body: JsonObject, rename: (name: string) => string): Completion {
  const renamed = structuredClone(body) as Completion;
  for (const call of renamed.choices[0].message.tool_calls ?? [])
    call.function.name = rename(call.function.name);
  return renamed;
}
