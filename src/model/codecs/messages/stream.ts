import { isObject, type JsonObject, tryParse } from '../../../util/json.js';
import type { ModelReply } from '../../request.js';
import type { ServerEvent } from '../codec.js';
import { namedEvent } from '../translation.js';
import { inputOf } from './blocks.js';
import { encodeReply } from './reply.js';

/** A block as it starts, and the deltas that fill it in. */
function unfold(block: JsonObject): [JsonObject, ...JsonObject[]] {
  const { type, text, input, thinking, signature } = block;
  if (type === 'text')
    return [
      { ...block, text: '' },
      { type: 'text_delta', text },
    ];
  if (type === 'tool_use')
    return [
      { ...block, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ];
  if (type !== 'thinking') return [block];
  return [
    { ...block, thinking: '', signature: '' },
    { type: 'thinking_delta', thinking },
    { type: 'signature_delta', signature: signature ?? '' },
  ];
}

export function encodeEvents(reply: ModelReply): ServerEvent[] {
  const { content, stop_reason, stop_sequence = null, usage, ...head } = encodeReply(reply);
  const started = { ...(usage as JsonObject), output_tokens: 0 };
  return [
    {
      type: 'message_start',
      message: { ...head, content: [], stop_reason: null, stop_sequence: null, usage: started },
    },
    ...content
      .map(unfold)
      .flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    { type: 'message_delta', delta: { stop_reason, stop_sequence }, usage },
    { type: 'message_stop' },
  ].map(namedEvent);
}

const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

function append(block: JsonObject, delta: JsonObject): void {
  for (const field of ['text', 'thinking', 'signature', 'partial_json']) {
    const [before = '', more] = [block[field], delta[field]];
    if (typeof before === 'string' && typeof more === 'string') block[field] = before + more;
  }
}

const finished = ({ partial_json: args, ...block }: JsonObject): JsonObject =>
  typeof args === 'string' ? { ...block, input: inputOf(args) } : block;

export function joinEvents(events: readonly ServerEvent[]): JsonObject | null {
  let message: JsonObject = {};
  const content = new Map<unknown, JsonObject>();
  for (const { data } of events) {
    const event = tryParse(data);
    if (!isObject(event)) return null;
    switch (event.type) {
      case 'error':
        return { ...event, usage: message.usage };
      case 'message_start':
        message = fieldsOf(event.message);
        break;
      case 'content_block_start':
        content.set(event.index, fieldsOf(event.content_block));
        break;
      case 'content_block_delta':
        append(content.get(event.index) ?? {}, fieldsOf(event.delta));
        break;
      case 'message_delta': {
        // Its counts are running totals, and `null` where the first event's still hold.
        const counts = Object.entries(fieldsOf(event.usage)).filter(([, value]) => value !== null);
        const usage = { ...fieldsOf(message.usage), ...Object.fromEntries(counts) };
        message = { ...message, ...fieldsOf(event.delta), usage };
        break;
      }
      case 'message_stop':
        return { ...message, content: [...content.values()].map(finished) };
    }
  }
  return null;
}
