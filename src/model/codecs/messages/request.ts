import * as z from 'zod';
import { isObject, type JsonObject } from '../../../util/json.js';
import type { ModelRequest } from '../../request.js';
import type { Codec } from '../codec.js';
import {
  assertTranslatable,
  capped,
  hostedTool,
  jsonObject,
  optional,
  toolSettings,
  piecesAt,
  withOrigins,
  withSettings,
} from '../translation.js';
import { decodeMessage, encodeMessages, messageSchema, textBlocks, textsSchema } from './blocks.js';
import { decodeTools } from './tools.js';

/**
 * The format requires a limit, so this one stands for none, in both directions. Clients that want none ask for
 * up to 128,000 tokens, which many models of other makers refuse.
 */
const UNLIMITED_TOKENS = 16_384;

const serial = { disable_parallel_tool_use: optional(z.boolean()) };
const formatSchema = optional(z.object({ schema: jsonObject }));
const requestSchema = z.object({
  model: optional(z.string()),
  system: optional(textsSchema),
  messages: z.array(messageSchema).min(1),
  tools: optional(z.array(jsonObject)),
  tool_choice: optional(
    z.discriminatedUnion('type', [
      z.object({ type: z.enum(['auto', 'any', 'none']), ...serial }),
      z.object({ type: z.literal('tool'), name: z.string(), ...serial }),
    ]),
  ),
  mcp_servers: optional(z.array(z.unknown())),
  output_config: optional(z.object({ format: formatSchema })),
  output_format: formatSchema,
  stop_sequences: optional(z.array(z.string())),
  max_tokens: optional(z.number()),
  stream: optional(z.boolean()),
});

const CHOICES = { auto: 'auto', any: 'required', none: 'none' } as const;

export function decodeRequest(given: unknown): ModelRequest {
  const { tool_choice: choice, max_tokens: limit = Infinity, ...body } = requestSchema.parse(given);
  if (body.mcp_servers?.length) throw hostedTool('mcp_servers');
  const system = body.system?.join('\n\n');
  const messages = body.messages.flatMap(decodeMessage);
  const format = body.output_config?.format ?? body.output_format;
  const raw = { api: 'messages' as const, body: given as JsonObject };
  const tools = decodeTools(body.tools ?? [], raw.body.messages as JsonObject[]);
  const loaded = messages.flatMap((message) => (message.role === 'tool' && message.loads) || []);
  const deferred = loaded.filter((name) =>
    body.tools?.some((tool) => tool.name === name && tool.defer_loading),
  );
  return {
    raw,
    deferred: deferred.length > 0 ? new Set(deferred) : undefined,
    model: body.model,
    messages: system ? [{ role: 'system', text: system }, ...messages] : messages,
    tools: tools.length > 0 ? tools : undefined,
    toolChoice: choice && (choice.type === 'tool' ? { name: choice.name } : CHOICES[choice.type]),
    parallelCalls: choice?.disable_parallel_tool_use ? false : undefined,
    format: format && { type: 'json_schema', name: 'output', schema: format.schema },
    stop: body.stop_sequences,
    maxTokens: limit < UNLIMITED_TOKENS ? limit : undefined,
    stream: body.stream,
  };
}

function encodeChoice({ toolChoice, parallelCalls }: Partial<ModelRequest>): JsonObject | undefined {
  const isSerial = parallelCalls === false && toolChoice !== 'none';
  if (!toolChoice && !isSerial) return undefined;
  const choice = isObject(toolChoice)
    ? { type: 'tool', name: toolChoice.name }
    : { type: toolChoice === 'required' ? 'any' : (toolChoice ?? 'auto') };
  return isSerial ? { ...choice, disable_parallel_tool_use: true } : choice;
}

/** Thinking is paid out of `max_tokens`, and the API refuses a limit that does not exceed its budget. */
const thinkingBudget = ({ thinking }: JsonObject): number =>
  (isObject(thinking) && Number(thinking.budget_tokens)) || 0;

export const encodeRequest: Codec['encodeRequest'] = (request, model, sending) => {
  assertTranslatable(request);
  const { format, stop, deferred, maxTokens = UNLIMITED_TOKENS } = request;
  // A thinking block is refused anywhere but in its own place, and one may always be left out.
  const messages = sending ? withOrigins(request.messages, sending, false) : request.messages;
  const firstSaid = messages.findIndex(({ role }) => role !== 'system');
  const leading = messages.slice(0, Math.max(firstSaid, 0));
  const instructions = leading.map((message) => (message.role === 'system' ? message.text : '')).join('\n\n');
  // Every caller's request is marked alike: after the instructions, which episodes share, and at its end.
  const { cache_control = { type: 'ephemeral' } } = model.args;
  const system = piecesAt(instructions, cache_control ? request.stableUpTo : 0)
    .flatMap(textBlocks)
    .map((block) => (cache_control ? { ...block, cache_control } : block));
  const offered = toolSettings(request);
  const limit = maxTokens + thinkingBudget(model.args);
  const body = {
    system: system.length > 0 ? system : undefined,
    messages: encodeMessages(messages.slice(leading.length), deferred),
    tools: offered.tools?.map(({ name, description, parameters, strict }) => ({
      name,
      description,
      input_schema: { type: 'object', ...parameters },
      strict: strict || undefined,
      defer_loading: deferred?.has(name) || undefined,
    })),
    tool_choice: encodeChoice(offered),
    output_config:
      format?.type === 'json_schema' ? { format: { type: format.type, schema: format.schema } } : undefined,
    // The API refuses a blank one. The gateway cuts the answer there itself.
    stop_sequences: stop?.some((text) => text.trim()) ? stop.filter((text) => text.trim()) : undefined,
    cache_control,
  };
  const pinned = withSettings(body, model);
  const shortLimit = thinkingBudget(model.args) === 0 ? request.shortLimit : undefined;
  return capped({ ...pinned, max_tokens: pinned.max_tokens ?? limit }, 'max_tokens', shortLimit, model.args);
};
