/** For chat templates that need the user and the assistant to take turns, the user first. */
import { callsIn, imagesIn, type ModelMessage, partsOf, textIn } from '../request.js';

/** `null` for a message that holds more than words. */
function wordsOf(message: ModelMessage | undefined): string | null {
  if (!message || message.role === 'tool' || imagesIn(message).length > 0) return null;
  if (message.role !== 'assistant') return message.text;
  return callsIn(message.parts).length > 0 ? null : (textIn(message.parts) ?? '');
}

function joined(before: string, message: ModelMessage): ModelMessage {
  if (message.role !== 'assistant') return { ...message, text: `${before}\n\n${message.text}` };
  return {
    ...message,
    parts: partsOf(`${before}\n\n${textIn(message.parts) ?? ''}`, callsIn(message.parts)),
  };
}

/** Joins neighbours of one role, moves a greeting into the instructions, and fills any other gap with an ellipsis. */
export function alternating(history: readonly ModelMessage[]): ModelMessage[] {
  const result: ModelMessage[] = [];
  for (const message of history) {
    const last = result.at(-1);
    const before = wordsOf(last);
    if (before !== null && last?.role === message.role) {
      result[result.length - 1] = joined(before, message);
      continue;
    }
    if (message.role === 'assistant' && result.every(({ role }) => role === 'system')) {
      const greeting = wordsOf(message);
      if (before !== null && greeting !== null) {
        const text = `${before}\n\nYou opened the conversation with: ${greeting}`;
        result[result.length - 1] = { role: 'system', text };
        continue;
      }
      result.push({ role: 'user', text: '…' });
    }
    if (last?.role === 'tool' && message.role === 'user')
      result.push({ role: 'assistant', parts: partsOf('…') });
    result.push(message);
  }
  return result;
}
