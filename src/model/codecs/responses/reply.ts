import * as z from 'zod';
import { isObject, type JsonObject, objectsOf } from '../../../util/json.js';
import {
  callsIn,
  type ModelReply,
  type ModelRequest,
  type Part,
  type ReplyTokens,
  type ScoredToken,
} from '../../request.js';
import { decodeLogprobs, encodeLogprobs, logprobsSchema } from '../logprobs.js';
import { seal } from '../sealed.js';
import { Unsupported } from '../translation.js';
import { compactionItem } from './compaction.js';
import { isPhase, ITEM_TYPES, itemSchema, partsOfItem } from './items.js';
import { encodeCall } from './tools.js';

const count = z.number().min(0);
const detail = count.nullish().catch(null);
const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  total_tokens: detail,
  input_tokens_details: z.object({ cached_tokens: detail, cache_write_tokens: detail }).nullish(),
  output_tokens_details: z.object({ reasoning_tokens: detail }).nullish(),
});

/** No prompt has 0 tokens, so that is a placeholder for missing usage. */
export function decodeTokens(body: JsonObject): ReplyTokens | null {
  const usage = usageSchema.safeParse(body.usage).data;
  if (!usage || usage.input_tokens === 0) return null;
  const { input_tokens: input, input_tokens_details: cache } = usage;
  return {
    input,
    // Some providers count thinking only in the total.
    output: Math.max(usage.output_tokens, (usage.total_tokens ?? 0) - input),
    cached: Math.min(cache?.cached_tokens ?? 0, input),
    cacheWrites: cache?.cache_write_tokens ?? null,
    reasoning: usage.output_tokens_details?.reasoning_tokens ?? null,
    ...(typeof body.service_tier === 'string' && { tier: body.service_tier }),
  };
}

const responseSchema = z.object({
  id: z.string().nullish(),
  model: z.string().nullish(),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(z.looseObject({ type: z.string() })),
});
const outputSchema = z.array(itemSchema);
const scoredSchema = z.object({ content: z.array(z.object({ logprobs: logprobsSchema })) });

function decodeOutput(output: readonly { type: string }[]): Part[] | undefined {
  const known = output.filter(({ type }) => ITEM_TYPES.includes(type));
  try {
    return outputSchema.safeParse(known).data?.flatMap(partsOfItem);
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

export function decodeReply(given: JsonObject): ModelReply | null {
  const body = responseSchema.safeParse(given).data;
  const parts = body && decodeOutput(body.output);
  if (!parts) return null;
  const status = body.status ?? 'completed';
  const reason = body.incomplete_details?.reason;
  let finish: ModelReply['finish'] = 'failed';
  if (status === 'completed') finish = callsIn(parts).length > 0 ? 'calls' : 'stop';
  if (status === 'incomplete') finish = reason === 'content_filter' ? 'filtered' : 'length';
  const scored = body.output
    .flatMap((item) => (item.type === 'message' && scoredSchema.safeParse(item).data?.content) || [])
    .flatMap(({ logprobs }) => logprobs ?? []);
  // The request comes back inside each reply, and would fill the recording.
  const { instructions: _, tools: __, ...kept } = given;
  return {
    id: body.id ?? undefined,
    model: body.model,
    parts,
    finish,
    finishLabel: reason ?? status,
    logprobs: scored.length > 0 ? decodeLogprobs(scored) : undefined,
    tokens: decodeTokens(given),
    raw: { api: 'responses', body: kept },
  };
}

export interface OutputItem extends JsonObject {
  id: string;
}

function encodeOutput(
  { id: replyId, parts, logprobs = [] }: ModelReply,
  forms: ModelRequest['forms'],
): OutputItem[] {
  let unsent: ScoredToken[] = logprobs;
  const hasCalls = callsIn(parts).length > 0;
  return parts.flatMap((part, index): OutputItem[] => {
    const id = `${replyId}_${index}`;
    if (part.type === 'call') return [{ id: `fc_${id}`, ...encodeCall(part.call, forms) }];
    if (part.type === 'text') {
      if (part.text === '' && hasCalls) return [];
      const before = parts[index - 1];
      const text = {
        type: 'output_text',
        text: part.text,
        annotations: [],
        logprobs: encodeLogprobs(unsent),
      };
      unsent = [];
      const message = { id: `msg_${id}`, type: 'message', status: 'completed', role: 'assistant' };
      return [{ ...message, content: [text], ...(isPhase(before) && { phase: before.state }) }];
    }
    const { api, state, text } = part;
    if (api === 'responses') return isObject(state) ? [{ ...state, id: String(state.id ?? `rs_${id}`) }] : [];
    const summary = text ? [{ type: 'summary_text', text }] : [];
    return [{ id: `rs_${id}`, type: 'reasoning', summary, encrypted_content: seal(part) }];
  });
}

export interface ResponseBody extends JsonObject {
  output: OutputItem[];
}

/** A response before its model has answered. */
export function pendingResponse(id: string | undefined, model: string | null | undefined): ResponseBody {
  return {
    id: `resp_${id}`,
    object: 'response',
    created_at: 0,
    model,
    status: 'in_progress',
    error: null,
    incomplete_details: null,
    output: [],
    // Clients' types require these, and none reads them.
    parallel_tool_calls: true,
    tool_choice: 'auto',
    tools: [],
  };
}

const INCOMPLETE: Partial<Record<ModelReply['finish'], string>> = {
  length: 'max_output_tokens',
  filtered: 'content_filter',
};

export function encodeReply(reply: ModelReply, request?: ModelRequest): ResponseBody {
  const { raw, id, model, finish, tokens } = reply;
  if (raw?.api === 'responses') return raw.body as ResponseBody;
  const reason = INCOMPLETE[finish];
  return {
    ...pendingResponse(id, model),
    status: reason ? 'incomplete' : 'completed',
    incomplete_details: reason ? { reason } : null,
    output: request?.compacts ? [compactionItem(reply)] : encodeOutput(reply, request?.forms),
    ...(tokens && {
      usage: {
        input_tokens: tokens.input,
        input_tokens_details: { cached_tokens: tokens.cached, cache_write_tokens: tokens.cacheWrites ?? 0 },
        output_tokens: tokens.output,
        output_tokens_details: { reasoning_tokens: tokens.reasoning ?? 0 },
        total_tokens: tokens.input + tokens.output,
      },
    }),
  };
}

export const renameCalls = (body: JsonObject, rename: (name: string) => string): JsonObject => ({
  ...body,
  output: objectsOf(body.output).map((item) =>
    item.type === 'function_call' ? { ...item, name: rename(String(item.name)) } : item,
  ),
});
