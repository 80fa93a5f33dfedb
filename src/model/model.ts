/** The three sources of answers (a provider, a built-in model, a recording) behind one interface. */
import type { ChoiceQuestion } from '../protocol.js';
import type { Caller, Episode, WorldPaths } from '../records/episode.js';
import type { Suite } from '../records/suite.js';
import type { Task } from '../records/task.js';
import type { Turn } from '../records/transcript.js';
import type { Slot } from '../store/runs.js';
import type { JsonObject } from '../util/json.js';
import type { Random } from '../util/random.js';
import type { Meter, Pricing } from './meter.js';
import type { Api, ModelReply, ModelRequest } from './request.js';

export interface PinnedRequest {
  request: ModelRequest;
  /** `request` in the model's format, with the run's settings. */
  body: JsonObject;
  /** A hash of `body`. */
  key(): string;
  /** Present for `/choose`. */
  questions?: readonly ChoiceQuestion[];
  /** An answer with neither text nor a call is a failure, and is retried. */
  mustSpeak?: boolean;
  /** Its answer, from a recording. The model returns it for free, and goes on as if it had given it. */
  known?: ModelReply;
  /** Called for each request made on its behalf. */
  onAttempt(): void;
}

export interface Failure {
  /**
   * `request`: the asker's own fault. `provider`: it failed past the retries. `halted`: the run or the
   * episode is stopping. `diverged`: a replay has no such request.
   */
  fault: 'request' | 'provider' | 'halted' | 'diverged';
  status: number | null;
  code: string;
  message: string;
}

/** `noUsableTool`: the oracle has so far been offered no tool that it could use. */
export type ModelResult =
  { reply: ModelReply; noUsableTool?: boolean; failure?: undefined } | { failure: Failure };
export type ModelClient = (pinned: PinnedRequest) => Promise<ModelResult>;

export interface EpisodeView {
  task: Task;
  suite: Pick<Suite, 'writeTools' | 'handOffTools'> & Partial<Pick<Suite, 'tools'>>;
  /** Grows as the episode goes on. */
  transcript: readonly Turn[];
  random: Random;
  /** The text in the harness's requests that a replay does not compare. */
  varies?: readonly RegExp[];
  /** Where the harness has its folders, and its project's real path. */
  world?: { paths: WorldPaths; origin: string };
  /** On a workspace task. `movedTo` holds its folders, where those differ between episodes. */
  workspace?: { solutionCommand: string | null; movedTo?: string };
}

/** One caller's use of a model in one episode. */
export interface Session {
  slot: Slot;
  caller: Caller;
  /** The model's name, when a harness uses it beside the run's. */
  secondModel?: string;
  view: EpisodeView;
  meter: Meter;
  /** Aborts when the episode is over: no request is started after it. */
  over: AbortSignal;
  /** Aborts a little later, and abandons the requests still in flight. */
  abandoned: AbortSignal;
  /** Reports `ms` lost to the provider's failures and rate limits, of which `aheadMs` are still to come. */
  delayed(ms: number, aheadMs?: number): void;
  /** Reports that a request waits for the budget, until what it returns is called. */
  held?(): () => void;
}

export interface Model extends Pricing {
  readonly name: string;
  /** The format of its requests, its `args` and its recordings. */
  readonly api: Api;
  readonly builtIn: boolean;
  readonly args: JsonObject;
  /** The format that it is known to answer in, as an agent. */
  readonly provenApi?: Api;
  /** Holds it to the format that an earlier run used. */
  keepTo?(api: Api): void;
  /** Where a provider serves it: its base URL, its name there, and the format if the user gave one. */
  readonly origin?: { baseUrl: string; id: string; api: Api | undefined };
  /** Only in a replay: the episode that this slot repeats. */
  recorded?(slot: Slot): Episode | null;
  open(session: Session): ModelClient;
}

/** Who answers in an episode. `user` is absent when it is scripted, and `grader` when there is none. */
export interface Parties {
  agent: Model;
  /** What answers the harness in place of `agent`, by the name that it asks for. */
  second?: Record<string, Model>;
  user?: Model;
  grader?: Model;
}
