import { imagesIn, type ModelMessage, type ModelRequest } from './request.js';

const CHARS_PER_TOKEN = 4;
/** About what providers charge for a screenshot. */
const IMAGE_TOKENS = 1500;

function charsOf(message: ModelMessage): number {
  if (message.role !== 'assistant') return message.text.length;
  const texts = message.parts.map((part) =>
    part.type === 'call' ? part.call.name + part.call.arguments : part.text,
  );
  return texts.join('').length;
}

/** For a harness that manages its context. It is the same at every provider and in a replay, and is in no figure. */
export function estimateTokens({ messages, tools = [] }: ModelRequest): number {
  const chars = messages.reduce((sum, message) => sum + charsOf(message), JSON.stringify(tools).length);
  return Math.ceil(chars / CHARS_PER_TOKEN) + messages.flatMap(imagesIn).length * IMAGE_TOKENS;
}
