/** OpenAI's Responses API. */
import { chat } from '../chat/codec.js';
import type { Codec } from '../codec.js';
import { hasReasoningPart } from '../translation.js';
import { compaction } from './compaction.js';
import { ResponseMemory } from './memory.js';
import { decodeReply, decodeTokens, encodeReply, renameCalls } from './reply.js';
import { decodeRequest, encodeRequest } from './request.js';
import { encodeEvents, joinEvents, keepAlive } from './stream.js';

export const responses: Codec = {
  path: 'responses',
  historyField: 'input',
  replyName: 'response',
  openMemory: () => new ResponseMemory(),
  decodeRequest,
  encodeReply,
  encodeEvents,
  keepAlive,
  encodeError: chat.encodeError,
  counting: {
    path: 'responses/input_tokens',
    encode: (input_tokens) => ({ object: 'response.input_tokens', input_tokens }),
  },
  compaction,
  authHeaders: chat.authHeaders,
  encodeRequest,
  holdsReasoning: hasReasoningPart,
  renameCalls,
  joinEvents,
  decodeReply,
  decodeTokens,
};
