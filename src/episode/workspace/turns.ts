/** A workspace's transcript. It is read from the model's traffic, since a program runs its own tools. */
import { callsIn, type ModelReply, type ModelRequest } from '../../model/request.js';
import { spokenIn } from '../../model/thinking.js';
import type { Call, Turn } from '../../records/transcript.js';
import { sameJson } from '../../util/json.js';
import type { SentCall } from '../answers.js';
import { parseArguments } from '../conversation.js';

const callOf = ({ id, name, arguments: text }: SentCall & { id: string }): Call => ({
  id,
  name,
  arguments: parseArguments(text),
  result: null,
});

export class WorkspaceTurns {
  /** The calls of the model's last answer. */
  private asked: Call[] = [];
  private readonly callsById = new Map<string, Call[]>();
  private readonly claimed = new WeakSet<Call>();
  private ownCalls = 0;

  constructor(private readonly transcript: Turn[]) {}

  /** An answer to a request that offers no tool, such as for a title or a summary, is no turn. */
  noteReply({ parts }: ModelReply, { tools }: ModelRequest): void {
    const calls = callsIn(parts).map(callOf);
    if (calls.length === 0 && !tools?.length) return;
    this.asked = calls;
    this.add(spokenIn(parts), calls);
  }

  /** A call's result is what the model is shown of it. Ids can repeat, so the latest are paired first. */
  noteResults({ messages }: ModelRequest): void {
    const paired = new Map<string, number>();
    for (const shown of messages.filter((message) => message.role === 'tool').reverse()) {
      const count = (paired.get(shown.callId) ?? 0) + 1;
      paired.set(shown.callId, count);
      const call = this.callsById.get(shown.callId)?.at(-count);
      if (call) call.result ??= { content: shown.text, error: shown.failed ?? false };
    }
  }

  /**
   * The transcript's call for each one that the harness sends. One that the model did not make is a turn of the
   * loop's own, unless the loop is busy with a call of the model's to another tool: that is how it runs it.
   */
  claim(text: string | null, sent: readonly SentCall[]): Call[] {
    const own: Call[] = [];
    const calls = sent.map((one) => {
      const call = callOf({ ...one, id: one.id ?? `call_own_${++this.ownCalls}` });
      const open = this.asked.filter((other) => other.result === null && !this.claimed.has(other));
      const same =
        open.find(({ id }) => id === one.id) ??
        open.find((other) => sameJson(other.arguments, call.arguments));
      if (same) this.claimed.add(same);
      else if (open.length === 0) own.push(call);
      return same ?? call;
    });
    if (own.length > 0) this.add(text, own);
    return calls;
  }

  /** What the harness says is a turn, unless it passes on the model's last answer. */
  noteSpeech(text: string): void {
    const last = this.transcript.at(-1);
    if (last?.by !== 'agent' || last.calls.length > 0) this.add(text, []);
  }

  private add(text: string | null, calls: Call[]): void {
    this.transcript.push({ by: 'agent', text, calls });
    for (const call of calls) this.callsById.set(call.id, [...(this.callsById.get(call.id) ?? []), call]);
  }
}
