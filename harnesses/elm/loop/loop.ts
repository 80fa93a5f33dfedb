/** The loop: each customer message gets one reply, worked out afresh, so a change of mind needs no undoing. */
import type { Client, EpisodeStart } from '../../client.js';
import { Asker } from './asker.js';
import { Dialogue } from './dialogue.js';
import { Executor } from './executor.js';
import { Judge } from './judge.js';
import { Connection } from './connection.js';
import type { OpenPack } from './pack.js';
import { withDefaults } from './pack-defaults.js';
import { Proposer } from './proposer.js';
import { ReplyBuilder } from './reply.js';
import { Batcher } from './batcher.js';
import { Ended, Clarification } from './signals.js';
import { REQUEST_GUIDE } from './request-finder.js';
import { Tools } from './tools.js';

/** After this many turns ELM only says goodbye. A turn is two of a runner's 200 steps. */
const MAX_TURNS = 70;

export async function converse(
  client: Pick<Client, 'act' | 'chooseEach'>,
  start: EpisodeStart,
  open: OpenPack,
): Promise<void> {
  const connection = new Connection(client);
  const dialogue = new Dialogue(connection, start.messages);
  const batcher = new Batcher();
  // From what never changes to what changes most, so that a provider's cache holds.
  const judgeContext = (): string =>
    [
      pack.instructions,
      REQUEST_GUIDE,
      `Records\n${pack.facts()}`,
      `Conversation\n${dialogue.transcript()}`,
      ...proposer.notes,
    ].join('\n\n');
  // Reads go before questions, so that a question sees their results and a request carries as many as it can.
  const tools = new Tools(connection, batcher);
  const context = { dialogue, tools, judge: new Judge(new Asker(client, judgeContext, batcher)) };
  const pack = withDefaults(open(context, start));
  const reply = new ReplyBuilder();
  const executor = new Executor(context, pack);
  const proposer = new Proposer(context, pack, executor, reply);

  /** Fills the reply, and returns what it ends on, unless that is a closing line. */
  async function work(): Promise<string | null> {
    const replied = executor.isWaiting;
    const settled = await executor.settle();
    if (executor.handedOff) return settled;
    if (settled) reply.tell(settled);
    if (connection.turns >= MAX_TURNS)
      return 'I am sorry, there is nothing more that I can do in this conversation. Goodbye.';
    await pack.gather();
    return proposer.propose(replied, settled !== null);
  }

  try {
    for (;;) {
      const ending = await work().catch((signal: unknown) => {
        if (!(signal instanceof Clarification)) throw signal;
        const question = dialogue.pose(signal);
        if (question) return question;
        reply.tell(`I am sorry, I can go no further without the ${signal.topic}.`);
        return null;
      });
      await dialogue.say(reply.finish(ending));
    }
  } catch (error) {
    if (!(error instanceof Ended)) throw error;
  }
}
