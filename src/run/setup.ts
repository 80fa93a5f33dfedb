/** What a run is made with. The application layer opens and checks these. */
import type { Models } from '../episode/model-traffic.js';
import type { Model } from '../model/model.js';
import type { ProviderModel } from '../model/provider-model.js';
import type { Harness } from '../process/isolation/worlds.js';
import type { Episode } from '../records/episode.js';
import type { CellSpec } from '../records/manifest.js';
import type { RunControl } from '../util/run-control.js';
import type { Redactor } from '../util/secrets.js';

export interface RunModels {
  agents: Model[];
  /** Absent when the user is scripted. */
  user: Model | undefined;
  grader: Model | undefined;
  /** Opens a harness's `models`, which then count among `live`. */
  openSecond(names: Record<string, string>): Promise<Record<string, Model>>;
  /** Those that a provider answers for. */
  live: ProviderModel[];
  /** `null` when every model is built in. */
  baseUrl: string | null;
  close(): Promise<void>;
}

/** One harness with one agent model, and who else takes part in its episodes. */
export interface Cell {
  spec: CellSpec;
  harness: Harness;
  models: Models;
}

export const DEFAULT_CONCURRENCY = 8;

export interface Limits {
  maxSteps: number;
  maxRss: number;
  /** When absent, each task has its own. */
  timeout?: number;
  concurrency: number;
  minFreeMemory: number;
}

/** Where a command tells its user what is happening. */
export interface Reporter {
  notice(text: string): void;
  /** Starts the display for `total` episodes. */
  progress?(total: number): { add(episode: Episode, cell: CellSpec): void; close(): void };
  /** Asks a question of yes or no. Absent when nobody is there to answer. */
  confirm?(question: string): Promise<boolean>;
}

/** What every step of a run shares: whether to go on, whom to tell, and what must not be told. */
export interface RunContext {
  control: RunControl;
  reporter: Reporter;
  redactor: Redactor;
}
