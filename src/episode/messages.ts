import type { Message, ToolMessage } from '../protocol.js';
import type { Call, Party, Turn } from '../records/transcript.js';

export function resultsOf(calls: readonly Call[]): ToolMessage[] {
  return calls.flatMap(({ id, result }) =>
    result ? [{ role: 'tool' as const, tool_call_id: id, content: result.content }] : [],
  );
}

/** The conversation as one party saw it, with that party as the assistant. The other's calls are hidden. */
export function messagesFor(party: Party, transcript: readonly Turn[]): Message[] {
  return transcript.flatMap(({ by, text, calls }): Message[] => {
    if (by !== party) return calls.length === 0 ? [{ role: 'user', content: text ?? '' }] : [];
    if (calls.length === 0) return [{ role: 'assistant', content: text }];
    const toolCalls = calls.map(({ id, name, arguments: args }) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: typeof args === 'string' ? '{}' : JSON.stringify(args) },
    }));
    return [{ role: 'assistant', content: text, tool_calls: toolCalls }, ...resultsOf(calls)];
  });
}
