import * as z from 'zod';
import { isObject, type JsonObject } from '../../../util/json.js';
import type { ModelRequest } from '../../request.js';
import type { Codec } from '../codec.js';
import {
  assertTranslatable,
  capped,
  jsonObject,
  optional,
  toolSettings,
  Unsupported,
  withOrigins,
  withSettings,
} from '../translation.js';
import { summaryRequest, TRIGGER } from './compaction.js';
import { decodeItems, encodeItems, itemSchema } from './items.js';
import { chosenName, decodeTools } from './tools.js';

/** The API refuses a lower limit. */
const MIN_TOKENS = 16;
const MAX_LOGPROBS = 20;
const LOGPROBS = 'message.output_text.logprobs';
const ENCRYPTED_REASONING = 'reasoning.encrypted_content';

/** Features that keep state with the provider, and what to do instead. */
const HOSTED_STATE = {
  conversation: 'Use previous_response_id, or send the whole input.',
  prompt: 'Send the prompt as instructions.',
  background: 'Wait for the answer, or stream it.',
};

const isOfType = (item: unknown, ...types: string[]): boolean =>
  isObject(item) && types.includes(String(item.type));

/** The items that are messages, calls or results. */
function conversationOf(input: unknown): unknown {
  if (typeof input === 'string') return [{ role: 'user', content: input }];
  return Array.isArray(input) ? input.filter((item) => !isOfType(item, 'additional_tools', TRIGGER)) : input;
}

const described = { name: z.string(), description: optional(z.string()), strict: optional(z.boolean()) };
const allowedSchema = z.object({ mode: z.enum(['auto', 'required']), tools: z.array(jsonObject) });
const requestSchema = z.object({
  model: optional(z.string()),
  instructions: optional(z.string()),
  input: z.preprocess(conversationOf, z.array(itemSchema).min(1)),
  tool_choice: optional(z.union([z.enum(['auto', 'none', 'required']), jsonObject])),
  parallel_tool_calls: optional(z.boolean()),
  text: optional(
    z.object({
      format: optional(
        z.discriminatedUnion('type', [
          z.object({ type: z.literal('text') }),
          z.object({ type: z.literal('json_object') }),
          z.object({ type: z.literal('json_schema'), ...described, schema: jsonObject }),
        ]),
      ),
    }),
  ),
  max_output_tokens: optional(z.number()),
  include: optional(z.array(z.string())),
  top_logprobs: optional(z.number()),
  stream: optional(z.boolean()),
});

function decodeChoice(
  choice: z.infer<typeof requestSchema>['tool_choice'],
  tools: ModelRequest['tools'],
): Pick<ModelRequest, 'tools' | 'toolChoice'> {
  if (typeof choice !== 'object') return { tools, toolChoice: choice };
  if (choice.type !== 'allowed_tools') return { tools, toolChoice: { name: chosenName(choice) } };
  const { mode, tools: listed } = allowedSchema.parse(choice);
  const allowed = listed.map(chosenName);
  return { tools: tools?.filter(({ name }) => allowed.includes(name)), toolChoice: mode };
}

export function decodeRequest(given: unknown): ModelRequest {
  for (const [field, instead] of Object.entries(HOSTED_STATE)) {
    if (isObject(given) && given[field])
      throw new Unsupported('unsupported_parameter', `twoloop does not serve "${field}". ${instead}`);
  }
  const body = requestSchema.parse(given);
  const format = body.text?.format;
  const messages = decodeItems(body.input);
  const raw = { api: 'responses' as const, body: given as JsonObject };
  const { tools, forms } = decodeTools(raw.body);
  const request = {
    raw,
    model: body.model,
    messages: body.instructions
      ? [{ role: 'system' as const, text: body.instructions }, ...messages]
      : messages,
    ...decodeChoice(body.tool_choice, tools),
    forms,
    parallelCalls: body.parallel_tool_calls,
    format: format?.type === 'text' ? undefined : format,
    maxTokens: body.max_output_tokens,
    logprobs: body.include?.includes(LOGPROBS) ? (body.top_logprobs ?? 0) : undefined,
    stream: body.stream,
  };
  return [raw.body.input].flat().some((item) => isOfType(item, TRIGGER)) ? summaryRequest(request) : request;
}

/** A run may move here from chat completions by itself, so its settings may have chat's names. */
function renamed(args: JsonObject): JsonObject {
  const {
    reasoning_effort: effort,
    verbosity,
    max_tokens,
    max_completion_tokens,
    logprobs: _,
    ...rest
  } = args;
  const limit = max_completion_tokens === undefined ? max_tokens : max_completion_tokens;
  return {
    ...(limit !== undefined && { max_output_tokens: limit }),
    ...rest,
    ...(typeof effort === 'string' && { reasoning: { effort, ...(rest.reasoning as JsonObject) } }),
    ...(typeof verbosity === 'string' && { text: { verbosity, ...(rest.text as JsonObject) } }),
  };
}

/** The API refuses two items with one id, so an answer that a history repeats has its reasoning only once. */
function withoutRepeats(items: readonly JsonObject[]): JsonObject[] {
  const ids = new Set<unknown>();
  return items.filter(({ id }) => id === undefined || (!ids.has(id) && ids.add(id)));
}

export const encodeRequest: Codec['encodeRequest'] = (request, { name, args }, sending) => {
  assertTranslatable(request);
  const { tools, toolChoice: choice, parallelCalls } = toolSettings(request);
  const { format, maxTokens, shortLimit } = request;
  const logprobs = 'logprobs' in args && !args.logprobs ? undefined : request.logprobs;
  const body = {
    input: sending
      ? withoutRepeats(encodeItems(withOrigins(request.messages, sending, request.raw?.api === 'responses')))
      : encodeItems(request.messages),
    // Unlike the other formats, this one is strict unless told otherwise.
    tools: tools?.map(({ strict = false, parameters = null, ...tool }) => ({
      type: 'function',
      ...tool,
      parameters,
      strict,
    })),
    tool_choice: isObject(choice) ? { type: 'function', name: choice.name } : choice,
    parallel_tool_calls: parallelCalls,
    text: format && { format },
    max_output_tokens: maxTokens && Math.max(maxTokens, MIN_TOKENS),
    top_logprobs: logprobs && Math.min(logprobs, MAX_LOGPROBS),
    // Each request stands alone, so that it can be retried and replayed.
    store: false,
    include: [
      ...(sending?.has('no_encrypted_reasoning') ? [] : [ENCRYPTED_REASONING]),
      ...(logprobs === undefined ? [] : [LOGPROBS]),
    ],
  };
  const settings = renamed(args);
  const limit = shortLimit && Math.max(shortLimit, MIN_TOKENS);
  return capped(withSettings(body, { name, args: settings }), 'max_output_tokens', limit, settings);
};
