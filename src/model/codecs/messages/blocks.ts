/** The content blocks of a Messages conversation. */
import * as z from 'zod';
import { isObject, type JsonObject, tryParse } from '../../../util/json.js';
import { type Image, imagesIn, type ModelMessage, type ModelRequest, type Part } from '../../request.js';
import { unseal } from '../sealed.js';
import {
  blocks,
  contentOf,
  jsonObject,
  optional,
  portableId,
  tagged,
  unsupportedContent,
} from '../translation.js';
import { TOOL_CHANGES } from './tools.js';

const textBlock = z.object({ type: z.literal('text'), text: z.string() });
const toolChange = z.object({ type: z.enum(TOOL_CHANGES) });
export const textsSchema = blocks(
  tagged(
    ['text', ...TOOL_CHANGES],
    unsupportedContent,
    z.discriminatedUnion('type', [textBlock, toolChange]),
  ),
).transform((list) => list.flatMap((block) => (block.type === 'text' ? [block.text] : [])));

export const answerBlock = z.discriminatedUnion('type', [
  textBlock,
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: jsonObject }),
  z.object({ type: z.literal('thinking'), thinking: z.string(), signature: optional(z.string()) }),
  z.object({ type: z.literal('redacted_thinking'), data: z.string() }),
]);
export const ANSWER_TYPES = ['text', 'tool_use', 'thinking', 'redacted_thinking'];

const imageBlock = z.object({
  type: z.literal('image'),
  source: tagged(
    ['base64', 'url'],
    (type) => unsupportedContent(`image from a ${type}`),
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('base64'), media_type: z.string(), data: z.string() }),
      z.object({ type: z.literal('url'), url: z.string() }),
    ]),
  ),
});
const resultPiece = z.discriminatedUnion('type', [
  textBlock,
  imageBlock,
  z.object({ type: z.literal('tool_reference'), tool_name: z.string() }),
]);

function decodePiece(block: z.infer<typeof resultPiece>): string | Image {
  if (block.type === 'text') return block.text;
  if (block.type === 'tool_reference') return `The tool ${block.tool_name} can now be called.\n`;
  const { source } = block;
  return { url: source.type === 'url' ? source.url : `data:${source.media_type};base64,${source.data}` };
}

const userBlock = z.discriminatedUnion('type', [
  textBlock,
  imageBlock,
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: optional(blocks(tagged(['text', 'image', 'tool_reference'], unsupportedContent, resultPiece))),
    is_error: optional(z.boolean()),
  }),
]);

export const messageSchema = z.discriminatedUnion('role', [
  z.object({ role: z.literal('system'), content: textsSchema }),
  z.object({
    role: z.literal('user'),
    content: blocks(tagged(['text', 'image', 'tool_result'], unsupportedContent, userBlock)),
  }),
  z.object({
    role: z.literal('assistant'),
    content: blocks(tagged(ANSWER_TYPES, unsupportedContent, answerBlock)),
  }),
]);

/** An input must be an object. Arguments that are none go under this key, so that the call still fails. */
const GARBLED = 'INVALID_JSON';

export function inputOf(args: string): JsonObject {
  const input = args.trim() === '' ? {} : tryParse(args);
  return isObject(input) ? input : { [GARBLED]: args };
}

export function decodeBlock(block: z.infer<typeof answerBlock>): Part {
  if (block.type === 'text') return block;
  if (block.type === 'tool_use') {
    const { id, name, input } = block;
    const garbled = input[GARBLED];
    const args = typeof garbled === 'string' ? garbled : JSON.stringify(input);
    return { type: 'call', call: { id, name, arguments: args } };
  }
  const [text, opaque] = block.type === 'thinking' ? [block.thinking, block.signature] : [null, block.data];
  return (
    unseal(opaque) ?? { type: 'reasoning', api: 'messages', field: 'block', state: block, text: text || null }
  );
}

export function decodeMessage(message: z.infer<typeof messageSchema>): ModelMessage[] {
  if (message.role === 'system')
    return message.content.length > 0 ? [{ role: 'system', text: message.content.join('\n\n') }] : [];
  if (message.role === 'assistant') return [{ role: 'assistant', parts: message.content.map(decodeBlock) }];
  const results = message.content.flatMap((block): ModelMessage[] => {
    if (block.type !== 'tool_result') return [];
    const content = contentOf(block.content?.map(decodePiece) ?? []);
    const loads =
      block.content?.flatMap((piece) => (piece.type === 'tool_reference' ? [piece.tool_name] : [])) ?? [];
    const isSearch = loads.length > 0 && loads.length === block.content?.length;
    return [
      {
        role: 'tool',
        callId: block.tool_use_id,
        ...content,
        ...(isSearch && { loads }),
        ...(block.is_error && { failed: true }),
      },
    ];
  });
  const said = message.content.flatMap((block) => (block.type === 'tool_result' ? [] : [decodePiece(block)]));
  return said.length === 0 ? results : [...results, { role: 'user', ...contentOf(said, '\n\n') }];
}

/** The API refuses a blank text block. */
export const textBlocks = (text: string): JsonObject[] => (text.trim() ? [{ type: 'text', text }] : []);

function encodePart(part: Part): JsonObject[] {
  if (part.type === 'text') return textBlocks(part.text);
  if (part.type === 'reasoning') return part.api === 'messages' && isObject(part.state) ? [part.state] : [];
  const { id, name, arguments: args } = part.call;
  return [{ type: 'tool_use', id: portableId(id), name, input: inputOf(args) }];
}

function encodeImage({ url }: Image): JsonObject {
  const [head, media_type] = /^data:([^;,]+);base64,/.exec(url) ?? [];
  const source = head ? { type: 'base64', media_type, data: url.slice(head.length) } : { type: 'url', url };
  return { type: 'image', source };
}

function blocksOf(message: ModelMessage, deferred: ModelRequest['deferred']): JsonObject[] {
  if (message.role === 'assistant') {
    // An answer may not end in thinking.
    const content = message.parts.flatMap(encodePart);
    return content.slice(0, content.findLastIndex(({ type }) => type === 'text' || type === 'tool_use') + 1);
  }
  const images = imagesIn(message).map(encodeImage);
  const said = [...textBlocks(message.text), ...images];
  if (message.role !== 'tool') return said;
  const { callId, text, failed } = message;
  const found = (message.loads ?? []).filter((name) => deferred?.has(name));
  const references = found.map((tool_name) => ({ type: 'tool_reference', tool_name }));
  const content = references.length > 0 ? references : images.length > 0 ? said : text;
  return [{ type: 'tool_result', tool_use_id: portableId(callId), content, is_error: failed }];
}

/**
 * Neighbours of one role are joined, since the results of parallel calls must share a message. Few models take
 * a system message in mid-conversation, so the user says it.
 */
export function encodeMessages(
  messages: readonly ModelMessage[],
  deferred: ModelRequest['deferred'],
): JsonObject[] {
  const encoded: { role: string; content: JsonObject[] }[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = blocksOf(message, deferred);
    const last = encoded.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) encoded.push({ role, content });
  }
  return encoded;
}
