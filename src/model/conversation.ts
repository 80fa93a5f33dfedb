import { type ModelMessage, partsOf } from './request.js';
import type { Call, Party, Turn } from '../records/transcript.js';

export function resultsOf(calls: readonly Call[]): ModelMessage[] {
  return calls.flatMap(({ id, result }) =>
    result ? [{ role: 'tool', callId: id, text: result.content }] : [],
  );
}

/** The conversation as one party saw it, with that party as the assistant. The other's calls are hidden. */
export function messagesFor(party: Party, transcript: readonly Turn[]): ModelMessage[] {
  return transcript.flatMap(({ by, text, calls }): ModelMessage[] => {
    if (by !== party) return calls.length === 0 ? [{ role: 'user', text: text ?? '' }] : [];
    const requested = calls.map(({ id, name, arguments: args }) => ({
      id,
      name,
      arguments: typeof args === 'string' ? '{}' : JSON.stringify(args),
    }));
    return [{ role: 'assistant', parts: partsOf(text, requested) }, ...resultsOf(calls)];
  });
}
