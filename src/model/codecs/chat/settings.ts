/** The settings of a chat request, which are the run's and not the harness's. */
import type { JsonObject } from '../../../util/json.js';

/**
 * All that a harness may decide: what is asked, and the shape of the answer. Anything else might change which
 * model answers or how it samples, and every server has its own names for that.
 */
const ALLOWED = new Set(
  [
    'messages tools tool_choice parallel_tool_calls functions function_call',
    'response_format stop max_tokens logprobs top_logprobs user metadata',
    // What llama.cpp and vLLM have beside response_format.
    'grammar json_schema structured_outputs guided_json guided_regex guided_choice guided_grammar',
  ].flatMap((group) => group.split(' ')),
);
const MAX_TOP_LOGPROBS = 20;

/** A harness's request with the run's model and settings in place of its own. A `null` setting removes one. */
export function pin(request: JsonObject, model: string, modelArgs: JsonObject): JsonObject {
  const { max_completion_tokens: newName, ...rest } = request;
  // DeepSeek ignores the newer name. An adaptation restores it for models that insist on it.
  const own: JsonObject = { ...rest, max_tokens: rest.max_tokens ?? newName };
  if ('max_completion_tokens' in modelArgs) own.max_tokens = undefined;
  // OpenAI refuses it unless the request is stored, and that is the run's to decide.
  if (modelArgs.store !== true) own.metadata = undefined;
  const kept = Object.entries(own).filter(([key]) => ALLOWED.has(key));
  const merged = Object.entries({ ...Object.fromEntries(kept), temperature: 0, ...modelArgs, model });
  const body: JsonObject = Object.fromEntries(
    merged.filter(([, value]) => value !== null && value !== undefined),
  );
  if (typeof body.top_logprobs === 'number')
    body.top_logprobs = Math.min(body.top_logprobs, MAX_TOP_LOGPROBS);
  if (body.stream === true) body.stream_options ??= { include_usage: true };
  return body;
}
