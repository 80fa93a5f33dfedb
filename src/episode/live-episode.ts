/** Stands between a harness and its conversation, and decides how the episode ended. The first cause wins. */
import { messageOf } from '../util/errors.js';
import type { Move } from '../records/suite.js';
import type { Failure } from '../model/model.js';
import { encodeMessage } from '../model/codecs/chat/messages.js';
import { HttpError } from './server.js';
import { ModelFailure, type ModelTraffic } from './model-traffic.js';
import type { ActResult, EpisodeStart } from '../protocol.js';
import type { Conversation, EpisodeEnd } from './conversation.js';
import { messagesFor, resultsOf } from './messages.js';

/** The ending that an exception from the user, the grader or the environment amounts to. */
export function endFromError(error: unknown): EpisodeEnd {
  if (!(error instanceof ModelFailure))
    return { ending: 'not_run', detail: `Not finished: ${messageOf(error)}` };
  const { caller, failure } = error;
  const { fault, message } = failure;
  if (fault === 'halted') return { ending: 'not_run', detail: message };
  if (fault === 'diverged') return { ending: 'provider_error', detail: message, divergence: message };
  const ending = fault === 'request' && caller === 'user' ? 'user_error' : 'provider_error';
  return { ending, detail: `The ${caller}'s request failed: ${message}` };
}

export class LiveEpisode {
  private firstEnd: EpisodeEnd | null = null;
  readonly ended: Promise<EpisodeEnd>;
  /** Settles once it is the agent's turn, or the episode is over. */
  readonly opened: Promise<void>;
  /** Runs just before the conversation's own ending is taken, while the harness still waits for its answer. */
  beforeEnd: () => Promise<void> = () => Promise.resolve();
  private announce: (end: EpisodeEnd) => void = () => {};
  private opening: EpisodeStart['messages'] = [];
  private acting = false;

  constructor(
    readonly model: string,
    readonly traffic: ModelTraffic,
    private readonly conversation: Conversation,
    private readonly brief: Omit<EpisodeStart, 'messages'>,
  ) {
    this.ended = new Promise((resolve) => (this.announce = resolve));
    this.opened = this.play(conversation.open()).then(() => {
      this.opening = messagesFor('agent', conversation.transcript).map(encodeMessage);
    });
  }

  end(end: EpisodeEnd): void {
    this.firstEnd ??= end;
    this.conversation.freeze();
    this.announce(this.firstEnd);
  }

  /** A model request of the agent's failed through no fault of its own. */
  failed(failure: Failure): void {
    this.end(endFromError(new ModelFailure('agent', failure)));
  }

  assertOpen(): void {
    if (this.firstEnd)
      throw new HttpError(409, 'episode_over', 'The episode is over. Exit when /act says done.');
  }

  async start(): Promise<EpisodeStart> {
    await this.opened;
    this.assertOpen();
    return { ...this.brief, messages: this.opening };
  }

  async act(move: Move): Promise<ActResult> {
    await this.opened;
    this.assertOpen();
    if (this.acting) throw new HttpError(409, 'act_in_progress', 'Wait for the answer to the previous /act.');
    const { transcript } = this.conversation;
    const index = transcript.length;
    this.acting = true;
    await this.play(this.conversation.act(move));
    this.acting = false;
    const replies = messagesFor('agent', transcript.slice(index + 1)).filter(
      (message) => message.role === 'user',
    );
    return {
      messages: [...resultsOf(transcript[index]?.calls ?? []), ...replies].map(
        encodeMessage,
      ) as ActResult['messages'],
      done: this.firstEnd !== null,
    };
  }

  private async play(step: Promise<EpisodeEnd | null>): Promise<void> {
    const end = await step.catch(endFromError);
    if (end === null) return;
    await this.beforeEnd();
    this.end(end);
  }
}
