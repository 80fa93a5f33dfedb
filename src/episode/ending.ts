/** How an episode ends. Many things can end one, and the first wins. */
import type { Ending } from '../records/episode.js';
import { GraderError, messageOf, OverlongResult } from '../util/errors.js';
import { ModelFailure } from './model-traffic.js';
import { HttpError } from './server.js';

export interface EpisodeEnd {
  ending: Ending;
  detail: string | null;
  divergence?: string;
}

/** The ending that an exception from a model, the user, the grader or the environment amounts to. */
export function endFromError(error: unknown): EpisodeEnd {
  if (error instanceof GraderError) return { ending: 'provider_error', detail: error.message };
  if (error instanceof OverlongResult) return { ending: 'tool_output_limit', detail: error.message };
  if (!(error instanceof ModelFailure))
    return { ending: 'not_run', detail: `Not finished: ${messageOf(error)}` };
  const { caller, failure } = error;
  const { fault, message } = failure;
  if (fault === 'halted') return { ending: 'not_run', detail: message };
  if (fault === 'diverged') return { ending: 'replay_diverged', detail: message, divergence: message };
  const ending = fault === 'request' && caller === 'user' ? 'user_error' : 'provider_error';
  return { ending, detail: `The ${caller}'s request failed: ${message}` };
}

export class EpisodeState {
  /** `null` while the episode goes on. */
  firstEnd: EpisodeEnd | null = null;
  private announce: (end: EpisodeEnd) => void = () => {};
  readonly ended = new Promise<EpisodeEnd>((resolve) => (this.announce = resolve));
  /** Runs before a move of the harness's ends the episode, while the harness still waits for its answer. */
  beforeEnd: () => Promise<void> = () => Promise.resolve();
  /** Takes the harness's present processes for the agent itself, whose memory is then also known apart. */
  markAgent: () => Promise<void> = () => Promise.resolve();

  get isOver(): boolean {
    return this.firstEnd !== null;
  }

  end(end: EpisodeEnd): void {
    this.announce((this.firstEnd ??= end));
  }

  assertOpen(): void {
    if (this.isOver)
      throw new HttpError(409, 'episode_over', 'The episode is over. Exit when an answer says done.');
  }
}
