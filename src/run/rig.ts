/** Everything that a run is made with, opened and checked by the CLI's wiring. */
import type { HarnessSpec } from '../records/harness.js';
import type { Redactor } from '../util/secrets.js';
import type { Suite, User } from '../records/suite.js';
import type { Model } from '../model/model.js';
import type { ProviderModel } from '../model/provider-model.js';
import type { Throttle } from '../model/throttle.js';
import type { Episode } from '../records/episode.js';
import type { CellSpec } from '../records/manifest.js';
import type { Task } from '../records/task.js';
import type { Settings } from '../app/settings/schema.js';
import type { RunControl } from '../util/run-control.js';

/** The models of a run. */
export interface Cast {
  agents: Model[];
  /** Absent when the user is scripted. */
  user: Model | undefined;
  grader: Model | undefined;
  /** Those that a provider answers for. */
  live: ProviderModel[];
  /** `null` when every model is built in. */
  baseUrl: string | null;
  throttle: Throttle;
  close(): Promise<void>;
}

export interface Cell {
  spec: CellSpec;
  harness: HarnessSpec;
  model: Model;
}

/** Where a run tells its user what is happening. */
export interface Reporter {
  notice(text: string): void;
  /** Starts the display for `total` episodes. */
  progress(total: number): { add(episode: Episode, cell: CellSpec): void; close(): void };
}

export interface Rig {
  settings: Settings;
  suite: Suite;
  cast: Cast;
  cells: Cell[];
  scriptedUser(task: Task): User;
  control: RunControl;
  redactor: Redactor;
  reporter: Reporter;
}
