/** What differs between kinds of task. The process tree, the deadline, the gateway and the meter do not. */
import type { ModelReply, ModelRequest } from '../model/request.js';
import type { World } from '../process/isolation/worlds.js';
import type { Workspace } from '../process/workspace/workspace.js';
import type { Episode } from '../records/episode.js';
import type { Turn } from '../records/transcript.js';
import type { EpisodeEnd, EpisodeState } from './ending.js';
import type { ModelTraffic } from './model-traffic.js';
import type { Route } from './server.js';

export interface DriverContext {
  /** It starts empty, and the driver adds to it in place. */
  transcript: Turn[];
  traffic: ModelTraffic;
  state: EpisodeState;
  /** Where the harness runs. A built-in one has none. */
  world?: World;
  /** Where a workspace task is done. */
  workspace?: Workspace;
}

export interface Driver {
  /** The routes by which the harness learns its task and acts. */
  readonly routes: [string, Route][];
  /** The time for which the driver held the harness up. The harness is not charged for it. */
  readonly heldMs: number;
  /** Runs before each model request of the harness's; `null` is a `/choose`. A reply stands in for the model's. */
  beforeRequest(request: ModelRequest | null): Promise<ModelReply | null>;
  afterReply(reply: ModelReply, request: ModelRequest): Promise<void> | void;
  /** What the harness's exit means while the episode is open. `null`: it left too early. */
  endOnExit(status: number | null): EpisodeEnd | null;
  /** What a passed deadline means, when the harness may not be to blame. */
  endOnTimeout(): EpisodeEnd | null;
  /** Runs when the harness has exited by itself, while what it left in the background is still there. */
  beforeCleanup?(end: EpisodeEnd): Promise<unknown>;
  /** Grades and cleans up, once the harness is gone. It must not throw. */
  finish(end: EpisodeEnd): Promise<Partial<Episode>>;
}
