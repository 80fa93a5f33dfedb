/** tau2's messages to our transcript, and back. */
import { isObject, type JsonObject, tryParse } from '../../../src/util/json.js';
import type { Call, Turn } from '../../../src/records/transcript.js';
import { type Tau2Message, UNPARSED } from './format.js';

/** A file lists an implied call without its result. Regrading fills that in. */
const NO_RESULT = { content: '', error: false };

function argumentsOf(given: unknown): unknown {
  if (isObject(given)) return UNPARSED in given ? given[UNPARSED] : given;
  const parsed = typeof given === 'string' ? tryParse(given) : undefined;
  return isObject(parsed) ? parsed : (given ?? {});
}

const callsIn = (given: Tau2Message['tool_calls']): Call[] =>
  (given ?? []).map(({ id, name, arguments: args }) => ({
    id: id ?? '',
    name,
    arguments: argumentsOf(args),
    result: null,
  }));

/** Whether a call is to a tool that the domain lacks, and that may have called others. */
export type IsForeign = (call: Call) => boolean;

/** Call ids repeat in real files, so results go to calls by order. The first `givenTurns` open the task. */
export function toTranscript(
  messages: readonly Tau2Message[],
  givenTurns: number,
  isForeign: IsForeign = () => false,
): Turn[] {
  const turns: Turn[] = [];
  let waiting: Call[] = [];
  for (const message of messages) {
    if (message.role === 'system') continue;
    if (message.role === 'tool') {
      for (const { content, error, staged, implied_tool_calls: implied } of message.tool_messages ?? [
        message,
      ]) {
        const call = waiting.shift();
        if (!call) continue;
        call.result = {
          content: content ?? '',
          error: error ?? /^Error\b/.test(content ?? ''),
          ...(staged && { staged }),
        };
        if (implied?.length || (implied && isForeign(call))) {
          call.kind = 'code';
          const { calls } = turns.at(-1)!;
          const made = callsIn(implied).map((one): Call => ({ ...one, kind: 'implied', result: NO_RESULT }));
          calls.splice(calls.indexOf(call) + 1, 0, ...made);
        } else if (!call.result.error && isForeign(call)) call.kind = 'opaque';
      }
      continue;
    }
    const calls = callsIn(message.tool_calls);
    const turn: Turn = { by: message.role === 'user' ? 'user' : 'agent', text: message.content, calls };
    turns.push(turns.length < givenTurns ? { ...turn, given: true } : turn);
    waiting = [...calls];
  }
  return turns;
}

export function toMessages(transcript: readonly Turn[], timestamp: string): JsonObject[] {
  const messages = transcript.flatMap(({ by, text, calls }): JsonObject[] => {
    const requestor = by === 'agent' ? 'assistant' : 'user';
    const toCall = ({ id, name, arguments: given }: Call): JsonObject => ({
      id,
      name,
      arguments: isObject(given) ? given : { [UNPARSED]: given ?? null },
      requestor,
    });
    const made: [Call, JsonObject[]][] = [];
    for (const call of calls) {
      if (call.kind === 'implied') made.at(-1)?.[1].push(toCall(call));
      else made.push([call, []]);
    }
    return [
      {
        role: requestor,
        content: text,
        tool_calls: made.length > 0 ? made.map(([call]) => toCall(call)) : null,
      },
      ...made.flatMap(([{ id, result, kind }, implied]) =>
        result
          ? [
              {
                id,
                role: 'tool',
                requestor,
                ...result,
                ...(kind === 'code' && { implied_tool_calls: implied }),
              },
            ]
          : [],
      ),
    ];
  });
  return messages.map((message, index) => ({ ...message, turn_idx: index, timestamp }));
}
