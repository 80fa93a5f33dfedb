/** The size of a request in characters, which needs no tokenizer and is the same in every wire format. */
import type { PromptParts } from '../records/episode.js';
import type { ModelRequest, Part } from './request.js';

const jsonLength = (value: unknown): number =>
  typeof value === 'string' ? value.length : (JSON.stringify(value)?.length ?? 0);

const partLength = (part: Part): number =>
  part.type === 'call' ? part.call.name.length + jsonLength(part.call.arguments) : (part.text?.length ?? 0);

/** By each message's role. Images and encrypted reasoning are not text, and are not counted. */
export function promptSize({ messages, tools = [], format }: ModelRequest): PromptParts {
  const size = { instructions: 0, tools: 0, conversation: 0, results: 0 };
  if (format?.type === 'json_schema') size.instructions += jsonLength(format.schema);
  for (const { name, description = '', parameters } of tools)
    size.tools += name.length + description.length + jsonLength(parameters);
  for (const message of messages) {
    if (message.role === 'assistant') for (const part of message.parts) size.conversation += partLength(part);
    else if (message.role === 'system') size.instructions += message.text.length;
    else size[message.role === 'tool' ? 'results' : 'conversation'] += message.text.length;
  }
  return size;
}
