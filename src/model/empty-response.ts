import type { JsonObject } from '../util/json.js';
import { CODECS } from './codecs/table.js';
import { callsIn, textIn } from './request.js';

/** Whether a recorded response, in whichever format, has neither text nor a call. */
export function isEmptyResponse(response: JsonObject): boolean {
  for (const codec of Object.values(CODECS)) {
    const parts = codec.decodeReply(response)?.parts;
    if (parts) return !textIn(parts)?.trim() && callsIn(parts).length === 0;
  }
  return false;
}
