import * as z from 'zod';
import { isObject, type JsonObject, objectsOf } from '../../../util/json.js';
import { callsIn, type ModelReply, type Part, type ReplyTokens } from '../../request.js';
import { seal } from '../sealed.js';
import { ANSWER_TYPES, answerBlock, decodeBlock, inputOf } from './blocks.js';

const count = z.number().min(0);
const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count.nullish(),
  cache_creation_input_tokens: count.nullish(),
  cache_creation: z.object({ ephemeral_1h_input_tokens: count }).nullish().catch(null),
  service_tier: z.string().nullish().catch(null),
  speed: z.string().nullish().catch(null),
  output_tokens_details: z.object({ thinking_tokens: count }).nullish().catch(null),
});

/** This format's `input_tokens` leaves out the cache. No prompt has 0 tokens, so that is missing usage. */
export function decodeTokens(body: JsonObject): ReplyTokens | null {
  const usage = usageSchema.safeParse(body.usage).data;
  if (!usage) return null;
  const cached = usage.cache_read_input_tokens ?? 0;
  const cacheWrites = usage.cache_creation_input_tokens ?? null;
  const input = usage.input_tokens + cached + (cacheWrites ?? 0);
  const reasoning = usage.output_tokens_details?.thinking_tokens ?? null;
  const hourCacheWrites = usage.cache_creation?.ephemeral_1h_input_tokens;
  const { output_tokens: output, service_tier: tier, speed } = usage;
  return input === 0 ? null : { input, output, cached, cacheWrites, hourCacheWrites, reasoning, tier, speed };
}

const messageSchema = z.object({
  id: z.string().nullish(),
  model: z.string().nullish(),
  content: z
    .array(z.looseObject({ type: z.string() }))
    .transform((content): unknown => content.filter(({ type }) => ANSWER_TYPES.includes(type)))
    .pipe(z.array(answerBlock)),
  stop_reason: z.string().nullish(),
});

/** The first label of each reason is the one that we send. */
const FINISHES = new Map<unknown, ModelReply['finish']>([
  ['end_turn', 'stop'],
  ['tool_use', 'calls'],
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['refusal', 'filtered'],
  ['schema_enforcement_failed', 'failed'],
]);

export function decodeReply(given: JsonObject): ModelReply | null {
  const body = messageSchema.safeParse(given).data;
  if (!body) return null;
  const parts = body.content.map(decodeBlock);
  return {
    id: body.id ?? undefined,
    model: body.model,
    parts,
    finish: FINISHES.get(body.stop_reason) ?? (callsIn(parts).length > 0 ? 'calls' : 'stop'),
    finishLabel: body.stop_reason,
    tokens: decodeTokens(given),
    raw: { api: 'messages', body: given },
  };
}

function encodePart(part: Part): JsonObject[] {
  if (part.type === 'text') return part.text === '' ? [] : [{ type: 'text', text: part.text }];
  if (part.type === 'call') {
    const { id, name, arguments: args } = part.call;
    return [{ type: 'tool_use', id, name, input: inputOf(args) }];
  }
  if (part.api === 'messages' && isObject(part.state)) return [part.state];
  return part.text
    ? [{ type: 'thinking', thinking: part.text, signature: seal(part) }]
    : [{ type: 'redacted_thinking', data: seal(part) }];
}

/** The format has no way to say that usage is unknown. The meter does not read this. */
function encodeUsage(tokens: ReplyTokens | null): JsonObject {
  const { input = 0, output = 0, cached = 0, cacheWrites, reasoning } = tokens ?? {};
  return {
    input_tokens: Math.max(0, input - cached - (cacheWrites ?? 0)),
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: cacheWrites ?? 0,
    output_tokens: output,
    ...(reasoning && { output_tokens_details: { thinking_tokens: reasoning } }),
  };
}

interface MessageBody extends JsonObject {
  content: JsonObject[];
}

export function encodeReply({ raw, id, model, parts, finish, tokens }: ModelReply): MessageBody {
  if (raw?.api === 'messages') return raw.body as MessageBody;
  // Some chat servers say `stop` beside calls, and this format's clients run tools only on `tool_use`.
  const ended = finish === 'stop' && callsIn(parts).length > 0 ? 'calls' : finish;
  const [label] = [...FINISHES].find(([, reason]) => reason === ended) ?? [];
  return {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: parts.flatMap(encodePart),
    stop_reason: label,
    stop_sequence: null,
    usage: encodeUsage(tokens),
  };
}

export const renameCalls = (body: JsonObject, rename: (name: string) => string): JsonObject => ({
  ...body,
  content: objectsOf(body.content).map((block) =>
    block.type === 'tool_use' ? { ...block, name: rename(String(block.name)) } : block,
  ),
});
