import type { JsonObject } from '../util/json.js';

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
  // DeepSeek ignores the newer name. The dialect restores it for models that insist on it.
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
