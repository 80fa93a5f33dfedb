/** The items of a Responses conversation, in a request's `input` and a reply's `output`. */
import * as z from 'zod';
import { isObject, type JsonObject } from '../../../util/json.js';
import {
  callsIn,
  type Image,
  imagesIn,
  type ModelMessage,
  type Part,
  type Reasoning,
  textIn,
} from '../../request.js';
import { unseal } from '../sealed.js';
import { blocks, contentOf, optional, portableId, tagged, unsupportedContent } from '../translation.js';
import { summaryMessage } from './compaction.js';
import { asFunctionItem } from './tools.js';

const TEXT_TYPES = ['input_text', 'output_text', 'text'] as const;
const pieceSchema = z
  .discriminatedUnion('type', [
    z.object({ type: z.enum(TEXT_TYPES), text: z.string() }),
    z.object({ type: z.literal('refusal'), refusal: z.string() }),
    z.object({
      type: z.literal('input_image'),
      image_url: optional(z.string()),
      detail: optional(z.string()),
    }),
  ])
  .transform((piece): string | Image => {
    if (piece.type !== 'input_image') return piece.type === 'refusal' ? piece.refusal : piece.text;
    // One with no URL names a file that is stored with the provider.
    if (!piece.image_url) throw unsupportedContent(piece.type);
    return { url: piece.image_url, detail: piece.detail };
  });
const contentSchema = blocks(
  tagged([...TEXT_TYPES, 'refusal', 'input_image'], unsupportedContent, pieceSchema),
);
const thoughts = z.array(z.looseObject({ text: z.string() })).nullish();

const knownItem = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message'),
    role: z.enum(['system', 'developer', 'user', 'assistant']),
    content: optional(contentSchema),
    phase: optional(z.string()),
  }),
  z.object({
    type: z.literal('function_call'),
    call_id: z.string(),
    name: z.string(),
    arguments: z
      .unknown()
      .transform((args) => (typeof args === 'string' ? args : JSON.stringify(args ?? {}))),
  }),
  z.object({ type: z.literal('function_call_output'), call_id: z.string(), output: contentSchema }),
  z.object({
    type: z.literal('reasoning'),
    id: optional(z.string()),
    summary: thoughts.transform((summary) => summary ?? []),
    content: thoughts.transform((content) => (content?.length ? content : undefined)),
    encrypted_content: optional(z.string()),
  }),
]);
export type Item = z.infer<typeof knownItem>;
export const ITEM_TYPES = ['message', 'function_call', 'function_call_output', 'reasoning'];

/** Rewrites an item as one of `ITEM_TYPES`, where it stands for one. A message may leave out its type. */
function plainItem(item: unknown): unknown {
  if (!isObject(item)) return item;
  if (!item.type) return { ...item, type: 'message' };
  return item.type === 'compaction' ? summaryMessage(item) : asFunctionItem(item);
}

export const itemSchema = z.preprocess(plainItem, tagged(ITEM_TYPES, unsupportedContent, knownItem));

const reasoning = (field: 'item' | 'phase', state: unknown, text: string | null): Reasoning => ({
  type: 'reasoning',
  api: 'responses',
  field,
  state,
  text,
});

/** A message's `phase` must come back as reasoning must, so it travels as reasoning, just before its text. */
export const isPhase = (part: Part | undefined): part is Reasoning & { field: 'phase' } =>
  part?.type === 'reasoning' && part.api === 'responses' && part.field === 'phase';

export function partsOfItem(item: Item): Part[] {
  switch (item.type) {
    case 'message': {
      const text: Part = { type: 'text', text: contentOf(item.content ?? [], '').text };
      return item.phase ? [reasoning('phase', item.phase, null), text] : [text];
    }
    case 'function_call':
      return [{ type: 'call', call: { id: item.call_id, name: item.name, arguments: item.arguments } }];
    case 'reasoning': {
      const text = (item.content ?? item.summary).map((thought) => thought.text).join('\n\n');
      return [unseal(item.encrypted_content) ?? reasoning('item', item, text || null)];
    }
    case 'function_call_output':
      return [];
  }
}

/** This format lets other items come between a call and its result. The others do not, so the result moves up. */
function placeOfResult(messages: readonly ModelMessage[], callId: string): number {
  const isItsCall = (part: Part): boolean => part.type === 'call' && part.call.id === callId;
  let place = messages.findLastIndex((one) => one.role === 'assistant' && one.parts.some(isItsCall)) + 1;
  if (place === 0) return messages.length;
  while (messages[place]?.role === 'tool') place++;
  return place;
}

/** The format does not mark where one answer ends. Text with no call yet ends one, unless a call follows. */
export function decodeItems(items: readonly Item[]): ModelMessage[] {
  const messages: ModelMessage[] = [];
  for (const item of items) {
    const last = messages.at(-1);
    if (item.type === 'function_call_output') {
      const callId = item.call_id;
      messages.splice(placeOfResult(messages, callId), 0, {
        role: 'tool',
        callId,
        ...contentOf(item.output),
      });
    } else if (item.type === 'message' && item.role !== 'assistant') {
      const content = contentOf(item.content ?? []);
      messages.push(
        item.role === 'user' ? { role: 'user', ...content } : { role: 'system', text: content.text },
      );
    } else if (
      last?.role === 'assistant' &&
      (item.type === 'function_call' || textIn(last.parts) === null || callsIn(last.parts).length > 0)
    ) {
      last.parts.push(...partsOfItem(item));
    } else {
      messages.push({ role: 'assistant', parts: partsOfItem(item) });
    }
  }
  return messages;
}

/** Nothing is stored with the provider, so it refuses reasoning that is only an id, or that led to nothing. */
function encodeAnswer(parts: readonly Part[]): JsonObject[] {
  const lastSaid = parts.findLastIndex(
    (part) => part.type === 'call' || (part.type === 'text' && part.text !== ''),
  );
  return parts.slice(0, lastSaid + 1).flatMap((part, index): JsonObject[] => {
    if (part.type === 'call') {
      const { id, name, arguments: args } = part.call;
      return [{ type: 'function_call', call_id: portableId(id), name, arguments: args }];
    }
    if (part.type === 'text') {
      const phase = parts.slice(0, index).findLast(isPhase)?.state;
      return part.text === '' ? [] : [{ type: 'message', role: 'assistant', content: part.text, phase }];
    }
    const { api, state } = part;
    return api === 'responses' && isObject(state) && (state.encrypted_content || state.content)
      ? [state]
      : [];
  });
}

function encodeContent(message: Exclude<ModelMessage, { role: 'assistant' }>): string | JsonObject[] {
  const { text } = message;
  const images = imagesIn(message).map(({ url, detail = 'auto' }) => ({
    type: 'input_image',
    image_url: url,
    detail,
  }));
  return images.length === 0 ? text : [...(text ? [{ type: 'input_text', text }] : []), ...images];
}

export function encodeItems(messages: readonly ModelMessage[]): JsonObject[] {
  return messages.flatMap((message) => {
    if (message.role === 'assistant') return encodeAnswer(message.parts);
    return message.role === 'tool'
      ? [
          {
            type: 'function_call_output',
            call_id: portableId(message.callId),
            output: encodeContent(message),
          },
        ]
      : [{ type: 'message', role: message.role, content: encodeContent(message) }];
  });
}
