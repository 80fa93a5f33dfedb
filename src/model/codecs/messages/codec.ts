/** Anthropic's Messages API. */
import type { Codec, GatewayError } from '../codec.js';
import { hasReasoningPart, namedEvent } from '../translation.js';
import { decodeReply, decodeTokens, encodeReply, renameCalls } from './reply.js';
import { decodeRequest, encodeRequest } from './request.js';
import { encodeEvents, joinEvents } from './stream.js';
import { ThreadMemory } from './threads.js';

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
};

function encodeError({ status, code, message }: GatewayError): { type: string; error: object } {
  const type = ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'api_error');
  return { type: 'error', error: { type, message, code, details: { error_code: code } } };
}

export const messages: Codec = {
  path: 'messages',
  historyField: 'messages',
  replyName: 'message',
  openMemory: () => new ThreadMemory(),
  decodeRequest,
  encodeReply,
  encodeEvents,
  keepAlive: {
    event: () => namedEvent({ type: 'ping' }),
    error: (_, error) => namedEvent(encodeError(error)),
  },
  encodeError,
  counting: { path: 'messages/count_tokens', encode: (input_tokens) => ({ input_tokens }) },
  authHeaders: (apiKey = 'none') => ({ 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' }),
  encodeRequest,
  defersTools: true,
  holdsReasoning: hasReasoningPart,
  renameCalls,
  joinEvents,
  decodeReply,
  decodeTokens,
};
