import type { Api } from '../request.js';
import { chat } from './chat/codec.js';
import type { Codec } from './codec.js';
import { messages } from './messages/codec.js';
import { responses } from './responses/codec.js';

/** The gateway serves each of these, and a model may speak any. */
export const CODECS: Record<Api, Codec> = { chat, responses, messages };
