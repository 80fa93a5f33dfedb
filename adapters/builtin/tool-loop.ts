/** What the built-in models share when they are asked with tools. */
import * as z from 'zod';
import type { JsonObject } from '../../src/util/json.js';
import type { AssistantMessage } from '../../src/protocol.js';
import type { Turn } from '../../src/records/transcript.js';

export const FREE_TEXT_REFUSAL = {
  refusal:
    'A built-in model writes no free text: it answers only requests that offer tools, and /choose. ' +
    "Run this harness with --model and a provider's model.",
};

const toolsSchema = z.array(
  z.object({ function: z.object({ name: z.string(), parameters: z.unknown().optional() }) }),
);

export function toolsOf(body: JsonObject): { name: string; parameters?: unknown }[] {
  return toolsSchema.safeParse(body.tools).data?.map((tool) => tool.function) ?? [];
}

export function textMessage(content: string): AssistantMessage {
  return { role: 'assistant', content };
}

export function callMessage(transcript: readonly Turn[], name: string, args: unknown): AssistantMessage {
  const call = { name, arguments: JSON.stringify(args) };
  return {
    role: 'assistant',
    content: null,
    tool_calls: [{ id: `call_${transcript.length}`, type: 'function', function: call }],
  };
}
