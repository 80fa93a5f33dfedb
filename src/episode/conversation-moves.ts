/** Stands between a harness and its conversation: takes its moves, however they arrive, and plays them in order. */
import { encodeMessage } from '../model/codecs/chat/messages.js';
import { messagesFor, resultsOf } from '../model/conversation.js';
import { type ModelMessage, type ModelReply, type ModelRequest, partsOf } from '../model/request.js';
import type { ActResult, CallResult, EpisodeStart, SayResult } from '../protocol.js';
import { type CallOrder, isLost } from '../records/episode.js';
import type { Suite } from '../records/suite.js';
import type { Call } from '../records/transcript.js';
import type { Moves } from './action-routes.js';
import { AgentTurns, type SentMove } from './agent-turns.js';
import { ModelAnswers, namesTool, type Origin, type SentCall } from './answers.js';
import type { Conversation } from './conversation.js';
import { endFromError, type EpisodeEnd, type EpisodeState } from './ending.js';
import { MoveQueue } from './move-queue.js';

const NOT_RUN = { content: 'Error: the episode is over, so this call was not run.', error: true };

/** Stands in for the model after the end. It is no model request, so it is neither metered nor recorded. */
const CLOSING_REPLY: ModelReply = {
  id: 'episode_over',
  model: 'twoloop',
  parts: partsOf('The episode is over.'),
  finish: 'stop',
  tokens: { input: 0, output: 0, cached: 0, cacheWrites: 0, reasoning: 0 },
};

export class ConversationMoves implements Moves {
  /** Settles once it is the agent's turn, or the episode is over. */
  private readonly opened: Promise<void>;
  private opening: EpisodeStart['messages'] = [];
  readonly answers = new ModelAnswers();
  readonly queue: MoveQueue;
  readonly turns: AgentTurns;
  /** The last move came by `/call` or MCP, so a framework is running the loop and cannot be told to stop. */
  private insideTool = false;
  private readonly toolNames: string[];

  constructor(
    private readonly state: EpisodeState,
    private readonly conversation: Conversation,
    private readonly brief: Pick<Suite, 'policy' | 'tools' | 'writeTools' | 'handOffTools'>,
    recordedOrders?: readonly CallOrder[],
  ) {
    const writes = (name: string): boolean => brief.writeTools.some((tool) => namesTool(name, tool));
    this.toolNames = brief.tools.map((tool) => tool.function.name);
    this.queue = new MoveQueue(writes, recordedOrders);
    this.turns = new AgentTurns(conversation, writes);
    void state.ended.then(() => conversation.freeze());
    this.opened = this.play(conversation.open()).then(() => {
      this.opening = messagesFor('agent', conversation.transcript).map(encodeMessage);
    });
  }

  async start(): Promise<EpisodeStart> {
    await this.opened;
    this.state.assertOpen();
    const { policy, tools, writeTools, handOffTools } = this.brief;
    return {
      policy,
      tools,
      writeTools: [...writeTools],
      handOffTools: [...handOffTools],
      messages: this.opening,
    };
  }

  async beforeRequest(request: ModelRequest | null): Promise<ModelReply | null> {
    if (request) await this.enterRejectedCalls(request);
    // A loop that asks the model again has sent all the calls that it will, so a limit now takes effect.
    if (!this.state.isOver && this.queue.idle) await this.play(Promise.resolve(this.turns.pendingEnd));
    // When the episode ended inside a tool, a framework needs a reply to return to its caller without an error.
    const { firstEnd } = this.state;
    return this.insideTool && firstEnd && !isLost(firstEnd.ending) ? CLOSING_REPLY : null;
  }

  async act(move: SentMove): Promise<ActResult> {
    await this.opened;
    this.state.assertOpen();
    this.insideTool = false;
    const messages =
      move.calls.length > 0 ? resultsOf(await this.makeCalls(move)) : await this.speak(move.text ?? '');
    return { messages: messages.map(encodeMessage) as ActResult['messages'], done: this.state.isOver };
  }

  async call(call: SentCall): Promise<CallResult> {
    await this.opened;
    this.insideTool = true;
    const [made] = await this.makeCalls({ text: null, calls: [call] });
    const { content, error } = made?.result ?? NOT_RUN;
    return { content, error, done: this.state.isOver };
  }

  async say(text: string): Promise<SayResult> {
    await this.opened;
    this.insideTool = false;
    const [reply] = await this.speak(text);
    return { content: reply?.role === 'user' ? reply.text : '', done: this.state.isOver };
  }

  /** A malformed call fails here as it does for the reference, although the framework never passed it on. */
  private async enterRejectedCalls(request: ModelRequest): Promise<void> {
    for (const { call, origin } of this.answers.claimRejected(request, this.toolNames)) {
      this.insideTool = true;
      // It changes nothing, so it has no place in the order of the answer's calls.
      const [made] = await this.queue.calls(null, () => this.runCalls({ text: null, calls: [call] }, origin));
      if (made) made.rejected = true;
    }
  }

  private makeCalls(move: SentMove): Promise<Call[]> {
    const origin = this.state.isOver ? null : this.answers.claim(move.calls);
    // What comes by /act is a message, so the loop has said itself where a turn ends.
    const caused =
      !origin && this.insideTool ? this.answers.claimCaused(move.calls[0]!, this.toolNames) : null;
    return this.queue.calls(origin, () => this.runCalls(move, origin ?? caused));
  }

  private async runCalls(move: SentMove, origin: Origin | null): Promise<Call[]> {
    if (this.state.isOver) return [];
    const { made, end } = await this.turns
      .call(move, origin)
      .catch((error: unknown) => ({ made: [], end: endFromError(error) }));
    await this.play(Promise.resolve(end));
    return made;
  }

  /** Gives the user's reply, or nothing when the episode ended before it. */
  private speak(text: string): Promise<ModelMessage[]> {
    this.answers.noteSpeech(text);
    return this.queue.speech(async () => {
      const { transcript } = this.conversation;
      const index = transcript.length;
      if (!this.state.isOver) await this.play(this.turns.speak(text));
      return messagesFor('agent', transcript.slice(index + 1));
    });
  }

  private async play(step: Promise<EpisodeEnd | null>): Promise<void> {
    const end = await step.catch(endFromError);
    if (end === null) return;
    await this.state.beforeEnd();
    this.state.end(end);
  }
}
