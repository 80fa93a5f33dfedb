import * as z from 'zod';
import { isObject, type JsonObject } from '../../../util/json.js';
import type { ModelRequest } from '../../request.js';
import type { Codec } from '../codec.js';
import { jsonObject, toolSettings } from '../translation.js';
import { decodeMessage, encodeMessage } from './messages.js';
import { pin } from './settings.js';

/** A setting in a shape that we do not know is left for the provider to judge. */
const setting = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const toolSchema = z.object({
  name: z.string(),
  description: setting(z.string()),
  parameters: setting(jsonObject),
  strict: setting(z.boolean()),
});
const toolsSchema = setting(z.array(z.object({ function: toolSchema }).transform((tool) => tool.function)));
const formatSchema = z.union([
  z.object({ type: z.literal('json_object') }),
  z
    .object({ json_schema: toolSchema.omit({ parameters: true }).extend({ schema: jsonObject }) })
    .transform(({ json_schema: format }) => ({ type: 'json_schema' as const, ...format })),
]);
const requestSchema = z.object({
  messages: z.array(z.object({ role: z.string() })).min(1),
  tool_choice: setting(z.union([z.enum(['auto', 'none', 'required']), z.object({ function: toolSchema })])),
  parallel_tool_calls: setting(z.boolean()),
  response_format: setting(formatSchema),
  stop: setting(z.union([z.array(z.string()), z.string().transform((stop) => [stop])])),
  max_tokens: setting(z.number()),
  max_completion_tokens: setting(z.number()),
  top_logprobs: setting(z.number()),
});

function findUntranslatable({ tools, messages }: JsonObject): ModelRequest['untranslatable'] {
  const tool = [tools ?? []]
    .flat()
    .find((one) => !isObject(one) || !toolSchema.safeParse(one.function).success);
  if (tool !== undefined) return { kind: 'tool', type: String(isObject(tool) ? tool.type : tool) };
  const content = (messages as JsonObject[]).flatMap((message): unknown => message.content);
  const part = content.filter(isObject).find(({ text }) => typeof text !== 'string');
  return part && { kind: 'content', type: String(part.type) };
}

export function decodeRequest(given: unknown): ModelRequest {
  const { tool_choice: choice, ...settings } = requestSchema.parse(given);
  const body = given as JsonObject;
  return {
    // Read on demand: a request that stays in this format needs none of these.
    get messages() {
      return (body.messages as JsonObject[]).map(decodeMessage);
    },
    get tools() {
      return toolsSchema.parse(body.tools);
    },
    get untranslatable() {
      return findUntranslatable(body);
    },
    parallelCalls: settings.parallel_tool_calls,
    format: settings.response_format,
    stop: settings.stop,
    toolChoice: typeof choice === 'object' ? choice.function : choice,
    maxTokens: settings.max_tokens ?? settings.max_completion_tokens,
    logprobs: body.logprobs === true ? (settings.top_logprobs ?? 0) : undefined,
    stream: body.stream === true,
    raw: { api: 'chat', body },
  };
}

function encodeFormat({ type, ...format }: NonNullable<ModelRequest['format']>): JsonObject {
  return type === 'json_schema' ? { type, json_schema: format } : { type };
}

export const encodeRequest: Codec['encodeRequest'] = (request, { name, args }) => {
  if (request.raw?.api === 'chat') return pin(request.raw.body, name, args);
  const { messages, format, stop, maxTokens, logprobs } = request;
  const { tools, toolChoice: choice, parallelCalls } = toolSettings(request);
  const body = {
    messages: messages.map(encodeMessage),
    ...(tools?.length && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    ...(choice && { tool_choice: isObject(choice) ? { type: 'function', function: choice } : choice }),
    parallel_tool_calls: parallelCalls,
    response_format: format && encodeFormat(format),
    ...(stop?.length && { stop }),
    ...(logprobs !== undefined && !('logprobs' in args) && { logprobs: true, top_logprobs: logprobs }),
    max_tokens: maxTokens,
  };
  return pin(body, name, args);
};
