/** The plain `scripted` user, for tasks that hold only a scenario's text. It is given nothing else. */
import { canonical } from '../../src/util/json.js';
import { STOP, TRANSFER, type User } from '../../src/records/suite.js';
import { callsOf, type Turn } from '../../src/records/transcript.js';

/** Enough for a cycle of four messages to show itself twice. */
const MAX_IDLE_MESSAGES = 10;
const MAX_SAME_MESSAGE = 3;

const ASKS_CONSENT =
  /\b(please|you|to) confirm\b|\bconfirm\b[^.!]*\?|\b(proceed|go ahead)\b[^.!]*\?|\b(shall|should|may) (I|we)\b|\byes\s*(\/|or)\s*no\b|\(yes\)|\b(say|reply|answer)( with)? ["'*]*yes\b|\bis (this|that) (ok|okay|correct|right)\b|\b(want|like) me to\b/i;
const CLOSES = /\b(anything else|nothing (else|more|further)|good-?bye|have a (nice|good|great|safe))\b/i;
const ASKS = /\?|\bplease (provide|give|tell|share|specify|send)\b/i;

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
  if (ASKS_CONSENT.test(message.replace(/[^.!?]*\banything else\b[^.!?]*/gi, '')))
    return 'Yes, I confirm. Please go ahead.';
  if (CLOSES.test(message)) {
    if (earlier.some((text) => CLOSES.test(text)) && !informs(message, earlier)) return STOP;
  } else if (ASKS.test(message)) {
    return `This is all that I can tell you.\n\n${scenario}`;
  }
  return 'If any part of what I asked for is still open, please go on with it.';
}

export function scriptedUser(scenario: string, handOffTools: readonly string[]): User {
  return { next: (transcript) => Promise.resolve({ text: reply(transcript, scenario, handOffTools) }) };
}
