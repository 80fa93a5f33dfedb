/** The settings of a chat request: those that are pinned, and those that some models refuse. */
import { isObject, type JsonObject } from '../../../util/json.js';
import { textIn } from '../../request.js';
import type { Adaptation } from '../codec.js';
import { decodeParts } from './messages.js';

/** What a harness may not decide: which model answers, how it samples and how hard it thinks. */
const PINNED = new Set(
  [
    'model models provider route service_tier api_key api_base base_url',
    'temperature top_p top_k min_p top_a typical_p seed n best_of logit_bias mirostat samplers',
    'frequency_penalty presence_penalty repetition_penalty repeat_penalty',
    'reasoning reasoning_effort thinking enable_thinking thinking_budget chat_template_kwargs verbosity',
    // Whether the harness gets a stream is between it and the gateway.
    'stream stream_options',
  ].flatMap((group) => group.split(' ')),
);
const MAX_TOP_LOGPROBS = 20;

/** A harness's request with the run's model and settings in place of its own. A `null` setting removes one. */
export function pin(request: JsonObject, model: string, modelArgs: JsonObject): JsonObject {
  const { max_completion_tokens: newName, ...rest } = request;
  // DeepSeek ignores the newer name. An adaptation restores it for models that insist on it.
  const own = { ...rest, max_tokens: rest.max_tokens ?? newName };
  if ('max_completion_tokens' in modelArgs) own.max_tokens = undefined;
  const kept = Object.entries(own).filter(([key]) => !PINNED.has(key));
  const merged = Object.entries({ ...Object.fromEntries(kept), temperature: 0, ...modelArgs, model });
  const body: JsonObject = Object.fromEntries(
    merged.filter(([, value]) => value !== null && value !== undefined),
  );
  if (typeof body.top_logprobs === 'number')
    body.top_logprobs = Math.min(body.top_logprobs, MAX_TOP_LOGPROBS);
  if (body.stream === true) body.stream_options ??= { include_usage: true };
  return body;
}

export function capTokens(body: JsonObject, limit: number, args: JsonObject): JsonObject | null {
  const field = 'max_completion_tokens' in body ? 'max_completion_tokens' : 'max_tokens';
  return args[field] !== null && Number(body[field] ?? Infinity) > limit ? { ...body, [field]: limit } : null;
}

const lacksReasoning = (message: unknown): message is JsonObject =>
  isObject(message) && message.role === 'assistant' && typeof message.reasoning_content !== 'string';

export const adaptations: Adaptation[] = [
  {
    sign: /max_completion_tokens|max_tokens.*(unsupported|not supported)|unsupported.*max_tokens/i,
    setting: 'model',
    note: 'refuses max_tokens, so it is sent as max_completion_tokens',
    applies: (body) => 'max_tokens' in body,
    apply: ({ max_tokens, ...body }) => ({ ...body, max_completion_tokens: max_tokens }),
  },
  {
    sign: /temperature/i,
    setting: 'temperature',
    note: 'refuses temperature 0, so it samples at its own default',
    applies: (body) => 'temperature' in body,
    apply: ({ temperature: _, ...body }) => body,
  },
  {
    sign: /(support|allow).*tool_choice|tool_choice.*(support|allow)/i,
    setting: 'tool_choice',
    note: 'refuses a forced tool_choice, so it is left to choose',
    applies: (body) => body.tool_choice === 'required' || isObject(body.tool_choice),
    apply: (body) => ({ ...body, tool_choice: 'auto' }),
  },
  {
    sign: /reasoning_content/i,
    setting: 'model',
    note: 'needs earlier reasoning sent back, so the gateway restores it where a harness dropped it',
    applies: (body) => Array.isArray(body.messages) && body.messages.some(lacksReasoning),
    apply: (body, recall) => ({
      ...body,
      messages: (body.messages as unknown[]).map((message) =>
        lacksReasoning(message)
          ? { ...message, reasoning_content: textIn(recall(decodeParts(message)), 'reasoning') ?? '' }
          : message,
      ),
    }),
  },
];
