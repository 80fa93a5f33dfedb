/** Chat messages, which the harness protocol uses too. Reading is lenient: the provider judges a history. */
import type { AssistantMessage, Message } from '../../../protocol.js';
import { isObject, type JsonObject } from '../../../util/json.js';
import {
  callsIn,
  type Image,
  imagesIn,
  type ModelMessage,
  type Part,
  partsOf,
  textIn,
} from '../../request.js';
import type { RequestedCall } from '../../../records/suite.js';
import { freeTextArguments } from '../free-text.js';
import { seal, unseal } from '../sealed.js';
import { contentOf } from '../translation.js';

const asText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '');

function decodeContent(content: unknown): string | null {
  if (!Array.isArray(content)) return content === null || content === undefined ? null : asText(content);
  return content.map((part) => asText(isObject(part) ? (part.text ?? part) : part)).join('');
}

export function imageOf(part: unknown): Image | null {
  const { url, detail }: JsonObject = isObject(part) && isObject(part.image_url) ? part.image_url : {};
  return typeof url === 'string' ? { url, ...(typeof detail === 'string' && { detail }) } : null;
}

function decodeCall({ id, function: called, custom }: JsonObject): RequestedCall {
  if (isObject(custom))
    return { id: asText(id), name: asText(custom.name), arguments: freeTextArguments(custom.input) };
  const { name, arguments: args }: JsonObject = isObject(called) ? called : {};
  return { id: asText(id), name: asText(name), arguments: asText(args ?? {}) };
}

function decodeReasoning(message: JsonObject): Part[] {
  const details = Array.isArray(message.reasoning_details) ? message.reasoning_details.filter(isObject) : [];
  const foreign = details.flatMap(({ data }) => unseal(data) ?? []);
  if (foreign.length > 0) return foreign;
  // Servers that fill in several of these fields put the same words in each.
  const words = message.reasoning_content ?? message.reasoning;
  return ['reasoning_content', 'reasoning', 'reasoning_details']
    .filter((field) => message[field] !== null && message[field] !== undefined)
    .map((field, index): Part => {
      const text = index === 0 && typeof words === 'string' ? words : null;
      return { type: 'reasoning', api: 'chat', field, state: message[field], text };
    });
}

export function decodeParts(message: JsonObject): Part[] {
  const calls = Array.isArray(message.tool_calls) ? message.tool_calls.filter(isObject) : [];
  return [...decodeReasoning(message), ...partsOf(decodeContent(message.content), calls.map(decodeCall))];
}

export function decodeMessage(message: JsonObject): ModelMessage {
  const { role } = message;
  if (role === 'assistant') return { role, parts: decodeParts(message) };
  const pieces = Array.isArray(message.content)
    ? message.content.map((part) => imageOf(part) ?? decodeContent([part])!)
    : [decodeContent(message.content) ?? ''];
  if (role === 'system' || role === 'developer') return { role: 'system', text: contentOf(pieces).text };
  return role === 'tool'
    ? { role, callId: asText(message.tool_call_id), ...contentOf(pieces) }
    : { role: 'user', ...contentOf(pieces) };
}

export function encodeParts(parts: readonly Part[]): AssistantMessage {
  const message: AssistantMessage & JsonObject = { role: 'assistant', content: textIn(parts) };
  for (const part of parts)
    if (part.type === 'reasoning' && part.api === 'chat') message[part.field] = part.state;
  const calls = callsIn(parts).map(({ id, ...called }) => ({
    id,
    type: 'function' as const,
    function: called,
  }));
  return calls.length === 0 ? message : { ...message, tool_calls: calls };
}

/** For a harness, which also gets another format's reasoning: its words, and its state sealed. */
export function encodeAnswer(parts: readonly Part[]): AssistantMessage {
  const foreign = parts.filter((part) => part.type === 'reasoning').filter(({ api }) => api !== 'chat');
  const words = textIn(foreign, 'reasoning');
  const details = foreign.map((part, index) => ({ type: 'reasoning.encrypted', data: seal(part), index }));
  return {
    ...encodeParts(parts),
    ...(words !== null && { reasoning_content: words }),
    ...(details.length > 0 && { reasoning_details: details }),
  };
}

export function encodeMessage(message: ModelMessage): Message {
  if (message.role === 'assistant') return encodeParts(message.parts);
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  return { role: message.role, content: message.text };
}

/** What each message of a harness's was read from. It may hold fields that our types do not. */
const sources = new WeakMap<ModelMessage, JsonObject>();

/** Decodes a message so that, while nobody replaces it, it is sent on as it was written. */
export function decodeKeeping(source: JsonObject): ModelMessage {
  const message = decodeMessage(source);
  const callsFreeText = [source.tool_calls].flat().some((call) => isObject(call) && call.custom);
  if (!callsFreeText) sources.set(message, source);
  return message;
}

const withImages = (text: string, images: readonly Image[]): JsonObject => ({
  role: 'user',
  content: [
    ...(text ? [{ type: 'text', text }] : []),
    ...images.map((image_url) => ({ type: 'image_url', image_url })),
  ],
});

/** A result can hold only text, so the user shows its images once every call of the turn has its result. */
export function encodeMessages(messages: readonly ModelMessage[]): JsonObject[] {
  const shown: Image[] = [];
  return messages.flatMap((message, index) => {
    const source = sources.get(message);
    const images = source ? [] : imagesIn(message);
    if (message.role === 'user' && images.length > 0) return [withImages(message.text, images)];
    const encoded = source ?? { ...encodeMessage(message) };
    shown.push(...images);
    if (shown.length === 0 || messages[index + 1]?.role === 'tool') return [encoded];
    return [encoded, withImages('The images in the results above:', shown.splice(0))];
  });
}
