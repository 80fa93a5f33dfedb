/** What differs between kinds of task. The process tree, the deadline, the gateway and the meter do not. */
import type { Server } from 'node:net';
import type { EpisodeView } from '../model/model.js';
import type { ModelReply, ModelRequest } from '../model/request.js';
import type { Site } from '../process/isolation/site.js';
import type { World } from '../process/isolation/worlds.js';
import type { TreeOptions } from '../process/tree.js';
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
}

/** What a task needs of the way in which its harness is started. */
interface Placement extends Pick<TreeOptions, 'beside'> {
  /** For a harness in a world: where it meets the task's files, and a socket that it can reach from there. */
  site?: Site;
  socket?: Server;
  /** For a harness without one: the variables that lead to those files. */
  env?: Record<string, string>;
}

/** A driver whose task is set up. Setting up and closing are in no episode's time. */
export interface PreparedDriver {
  /** What built-in models and replays are told beyond the task itself. */
  readonly view?: Partial<EpisodeView>;
  start(context: DriverContext): Driver | Promise<Driver>;
  close?(): Promise<void>;
}

export interface Driver {
  /** The routes by which the harness learns its task and acts. */
  readonly routes: [string, Route][];
  /** The time for which the driver held the harness up. The harness is not charged for it. */
  readonly heldMs: number;
  placeHarness?(): Promise<Placement>;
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
