/** A loop may give several calls one id, or repeat an answer. Anthropic refuses that, and OpenAI does not. */
import { digestOf } from '../../util/json.js';
import type { ModelMessage, Part } from '../request.js';

/** Gives an id back at its first use, and a new one at each later use. */
function renumbering(): (id: string) => string {
  const uses = new Map<string, number>();
  return (id) => {
    const earlier = uses.get(id) ?? 0;
    uses.set(id, earlier + 1);
    return earlier === 0 ? id : `call_${digestOf([id, earlier])}`;
  };
}

/** The nth result with an id answers the nth call with it. */
export function withUniqueCallIds(messages: readonly ModelMessage[]): ModelMessage[] {
  const [ofCall, ofResult] = [renumbering(), renumbering()];
  const inPart = (part: Part): Part =>
    part.type === 'call' ? { ...part, call: { ...part.call, id: ofCall(part.call.id) } } : part;
  return messages.map((message) => {
    if (message.role === 'tool') return { ...message, callId: ofResult(message.callId) };
    return message.role === 'assistant' ? { ...message, parts: message.parts.map(inPart) } : message;
  });
}
