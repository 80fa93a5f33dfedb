/** Finds a provider's own reason in its error, in whichever shape it comes. */
import { isObject, type JsonObject, tryParse } from '../../src/util/json.js';

export interface ProviderError {
  message: string;
  /** Its codes, the most exact first. */
  labels: string[];
  /** A status that the body gives, which matters inside an HTTP 200. */
  status: number | null;
  /** A wait that the body asks for. */
  waitMs: number | null;
  /** What the model wrote, when the provider could not read it as a call. */
  generation: string | null;
}

const MAX_NESTING = 4;

const textsOf = (values: unknown[]): string[] =>
  values.filter((value): value is string => typeof value === 'string' && value.trim() !== '');
const objectsOf = (value: unknown): JsonObject[] => [value].flat().filter(isObject);

/** The body, and each error that a router wrapped inside it, the outermost first. */
function layersOf(value: unknown, depth: number): JsonObject[] {
  // Gemini sends a list of one.
  const [layer] = objectsOf(typeof value === 'string' ? tryParse(value) : value);
  if (!layer || depth > MAX_NESTING) return [];
  const inner = [layer.error, layer.innererror, layer.message, layer.metadata, layer.raw];
  return [layer, ...inner.flatMap((one) => layersOf(one, depth + 1))];
}

const reasonsIn = (layers: JsonObject[]): string[] =>
  textsOf(layers.flatMap(({ message, error, detail, raw }) => [message, error, detail, raw]));

/** `text` is the whole body. One that holds no reason in a known place is itself the reason. */
export function readErrorBody(text: string): ProviderError {
  const layers = layersOf(text, 0);
  const fields = (...names: string[]): unknown[] =>
    layers.flatMap((layer) => names.map((name) => layer[name]));
  // A reason that is JSON text gives way to the one inside it, if there is one.
  const reasons = reasonsIn(layers).filter((reason) => reasonsIn(layersOf(reason, 0)).length === 0);
  // Google's typed details: `RetryInfo` holds the wait, and `QuotaFailure` names the quota.
  const details = fields('details').flatMap(objectsOf);
  const quotas = details.flatMap(({ violations }) => objectsOf(violations)).map(({ quotaId }) => quotaId);
  const [delay] = textsOf(details.map(({ retryDelay }) => retryDelay));
  const waitMs = Number.parseFloat(delay ?? '') * 1000;
  const whole = /^\s*<(!doctype|html|head|body)/i.test(text)
    ? 'an HTML page'
    : text.trim() || 'no reason given';
  const message = [...new Set(reasons)].join(': ') || whole;
  const labels = textsOf([...fields('code', 'type', 'status', 'limit_source'), ...quotas]);
  return {
    message,
    labels: labels.filter((label) => label !== 'error'),
    status:
      fields('code')
        .map(Number)
        .find((code) => code >= 400 && code < 600) ?? null,
    waitMs: waitMs >= 0 ? waitMs : null,
    generation: textsOf(fields('failed_generation'))[0] ?? /\braw='([^]*)', err=/.exec(message)?.[1] ?? null,
  };
}
