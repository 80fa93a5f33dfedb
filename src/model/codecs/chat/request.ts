import * as z from 'zod';
import { isObject, type JsonObject } from '../../../util/json.js';
import { edited, type ModelRequest, type ToolForm } from '../../request.js';
import type { Codec } from '../codec.js';
import { freeTextTool } from '../free-text.js';
import {
  capped,
  hostedTool,
  jsonObject,
  toolSettings,
  Unsupported,
  unsupportedContent,
} from '../translation.js';
import { decodeKeeping, encodeMessages, imageOf } from './messages.js';
import { forProvider } from './sending.js';
import { pin } from './settings.js';

/** A setting in a shape that we do not know is left for the provider to judge. */
const setting = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const toolSchema = z.object({
  name: z.string(),
  description: setting(z.string()),
  parameters: setting(jsonObject),
  strict: setting(z.boolean()),
});
const customSchema = toolSchema.extend({ format: setting(jsonObject) });
const declaredSchema = z.union([
  z.object({ function: toolSchema }).transform((tool) => tool.function),
  z
    .object({ custom: customSchema })
    .transform(({ custom }) => freeTextTool(custom.name, custom.description, custom.format?.grammar)),
]);
const toolsSchema = setting(z.array(declaredSchema));
const formatSchema = z.union([
  z.object({ type: z.literal('json_object') }),
  z
    .object({ json_schema: toolSchema.omit({ parameters: true }).extend({ schema: jsonObject }) })
    .transform(({ json_schema: format }) => ({ type: 'json_schema' as const, ...format })),
]);
const allowedSchema = z
  .object({ allowed_tools: z.object({ mode: z.enum(['auto', 'required']), tools: z.array(declaredSchema) }) })
  .transform((choice) => choice.allowed_tools);
const requestSchema = z.object({
  model: setting(z.string()),
  messages: z.array(z.object({ role: z.string() })).min(1),
  tool_choice: setting(z.union([z.enum(['auto', 'none', 'required']), declaredSchema, allowedSchema])),
  parallel_tool_calls: setting(z.boolean()),
  response_format: setting(formatSchema),
  stop: setting(z.union([z.array(z.string()), z.string().transform((stop) => [stop])])),
  max_tokens: setting(z.number()),
  max_completion_tokens: setting(z.number()),
  top_logprobs: setting(z.number()),
});

function findUntranslatable({ tools, functions, messages }: JsonObject): Unsupported | undefined {
  if (functions)
    return new Unsupported(
      'unsupported_parameter',
      'Only chat completions has "functions". Send them as "tools".',
    );
  const tool = [tools ?? []].flat().find((one) => !declaredSchema.safeParse(one).success);
  if (tool !== undefined) return hostedTool(String(isObject(tool) ? tool.type : tool));
  const content = (messages as JsonObject[]).flatMap((message): unknown => message.content);
  const part = content.filter(isObject).find((one) => typeof one.text !== 'string' && !imageOf(one));
  return part && unsupportedContent(String(part.type));
}

function formsOf(tools: unknown): Map<string, ToolForm> {
  const names = [tools]
    .flat()
    .flatMap((one) => (isObject(one) && isObject(one.custom) ? [String(one.custom.name)] : []));
  return new Map(names.map((name) => [name, { type: 'custom', name }]));
}

export function decodeRequest(given: unknown): ModelRequest {
  const { tool_choice: choice, ...settings } = requestSchema.parse(given);
  const body = given as JsonObject;
  const allowed = typeof choice === 'object' && 'mode' in choice ? choice.tools : undefined;
  const read: Partial<ModelRequest> = {};
  const request: ModelRequest = {
    // Read on demand: a request that stays in this format needs none of these.
    get messages() {
      return (read.messages ??= (body.messages as JsonObject[]).map(decodeKeeping));
    },
    get tools() {
      const tools = (read.tools ??= toolsSchema.parse(body.tools));
      return allowed ? tools?.filter(({ name }) => allowed.some((one) => one.name === name)) : tools;
    },
    untranslatable: () => findUntranslatable(body),
    model: settings.model,
    parallelCalls: settings.parallel_tool_calls,
    format: settings.response_format,
    stop: settings.stop,
    toolChoice: typeof choice !== 'object' ? choice : 'mode' in choice ? choice.mode : { name: choice.name },
    maxTokens: settings.max_tokens ?? settings.max_completion_tokens,
    logprobs: body.logprobs === true ? (settings.top_logprobs ?? 0) : undefined,
    stream: body.stream === true,
    raw: { api: 'chat', body },
  };
  const forms = formsOf(body.tools);
  if (forms.size === 0 || !request.tools) return request;
  return edited(request, {
    forms,
    tools: request.tools,
    toolChoice: request.toolChoice,
    messages: request.messages,
  });
}

function encodeFormat({ type, ...format }: NonNullable<ModelRequest['format']>): JsonObject {
  return type === 'json_schema' ? { type, json_schema: format } : { type };
}

function encodeFields(request: ModelRequest, args: JsonObject): JsonObject {
  const { messages, format, stop, maxTokens, logprobs } = request;
  const { tools, toolChoice: choice, parallelCalls } = toolSettings(request);
  return {
    messages: encodeMessages(messages),
    ...(tools?.length && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    ...(choice && { tool_choice: isObject(choice) ? { type: 'function', function: choice } : choice }),
    parallel_tool_calls: parallelCalls,
    response_format: format && encodeFormat(format),
    ...(stop?.length && { stop }),
    ...(logprobs !== undefined && !('logprobs' in args) && { logprobs: true, top_logprobs: logprobs }),
    max_tokens: maxTokens,
  };
}

/** The fields of a body that each field of a `ModelRequest` stands for. */
const WIRE_FIELDS: Partial<Record<string, string[]>> = {
  messages: ['messages'],
  tools: ['tools'],
  toolChoice: ['tool_choice'],
  format: ['response_format'],
  stop: ['stop'],
  logprobs: ['logprobs', 'top_logprobs'],
  maxTokens: ['max_tokens', 'max_completion_tokens'],
};

/** A harness's own chat request stays as it was written, but for what has been edited since. */
function bodyOf(request: ModelRequest, args: JsonObject): JsonObject {
  const { raw } = request;
  if (raw?.api !== 'chat') return encodeFields(request, args);
  if (!raw.edited?.length) return raw.body;
  const fields = encodeFields(request, args);
  const stale = raw.edited.flatMap((field) => WIRE_FIELDS[field] ?? []);
  return { ...raw.body, ...Object.fromEntries(stale.map((field) => [field, fields[field]])) };
}

export const encodeRequest: Codec['encodeRequest'] = (request, { name, args }, sending) => {
  const pinned = pin(bodyOf(request, args), name, args);
  const limitField = 'max_completion_tokens' in pinned ? 'max_completion_tokens' : 'max_tokens';
  const body = capped(pinned, limitField, request.shortLimit, args);
  return sending ? forProvider(body, request, args, sending) : body;
};
