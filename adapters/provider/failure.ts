/** Sorts a provider's errors by whose fault they are and whether to try again. */
import type { ProviderError } from '../../src/model/codecs/codec.js';
import type { Attempt } from '../../src/model/endpoint.js';
import { clip } from '../../src/util/text.js';

const NO_BALANCE =
  /insufficient[_ ](quota|balance|credits?|funds)|exceeded your current quota|credit balance/i;
const BAD_KEY = /invalid[_ ]api[_ ]key|incorrect api key|api key not valid|authentication[_ ](fails|error)/i;
const NO_MODEL =
  /model[_ ]not[_ ](found|exist)|(unknown|invalid|no such|not a valid) model|model\b[^.]{0,80}\b(does not exist|not found)/i;
const OVERFLOW =
  /context[_ ](length|window|size)|maximum context|prompt is too long|too many (input )?tokens|exceed_context/i;
/** llama.cpp answers 500 when the model's tool call, or one in the request's history, is malformed. */
const MALFORMED_CALL = /failed to parse (tool call|input|messages)|does not match the expected .*format/i;
/** OpenRouter answers 403 for one flagged prompt, which says nothing about the key. */
const MODERATED = /moderation|flagged/i;

function retryAfterMs(headers: Headers | undefined): number | null {
  const millis = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  if (millis >= 0) return millis;
  const value = headers?.get('retry-after')?.trim();
  if (!value) return null;
  const waitMs = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(waitMs) ? null : Math.max(0, waitMs);
}

export function failed(message: string, cutOff: boolean): Extract<Attempt, { kind: 'failed' }> {
  return { kind: 'failed', status: null, message, tokens: null, cutOff, retryAfterMs: null };
}

/** An error inside a 200 may carry its own status. */
export function classify(httpStatus: number, error: ProviderError, headers?: Headers): Attempt {
  const { message: text, labels } = error;
  const status = httpStatus < 400 ? (error.status ?? httpStatus) : httpStatus;
  const message = /^\s*<(!doctype|html|head|body)/i.test(text) ? 'an HTML page' : clip(text, 2000);
  const evidence = [...labels, message].join(' ');

  if (status === 402 || NO_BALANCE.test(evidence))
    return { kind: 'fatal', cause: 'balance', status, message };
  if (status === 401 || (status === 403 && !MODERATED.test(evidence)) || BAD_KEY.test(evidence)) {
    return { kind: 'fatal', cause: 'key', status, message };
  }
  if (status !== 429 && OVERFLOW.test(evidence)) {
    return { kind: 'rejected', status: 400, code: 'context_length_exceeded', message };
  }
  if (MALFORMED_CALL.test(evidence))
    return { kind: 'rejected', status: 400, code: 'malformed_tool_call', message };
  if (status >= 400 && status < 500 && ![408, 409, 425, 429].includes(status)) {
    if (status === 404 || NO_MODEL.test(evidence)) return { kind: 'fatal', cause: 'model', status, message };
    return { kind: 'rejected', status, code: labels[0] ?? 'invalid_request_error', message };
  }
  return { ...failed(message, false), status, retryAfterMs: retryAfterMs(headers) };
}
