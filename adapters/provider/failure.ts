/** Sorts a provider's errors by their cause, and by whether to try again. */
import type { Attempt, RefusalCause } from '../../src/model/attempt.js';
import { clip } from '../../src/util/text.js';
import type { ProviderError } from './error-body.js';

const NO_BALANCE =
  /insufficient[_ ](quota|balance|credits?)|exceeded your current quota|credit balance|\b(usage|spend(ing)?|budget|billing)[_ ](hard[_ ])?(limits?|cap|exceeded)|PerDay/i;
const BAD_KEY = /invalid[_ ]api[_ ]key|incorrect api key|api key not valid|authentication[_ ](fails|error)/i;
const NO_MODEL =
  /model[_ ]not[_ ](found|exist)|(unknown|invalid|no such|not a valid) model|model\b[^.]{0,80}\b(does not exist|not found)/i;
const OVERFLOW =
  /context[_ ](length|window|size)|maximum context|prompt is too long|too many (input )?tokens|exceed_context|input token count/i;
const FILTERED =
  /content[_ ](filter|policy|management|exists risk)|ResponsibleAI|moderation|\bflagged\b|data_inspection|PROHIBITED_CONTENT/i;
/** Groq answers 400, and Ollama and llama.cpp 500, when they cannot read a call. */
const GARBLED =
  /tool_use_failed|error parsing tool call|failed to parse (tool call|input at pos)|output that does not match the expected/i;
/** llama.cpp answers 500 when a request does not fit the model's template. */
const UNFIT = /failed to parse messages|roles must alternate/i;
/** A cap on one request's size or cost that comes with the account, not with the model. */
const PLAN_LIMIT = /rate[_ ]limit|tokens per min|\bquota\b/i;
/** Google's words for a model that the account's tier lacks. They come with a wait, like a passing limit's. */
const NO_QUOTA = /Quota exceeded for metric: \S+, limit: 0(?![.,]?\d)/;
/** How OpenAI and Groq give a rate limit, passing or not. */
const SIZES = /\bLimit (\d+), (?:Used \d+, )?Requested ~?(\d+)/;

function retryAfterMs(headers: Headers | undefined): number | null {
  const millis = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  if (millis >= 0) return millis;
  const value = headers?.get('retry-after')?.trim();
  if (!value) return null;
  const waitMs = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(waitMs) ? null : Math.max(0, waitMs);
}

export function failed(message: string, cutOff: boolean): Extract<Attempt, { kind: 'failed' }> {
  return { kind: 'failed', status: null, message, bill: null, cutOff, limited: false, retryAfterMs: null };
}

/** A limit that passes by itself, though it speaks of quota or comes as a 402. */
function isPassing(status: number, { labels, waitMs }: ProviderError): boolean {
  if (labels.includes('openrouter_in_flight_budget')) return true;
  const isGoogles = waitMs !== null || labels.includes('RESOURCE_EXHAUSTED');
  return status === 429 && isGoogles && !labels.some((label) => label.includes('PerDay'));
}

/** A limit that no wait ends, going by the provider's own figures. */
function lastingLimit(message: string): RefusalCause | null {
  const [, limit, requested] = SIZES.exec(message) ?? [];
  if (limit === '0' || NO_QUOTA.test(message)) return 'entitlement';
  return Number(requested) > Number(limit) ? 'over_tier' : null;
}

/** `null` when the same request may yet succeed. */
function causeOf(status: number, evidence: string): RefusalCause | null {
  if (GARBLED.test(evidence)) return 'garbled';
  if (status === 402 || NO_BALANCE.test(evidence)) return 'balance';
  if (status === 401 || BAD_KEY.test(evidence)) return 'key';
  if ([408, 409, 425, 429].includes(status)) return null;
  if (OVERFLOW.test(evidence)) return 'overflow';
  if (UNFIT.test(evidence)) return 'unknown';
  if (status >= 500) return null;
  if (FILTERED.test(evidence)) return 'filter';
  if (status < 400) return null;
  if (status === 404 || NO_MODEL.test(evidence)) return 'model';
  return status === 403 || status === 451 || PLAN_LIMIT.test(evidence) ? 'entitlement' : 'unknown';
}

/** An error inside a 200 may carry its own status. */
export function classify(httpStatus: number, error: ProviderError, headers?: Headers): Attempt {
  const { labels, generation, waitMs } = error;
  const status = httpStatus < 400 ? (error.status ?? httpStatus) : httpStatus;
  const message = clip(error.message, 2000);
  const passes = isPassing(status, error);
  const cause = lastingLimit(message) ?? (passes ? null : causeOf(status, [...labels, message].join(' ')));
  if (cause) {
    const code = labels[0] ?? 'invalid_request_error';
    return { kind: 'refused', refusal: { cause, status, code, message, generation }, bill: null };
  }
  const limited = passes || status === 429;
  return { ...failed(message, false), status, limited, retryAfterMs: retryAfterMs(headers) ?? waitMs };
}
