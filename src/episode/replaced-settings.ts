/** What a harness asked for and did not get, since every loop is held to the run's model and settings. */
import type { ModelReply, ModelRequest } from '../model/request.js';
import { cutAtStop } from '../model/stop.js';
import { isObject, type JsonObject } from '../util/json.js';
import { clip } from '../util/text.js';

const MAX_VALUES = 8;
/** How far short of a limit the count of an answer that it cut may fall. */
const SLACK_TOKENS = 128;

/** Where the wire formats have each setting. */
const PLACES = {
  'reasoning effort': ['reasoning_effort', 'reasoning.effort', 'output_config.effort'],
  thinking: ['thinking.type'],
  verbosity: ['verbosity', 'text.verbosity'],
  temperature: ['temperature'],
  top_p: ['top_p'],
  'service tier': ['service_tier'],
};
const TOKEN_LIMITS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens'];

function valueIn(body: JsonObject, places: readonly string[]): unknown {
  const at = (place: string): unknown =>
    place.split('.').reduce<unknown>((inner, key) => (isObject(inner) ? inner[key] : undefined), body);
  return places.map(at).find((value) => value != null);
}

/**
 * The harness's own token limit, if that cut the answer. The model's `args` may set another, a harness may want only
 * scores, and a full context ends an answer for the same stated reason, but sooner. What a model writes past a stop
 * sequence is no part of the answer.
 */
export function cuttingLimit(
  { maxTokens, logprobs, stop }: ModelRequest,
  reply: ModelReply,
  args: JsonObject,
): number | undefined {
  const { finish, tokens } = reply;
  if (finish !== 'length' || maxTokens == null || logprobs != null) return undefined;
  if (cutAtStop(reply, stop).finish === 'stop') return undefined;
  const endedSooner = tokens !== null && tokens.output + SLACK_TOKENS < maxTokens;
  return endedSooner || TOKEN_LIMITS.some((name) => name in args) ? undefined : maxTokens;
}

export class ReplacedSettings {
  /** The values asked for, by setting. */
  readonly asked: Record<string, string[]> = {};

  add(setting: string, value: string): void {
    const [values, text] = [(this.asked[setting] ??= []), clip(value, 80)];
    if (values.length < MAX_VALUES && !values.includes(text)) values.push(text);
  }

  /** `body` is what the model was sent for `request`. */
  compare({ raw }: ModelRequest, body: JsonObject): void {
    for (const [setting, places] of Object.entries(raw ? PLACES : {})) {
      const value = valueIn(raw!.body, places);
      if (value !== undefined && value !== valueIn(body, places))
        this.add(setting, typeof value === 'string' ? value : JSON.stringify(value));
    }
  }
}
