import * as z from 'zod';
import { isObject, type JsonObject } from '../../../util/json.js';
import type { ModelRequest } from '../../request.js';
import type { Codec } from '../codec.js';
import { decodeMessage, encodeMessage } from './messages.js';
import { pin } from './settings.js';

/** A setting in a shape that we do not know is left for the provider to judge. */
const setting = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const toolSchema = z.object({
  name: z.string(),
  description: setting(z.string()),
  parameters: setting(z.custom<JsonObject>(isObject)),
});
const toolsSchema = setting(z.array(z.object({ function: toolSchema }).transform((tool) => tool.function)));
const requestSchema = z.object({
  messages: z.array(z.object({ role: z.string() })).min(1),
  tool_choice: setting(z.union([z.enum(['auto', 'none', 'required']), z.object({ function: toolSchema })])),
  max_tokens: setting(z.number()),
  max_completion_tokens: setting(z.number()),
  top_logprobs: setting(z.number()),
});

export function decodeRequest(given: unknown): ModelRequest {
  const { tool_choice: choice, ...settings } = requestSchema.parse(given);
  const body = given as JsonObject;
  return {
    // Read on demand: a request that stays in this format needs neither.
    get messages() {
      return (body.messages as JsonObject[]).map(decodeMessage);
    },
    get tools() {
      return toolsSchema.parse(body.tools);
    },
    toolChoice: typeof choice === 'object' ? choice.function : choice,
    maxTokens: settings.max_tokens ?? settings.max_completion_tokens,
    logprobs: body.logprobs === true ? (settings.top_logprobs ?? 0) : undefined,
    stream: body.stream === true,
    raw: { api: 'chat', body },
  };
}

export const encodeRequest: Codec['encodeRequest'] = (request, { name, args }) => {
  if (request.raw?.api === 'chat') return pin(request.raw.body, name, args);
  const { messages, tools, toolChoice: choice, maxTokens, logprobs } = request;
  const body = {
    messages: messages.map(encodeMessage),
    ...(tools?.length && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    ...(choice && { tool_choice: isObject(choice) ? { type: 'function', function: choice } : choice }),
    ...(logprobs !== undefined && !('logprobs' in args) && { logprobs: true, top_logprobs: logprobs }),
    max_tokens: maxTokens,
  };
  return pin(body, name, args);
};
