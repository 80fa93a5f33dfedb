/** OpenAI's chat completions. */
import type { ErrorBody } from '../../../protocol.js';
import type { Codec } from '../codec.js';
import { decodeReply, decodeTokens, encodeReply, renameCalls } from './reply.js';
import { decodeRequest, encodeRequest } from './request.js';
import { holdsReasoning } from './sending.js';
import { encodeEvents, joinEvents } from './stream.js';

export const chat: Codec = {
  path: 'chat/completions',
  historyField: 'messages',
  replyName: 'chat completion',
  decodeRequest,
  encodeReply,
  encodeEvents,
  encodeError: ({ status, code, message }): ErrorBody => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', code },
  }),
  authHeaders: (apiKey = 'none') => ({ authorization: `Bearer ${apiKey}` }),
  encodeRequest,
  holdsReasoning,
  renameCalls,
  joinEvents,
  decodeReply,
  decodeTokens,
};
