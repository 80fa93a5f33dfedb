/** tau2's messages to our transcript, and back. */
import { isObject, type JsonObject, tryParse } from '../../../src/util/json.js';
import type { Call, Turn } from '../../../src/records/transcript.js';
import { type Tau2Message, UNPARSED } from './format.js';

function argumentsOf(given: unknown): unknown {
  if (isObject(given)) return UNPARSED in given ? given[UNPARSED] : given;
  const parsed = typeof given === 'string' ? tryParse(given) : undefined;
  return isObject(parsed) ? parsed : (given ?? {});
}

/** Call ids repeat in real files, so results go to calls by order. The first `givenTurns` open the task. */
export function toTranscript(messages: readonly Tau2Message[], givenTurns: number): Turn[] {
  const turns: Turn[] = [];
  let waiting: Call[] = [];
  for (const message of messages) {
    if (message.role === 'system') continue;
    if (message.role === 'tool') {
      for (const { content, error } of message.tool_messages ?? [message]) {
        const call = waiting.shift();
        if (call) call.result = { content: content ?? '', error: error ?? /^Error\b/.test(content ?? '') };
      }
      continue;
    }
    const calls = (message.tool_calls ?? []).map(({ id, name, arguments: given }): Call => ({
      id: id ?? '',
      name,
      arguments: argumentsOf(given),
      result: null,
    }));
    const turn: Turn = { by: message.role === 'user' ? 'user' : 'agent', text: message.content, calls };
    turns.push(turns.length < givenTurns ? { ...turn, given: true } : turn);
    waiting = [...calls];
  }
  return turns;
}

export function toMessages(transcript: readonly Turn[], timestamp: string): JsonObject[] {
  const messages = transcript.flatMap(({ by, text, calls }): JsonObject[] => {
    const requestor = by === 'agent' ? 'assistant' : 'user';
    const toolCalls = calls.map(({ id, name, arguments: given }) => ({
      id,
      name,
      arguments: isObject(given) ? given : { [UNPARSED]: given ?? null },
      requestor,
    }));
    return [
      { role: requestor, content: text, tool_calls: calls.length > 0 ? toolCalls : null },
      ...calls.flatMap(({ id, result }) => (result ? [{ id, role: 'tool', requestor, ...result }] : [])),
    ];
  });
  return messages.map((message, index) => ({ ...message, turn_idx: index, timestamp }));
}
