/** The faults in a conversation that we can see for ourselves, whatever a provider calls them. */
import { isObject, tryParse } from '../util/json.js';
import { callsIn, type ModelMessage, type Part } from './request.js';

export function hasBrokenCall(parts: readonly Part[]): boolean {
  return callsIn(parts).some((call) => !isObject(tryParse(call.arguments || '{}')));
}

/** It has broken arguments, a result that follows no call, or a call that gets no result. */
export function isBroken(history: readonly ModelMessage[]): boolean {
  const waiting: string[] = [];
  for (const message of history) {
    if (message.role === 'tool') {
      if (!waiting.includes(message.callId)) return true;
      waiting.splice(waiting.indexOf(message.callId), 1);
    } else if (waiting.length > 0) {
      return true;
    } else if (message.role === 'assistant') {
      if (hasBrokenCall(message.parts)) return true;
      waiting.push(...callsIn(message.parts).map(({ id }) => id));
    }
  }
  return waiting.length > 0;
}
