/** The loop: each customer message gets one reply, worked out afresh, so a change of mind needs no undoing. */
import type { Client, EpisodeStart } from '../../client.js';
import { Dialogue } from './dialogue.js';
import { Executor } from './executor.js';
import { Judge } from './judge.js';
import { Line } from './line.js';
import type { Domain } from './pack.js';
import { Proposer } from './proposer.js';
import { Ended, Question } from './signals.js';
import { Tools } from './tools.js';

/** After this many turns ELM only takes its leave. A turn is two of a runner's 200 steps. */
const MAX_TURNS = 70;
const ASKS = /\?|\b(know|tell me|how (much|many|long)|what|which|(figure|find) out|check)\b/i;

export async function converse(
  client: Pick<Client, 'act' | 'choose'>,
  start: EpisodeStart,
  domain: Domain,
): Promise<void> {
  const line = new Line(client);
  const dialogue = new Dialogue(line, start.messages);
  // From what never changes to what changes most, so that a provider's cache holds.
  const context = (): string =>
    `${pack.briefing}\n\nRecords\n${pack.facts()}\n\nConversation\n${dialogue.transcript()}`;
  const desk = { dialogue, tools: new Tools(line), judge: new Judge(client, context) };
  const pack = domain.open(desk, start.policy);
  const executor = new Executor(desk, pack);
  const proposer = new Proposer(desk, pack, executor);
  /** How many of the customer's messages have been looked at: the first ones wait until they are identified. */
  let considered = 0;

  /** Fills `reply`, and returns the proposal or question that ends it, if any. */
  async function work(reply: string[]): Promise<string | null> {
    const settled = await executor.settle();
    if (executor.handedOff) return settled;
    if (settled) reply.push(settled);
    if (line.turns >= MAX_TURNS) return null;
    await pack.gather();
    const asks = dialogue.fresh && dialogue.heard.slice(considered).some((message) => ASKS.test(message));
    considered = dialogue.heard.length;
    if (dialogue.fresh) await proposer.answer(reply, asks ? 'all' : 'cued');
    const ending = await proposer.advance(reply);
    // A last look before closing: a cue may have been missed, and some answers exist only after the writes.
    if (!ending && !asks && (settled || reply.length === 0)) await proposer.answer(reply, 'all');
    return ending;
  }

  try {
    for (;;) {
      const reply: string[] = [];
      const ending = await work(reply).catch((signal: unknown) => {
        if (!(signal instanceof Question)) throw signal;
        return dialogue.mayAsk(signal.topic) ? signal.message : null;
      });
      await dialogue.say([...reply, ending ?? proposer.close()].join('\n\n'));
    }
  } catch (error) {
    if (!(error instanceof Ended)) throw error;
  }
}
