/** Keeps the reasoning state of one caller's answers, and puts it back into a history that has lost it. */
import { digestOf, isObject, type JsonObject, tryParse } from '../util/json.js';
import { decodeParts } from './codecs/chat/messages.js';
import { CODECS } from './codecs/table.js';
import type { Target } from './request-adapter.js';
import { callsIn, type ModelReply, type ModelRequest, type Part } from './request.js';
import { spokenIn } from './thinking.js';

/** Identifies an answer by what it did first, since clients rewrite ids and arguments, and split parallel calls. */
function identityOf(parts: readonly Part[]): string {
  const [call] = callsIn(parts);
  return digestOf(call ? [call.name, tryParse(call.arguments) ?? {}] : spokenIn(parts)?.trim());
}

const objectsOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
const chatMessageOf = ({ raw }: ModelReply): unknown => objectsOf(raw?.body.choices)[0]?.message;

/** A chat message with the state that `original` had beside its text and on each of its calls. */
function restoredMessage(kept: JsonObject, original: JsonObject): JsonObject {
  const message = { ...kept };
  for (const part of decodeParts(original)) if (part.type === 'reasoning') message[part.field] ||= part.state;
  if (original.extra_content) message.extra_content ??= original.extra_content;
  const signed = objectsOf(original.tool_calls);
  if (!signed.some((call) => call.extra_content)) return message;
  const calls = objectsOf(kept.tool_calls).map((call, index) => ({
    ...call,
    extra_content: call.extra_content ?? signed[index]?.extra_content,
  }));
  return { ...message, tool_calls: calls };
}

export class ReasoningMemory {
  /** By gist, and also by gist and place, since a model may say the same thing twice for different reasons. */
  private readonly replies = new Map<string, ModelReply>();

  constructor(private readonly target: Target) {}

  remember(request: ModelRequest, reply: ModelReply): void {
    const message = chatMessageOf(reply);
    const isSigned =
      isObject(message) && [message, ...objectsOf(message.tool_calls)].some((one) => one.extra_content);
    if (!isSigned && !reply.parts.some(({ type }) => type === 'reasoning')) return;
    const gist = identityOf(reply.parts);
    const place = request.messages.filter(({ role }) => role === 'assistant').length;
    this.replies.set(gist, reply).set(`${gist} ${place}`, reply);
  }

  /** `body` is `request` in the model's format. */
  restore(request: ModelRequest, body: JsonObject): JsonObject {
    if (this.replies.size === 0) return body;
    const { api } = this.target;
    if (api === 'chat') return this.restoreInChat(body);
    let place = 0;
    const messages = request.messages.map((message) => {
      if (message.role !== 'assistant') return message;
      const original = this.recall(message.parts, place++);
      if (!original || message.parts.some((part) => part.type === 'reasoning' && part.api === api))
        return message;
      const state = original.parts.filter(({ type }) => type === 'reasoning');
      return { ...message, parts: [...state, ...message.parts.filter(({ type }) => type !== 'reasoning')] };
    });
    return CODECS[api].encodeRequest({ ...request, messages, raw: undefined }, this.target);
  }

  /** A chat request is sent as the harness wrote it, with whatever our own types cannot hold. */
  private restoreInChat(body: JsonObject): JsonObject {
    let place = 0;
    const messages = objectsOf(body.messages).map((message) => {
      if (message.role !== 'assistant') return message;
      const reply = this.recall(decodeParts(message), place++);
      const original = reply && chatMessageOf(reply);
      return isObject(original) ? restoredMessage(message, original) : message;
    });
    return { ...body, messages };
  }

  private recall(kept: readonly Part[], place: number): ModelReply | undefined {
    const gist = identityOf(kept);
    return this.replies.get(`${gist} ${place}`) ?? this.replies.get(gist);
  }
}
