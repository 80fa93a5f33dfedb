/**
 * The plain `scripted` user, for tasks that hold only a scenario's text. It is given nothing else.
 *
 * It reads the scenario out, and from then on every reply starts with a yes, so it need not recognise a request
 * for consent. It hangs up after a hand-off, or once the agent has stopped making new calls and has said goodbye
 * after an earlier closing, closed three times, sent one message three times, or sent ten.
 */
import { canonical } from '../../src/util/json.js';
import { STOP, TRANSFER, type User } from '../../src/records/suite.js';
import { callsOf, type Turn } from '../../src/records/transcript.js';

/** Enough for a cycle of four messages to show itself twice. */
const MAX_IDLE_MESSAGES = 10;
const MAX_SAME_MESSAGE = 3;

const OFFERS_MORE = /\banything else\b/i;
/** "Nothing else will change" is part of a plan. */
const SAYS_GOODBYE =
  /\b(nothing (else|more|further)\b[^.!?\n]{0,20}\b(do|help|offer)|good-?bye|have a (nice|good|great|safe))\b/i;
/** A sentence that asks, and that a yes alone would not answer. */
const ASKS_FOR_DETAILS =
  /\b(what|which|who|where|when|why|how|or(?! no)|your|provide|give|tell|share|specify)\b[^.!?\n]{0,200}\?|\bplease (provide|give|tell|share|specify|send)\b/i;

const closes = (message: string): boolean => OFFERS_MORE.test(message) || SAYS_GOODBYE.test(message);

/** The agent's messages since it last made a call that it had not made before. */
function idleMessages(transcript: readonly Turn[]): string[] {
  const seen = new Set<string>();
  let since = transcript.findIndex(({ by }) => by === 'user');
  for (const { name, arguments: args, turn } of callsOf(transcript)) {
    const before = seen.size;
    if (seen.add(canonical([name, args])).size > before) since = turn;
  }
  return transcript
    .slice(since + 1)
    .flatMap(({ by, text, calls }) => (by === 'agent' && text && calls.length === 0 ? [text.trim()] : []));
}

/** Whether a message holds a figure or an id that none of the earlier ones did. */
function informs(message: string, earlier: readonly string[]): boolean {
  return (message.match(/\w*\d\w*/g) ?? []).some((fact) => !earlier.some((text) => text.includes(fact)));
}

function reply(transcript: readonly Turn[], scenario: string, handOffTools: readonly string[]): string {
  if (!transcript.some(({ by, given }) => by === 'user' && !given)) return scenario;
  const handedOff = callsOf(transcript).some(
    ({ name, result }) => handOffTools.includes(name) && !result?.error,
  );
  if (handedOff) return TRANSFER;

  const earlier = idleMessages(transcript);
  const message = earlier.pop() ?? '';
  const heardBefore = earlier.filter((text) => text === message).length;
  if (heardBefore + 1 >= MAX_SAME_MESSAGE || earlier.length + 1 >= MAX_IDLE_MESSAGES) return STOP;
  if (closes(message)) {
    const isOver = earlier.filter(closes).length >= (SAYS_GOODBYE.test(message) ? 1 : 2);
    if (isOver && !informs(message, earlier)) return STOP;
  } else if (ASKS_FOR_DETAILS.test(message)) {
    return `Yes, please go ahead. This is all that I can tell you.\n\n${scenario}`;
  } else if (message.includes('?')) {
    return 'Yes, I confirm. Please go ahead.';
  }
  return 'Yes, please go ahead with any part of what I asked for that is still open.';
}

export function scriptedUser(scenario: string, handOffTools: readonly string[]): User {
  return { next: (transcript) => Promise.resolve({ text: reply(transcript, scenario, handOffTools) }) };
}
