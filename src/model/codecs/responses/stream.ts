import { isObject, type JsonObject, objectsOf, tryParse } from '../../../util/json.js';
import type { ModelReply, ModelRequest } from '../../request.js';
import { chat } from '../chat/codec.js';
import type { KeepAlive, ServerEvent } from '../codec.js';
import { namedEvent } from '../translation.js';
import { encodeReply, type OutputItem, pendingResponse } from './reply.js';

type StreamEvent = JsonObject & { type: string };

/** An item as it starts, and the events that fill it in. */
function unfold(item: OutputItem): [JsonObject, StreamEvent[]] {
  const { type, name, arguments: args } = item;
  if (type === 'function_call') {
    return [
      { ...item, status: 'in_progress', arguments: '' },
      [
        { type: 'response.function_call_arguments.delta', delta: args },
        { type: 'response.function_call_arguments.done', name, arguments: args },
      ],
    ];
  }
  if (type === 'custom_tool_call') {
    return [
      { ...item, status: 'in_progress', input: '' },
      [
        { type: 'response.custom_tool_call_input.delta', delta: item.input },
        { type: 'response.custom_tool_call_input.done', input: item.input },
      ],
    ];
  }
  if (type === 'reasoning') {
    const events = objectsOf(item.summary).flatMap((part, summary_index) => [
      { type: 'response.reasoning_summary_part.added', summary_index, part: { ...part, text: '' } },
      { type: 'response.reasoning_summary_text.delta', summary_index, delta: part.text },
      { type: 'response.reasoning_summary_text.done', summary_index, text: part.text },
      { type: 'response.reasoning_summary_part.done', summary_index, part },
    ]);
    return [{ ...item, summary: [] }, events];
  }
  if (type !== 'message') return [item, []];
  const events = objectsOf(item.content).flatMap((part, content_index) => [
    { type: 'response.content_part.added', content_index, part: { ...part, text: '', logprobs: [] } },
    { type: 'response.output_text.delta', content_index, delta: part.text, logprobs: part.logprobs },
    { type: 'response.output_text.done', content_index, text: part.text, logprobs: part.logprobs },
    { type: 'response.content_part.done', content_index, part },
  ]);
  return [{ ...item, status: 'in_progress', content: [] }, events];
}

function itemEvents(item: OutputItem, output_index: number): StreamEvent[] {
  const [started, events] = unfold(item);
  return [
    { type: 'response.output_item.added', output_index, item: started },
    ...events.map((event) => ({ ...event, item_id: item.id, output_index })),
    { type: 'response.output_item.done', output_index, item },
  ];
}

export function encodeEvents(reply: ModelReply, request: ModelRequest, sent: number = 0): ServerEvent[] {
  const response = encodeReply(reply, request);
  const pending = { ...response, status: 'in_progress', incomplete_details: null, output: [], usage: null };
  return [
    ...(sent === 0 ? [{ type: 'response.created', response: pending }] : []),
    { type: 'response.in_progress', response: pending },
    ...response.output.flatMap(itemEvents),
    { type: response.status === 'incomplete' ? 'response.incomplete' : 'response.completed', response },
  ].map((event, index) => namedEvent({ ...event, sequence_number: sent + index }));
}

/** Real events, since clients do not take a comment line for a sign of life. */
export const keepAlive: KeepAlive = {
  event: (sent, { id, model }) =>
    namedEvent({
      type: sent === 0 ? 'response.created' : 'response.in_progress',
      response: pendingResponse(id, model),
      sequence_number: sent,
    }),
  // The API documents the flat fields, and the openai packages throw only on the nested ones.
  error: (sent, error) =>
    namedEvent({
      type: 'error',
      code: error.code,
      message: error.message,
      param: null,
      ...chat.encodeError(error),
      sequence_number: sent,
    }),
};

/** The last event holds the whole response, though some servers leave out the items that they sent before. */
export function joinEvents(events: readonly ServerEvent[]): JsonObject | null {
  const items: unknown[] = [];
  for (const { data } of events) {
    const event = tryParse(data);
    if (!isObject(event)) return null;
    const { type, response } = event;
    if (type === 'error' || event.error) return { error: event.error ?? event };
    if (type === 'response.output_item.done') items.push(event.item);
    if (/^response\.(completed|incomplete|failed)$/.test(String(type)) && isObject(response))
      return objectsOf(response.output).length > 0 ? response : { ...response, output: items };
  }
  return null;
}
