/** What a harness asked for and did not get, since every loop is held to the run's model and settings. */
import type { ModelRequest } from '../model/request.js';
import { isObject, type JsonObject } from '../util/json.js';
import { clip } from '../util/text.js';

const MAX_VALUES = 8;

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

/** The token limit that the harness set, unless the model's `args` set another, or the harness wants only scores. */
export function ownTokenLimit({ maxTokens, logprobs }: ModelRequest, args: JsonObject): number | undefined {
  return logprobs != null || TOKEN_LIMITS.some((name) => name in args) ? undefined : (maxTokens ?? undefined);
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
