/** Stands between a harness and its conversation, and decides how the episode ended. The first cause wins. */
import { messageOf } from '../util/errors.js';
import { type CallOrder, isLost } from '../records/episode.js';
import type { Suite } from '../records/suite.js';
import type { Call } from '../records/transcript.js';
import type { Failure } from '../model/model.js';
import { encodeMessage } from '../model/codecs/chat/messages.js';
import { HttpError } from './server.js';
import { ModelFailure, type ModelTraffic } from './model-traffic.js';
import type { ActResult, CallResult, EpisodeStart, SayResult } from '../protocol.js';
import { type ModelMessage, type ModelReply, type ModelRequest, partsOf } from '../model/request.js';
import { AgentTurns, type SentMove } from './agent-turns.js';
import { ModelAnswers, namesTool, type Origin, type SentCall } from './answers.js';
import { MoveQueue } from './move-queue.js';
import type { Conversation, EpisodeEnd } from './conversation.js';
import { messagesFor, resultsOf } from '../model/conversation.js';

/** The ending that an exception from the user, the grader or the environment amounts to. */
export function endFromError(error: unknown): EpisodeEnd {
  if (!(error instanceof ModelFailure))
    return { ending: 'not_run', detail: `Not finished: ${messageOf(error)}` };
  const { caller, failure } = error;
  const { fault, message } = failure;
  if (fault === 'halted') return { ending: 'not_run', detail: message };
  if (fault === 'diverged') return { ending: 'replay_diverged', detail: message, divergence: message };
  const ending = fault === 'request' && caller === 'user' ? 'user_error' : 'provider_error';
  return { ending, detail: `The ${caller}'s request failed: ${message}` };
}

const NOT_RUN = { content: 'Error: the episode is over, so this call was not run.', error: true };

/** Stands in for the model after the end. It is no model request, so it is neither metered nor recorded. */
const CLOSING_REPLY: ModelReply = {
  id: 'episode_over',
  model: 'twoloop',
  parts: partsOf('The episode is over.'),
  finish: 'stop',
  tokens: { input: 0, output: 0, cached: 0, cacheWrites: 0, reasoning: 0 },
};

export class LiveEpisode {
  private firstEnd: EpisodeEnd | null = null;
  readonly ended: Promise<EpisodeEnd>;
  /** Settles once it is the agent's turn, or the episode is over. */
  readonly opened: Promise<void>;
  /** Runs just before the conversation's own ending is taken, while the harness still waits for its answer. */
  beforeEnd: () => Promise<void> = () => Promise.resolve();
  private announce: (end: EpisodeEnd) => void = () => {};
  private opening: EpisodeStart['messages'] = [];
  readonly answers = new ModelAnswers();
  readonly queue: MoveQueue;
  private readonly turns: AgentTurns;
  /** The last move came by `/call` or MCP, so a framework is running the loop and cannot be told to stop. */
  private insideTool = false;

  constructor(
    readonly model: string,
    readonly traffic: ModelTraffic,
    private readonly conversation: Conversation,
    readonly brief: Pick<Suite, 'policy' | 'tools' | 'writeTools'>,
    recordedOrders?: readonly CallOrder[],
  ) {
    const writes = (name: string): boolean => brief.writeTools.some((tool) => namesTool(name, tool));
    this.queue = new MoveQueue(writes, recordedOrders);
    this.turns = new AgentTurns(conversation, writes);
    this.ended = new Promise((resolve) => (this.announce = resolve));
    this.opened = this.play(conversation.open()).then(() => {
      this.opening = messagesFor('agent', conversation.transcript).map(encodeMessage);
    });
  }

  end(end: EpisodeEnd): void {
    const gaveUp = end.ending === 'harness_exit' || end.ending === 'timeout';
    this.firstEnd ??= (gaveUp && this.turns.pendingEnd) || end;
    this.conversation.freeze();
    this.announce(this.firstEnd);
  }

  /** A model request of the agent's failed through no fault of its own. */
  failed(failure: Failure): void {
    this.end(endFromError(new ModelFailure('agent', failure)));
  }

  assertOpen(): void {
    if (this.firstEnd)
      throw new HttpError(409, 'episode_over', 'The episode is over. Exit when an answer says done.');
  }

  async start(): Promise<EpisodeStart> {
    await this.opened;
    this.assertOpen();
    return { policy: this.brief.policy, tools: this.brief.tools, messages: this.opening };
  }

  /** A malformed call fails here as it does for the reference, although the framework never passed it on. */
  async enterRejectedCalls(request: ModelRequest): Promise<void> {
    const tools = this.brief.tools.map((tool) => tool.function.name);
    for (const { call, origin } of this.answers.claimRejected(request, tools)) {
      this.insideTool = true;
      // It changes nothing, so it has no place in the order of the answer's calls.
      const [made] = await this.queue.calls(null, () => this.runCalls({ text: null, calls: [call] }, origin));
      if (made) made.rejected = true;
    }
  }

  /** A loop that asks the model again has sent all the calls that it will, so a limit now takes effect. */
  async closeTurn(): Promise<void> {
    if (!this.firstEnd && this.queue.idle) await this.play(Promise.resolve(this.turns.pendingEnd));
  }

  /** When the episode ended inside a tool: the reply on which a framework returns to its caller without an error. */
  async closingReply(): Promise<ModelReply | null> {
    await this.closeTurn();
    return this.insideTool && this.firstEnd && !isLost(this.firstEnd.ending) ? CLOSING_REPLY : null;
  }

  async act(move: SentMove): Promise<ActResult> {
    await this.opened;
    this.assertOpen();
    this.insideTool = false;
    const messages =
      move.calls.length > 0 ? resultsOf(await this.makeCalls(move)) : await this.speak(move.text ?? '');
    return { messages: messages.map(encodeMessage) as ActResult['messages'], done: this.firstEnd !== null };
  }

  async call(call: SentCall): Promise<CallResult> {
    await this.opened;
    this.insideTool = true;
    const [made] = await this.makeCalls({ text: null, calls: [call] });
    const { content, error } = made?.result ?? NOT_RUN;
    return { content, error, done: this.firstEnd !== null };
  }

  async say(text: string): Promise<SayResult> {
    await this.opened;
    this.insideTool = false;
    const [reply] = await this.speak(text);
    return { content: reply?.role === 'user' ? reply.text : '', done: this.firstEnd !== null };
  }

  private makeCalls(move: SentMove): Promise<Call[]> {
    const origin = this.firstEnd ? null : this.answers.claim(move.calls);
    return this.queue.calls(origin, () => this.runCalls(move, origin));
  }

  private async runCalls(move: SentMove, origin: Origin | null): Promise<Call[]> {
    if (this.firstEnd) return [];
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
      if (!this.firstEnd) await this.play(this.turns.speak(text));
      return messagesFor('agent', transcript.slice(index + 1));
    });
  }

  private async play(step: Promise<EpisodeEnd | null>): Promise<void> {
    const end = await step.catch(endFromError);
    if (end === null) return;
    await this.beforeEnd();
    this.end(end);
  }
}
