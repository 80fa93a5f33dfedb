import { isObject, type JsonObject, tryParse } from '../../../util/json.js';
import type { ModelReply, ModelRequest } from '../../request.js';
import type { ServerEvent } from '../codec.js';
import { encodeReply } from './reply.js';

export function encodeEvents(reply: ModelReply, request: ModelRequest): ServerEvent[] {
  const { choices, usage, ...head } = encodeReply(reply, request);
  const [{ message, finish_reason: finish, logprobs = null }] = choices;
  const base = { id: 'chatcmpl-twoloop', created: 0, ...head, object: 'chat.completion.chunk' };
  const delta = {
    ...message,
    role: undefined,
    tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })),
  };
  const reason = finish ?? (message.tool_calls ? 'tool_calls' : 'stop');
  const options = request.raw?.body.stream_options;
  const includeUsage = isObject(options) && options.include_usage === true;
  const chunks = [
    // The role comes alone, as from OpenAI: its client counts a first chunk's logprobs twice.
    { ...base, choices: [{ index: 0, delta: { role: 'assistant' }, logprobs: null, finish_reason: null }] },
    { ...base, choices: [{ index: 0, delta, logprobs, finish_reason: null }] },
    { ...base, choices: [{ index: 0, delta: {}, logprobs: null, finish_reason: reason }] },
    ...(includeUsage && usage ? [{ ...base, choices: [], usage }] : []),
  ];
  return [...chunks.map((chunk) => ({ data: JSON.stringify(chunk) })), { data: '[DONE]' }];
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

export function joinEvents(events: readonly ServerEvent[]): JsonObject | null {
  const body: JsonObject = {};
  const choice: JsonObject = {};
  for (const { data } of events) {
    if (data.trim() === '[DONE]') {
      const { delta = {}, ...rest } = choice;
      return { ...body, object: 'chat.completion', choices: [{ ...rest, message: delta }] };
    }
    const chunk = tryParse(data);
    if (!isObject(chunk)) return null;
    if (chunk.error) return chunk;
    for (const key of ['id', 'created', 'model', 'system_fingerprint', 'service_tier', 'usage'])
      body[key] = chunk[key] ?? body[key];
    const first: unknown = Array.isArray(chunk.choices) ? chunk.choices[0] : undefined;
    if (isObject(first)) mergeDelta(choice, first);
  }
  return null;
}
