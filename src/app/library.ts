/** The package's main export: the CLI's two analyses as functions. They print nothing and read no `.env`. */
import { EXIT, TwoloopError, UsageError } from '../util/errors.js';
import type { GateRules } from '../records/manifest.js';
import type { Summary } from '../records/summary.js';
import { loadSettings } from './settings/load.js';
import { type HarnessSettings, type Price, settingsSchema } from './settings/schema.js';

export { InconclusiveError, TwoloopError, UsageError } from '../util/errors.js';
export { type Summary, summarySchema } from '../records/summary.js';

export interface CommonOptions {
  /** The settings file. Default: `twoloop.yaml`, if there is one. */
  config?: string;
  out?: string;
  data?: string;
}

/** The settings of docs/settings.md, and the flags of `twoloop compare`. */
export interface CompareOptions extends CommonOptions {
  suite?: string;
  tasks?: string | (string | number)[];
  harness?: string | string[];
  harnesses?: Record<string, string | HarnessSettings>;
  reference?: string;
  model?: string | string[];
  userModel?: string;
  graderModel?: string;
  modelArgs?: Record<string, unknown>;
  userModelArgs?: Record<string, unknown>;
  baseUrl?: string;
  apiKeyEnv?: string;
  price?: string | number[] | Price;
  prices?: Record<string, string | number[] | Price>;
  maxCost?: number;
  retries?: number;
  requestTimeout?: number;
  trials?: number;
  seed?: number;
  concurrency?: number;
  maxSteps?: number;
  maxRss?: number;
  timeout?: number;
  minFreeMemory?: number;
  gate?: Partial<GateRules>;
  force?: string;
  resume?: string;
  replay?: string;
  shard?: string;
  /** Aborting it stops the run, which is then returned as far as it got. */
  signal?: AbortSignal;
  /** Receives what the CLI would say on stderr, other than progress. */
  onNotice?(text: string): void;
}

/** A wide run did not start, because its gate refused a candidate or could not finish. */
export class NotAdmittedError extends TwoloopError {
  constructor(
    message: string,
    exitStatus: number,
    /** Of the gate run. */
    readonly summary: Summary,
  ) {
    super(message, exitStatus);
  }
}

const OPTIONS = [...Object.keys(settingsSchema.shape), 'config', 'force', 'resume', 'replay', 'shard'];

/** Runs harnesses side by side. An incomplete run is returned too: see each cell's `complete`. */
export async function compare({
  signal,
  onNotice = () => {},
  ...flags
}: CompareOptions = {}): Promise<Summary> {
  const unknown = Object.keys(flags).find((key) => !OPTIONS.includes(key));
  if (unknown) throw new UsageError(`Unknown option "${unknown}". Valid options: ${OPTIONS.join(', ')}.`);
  const [settings, { launchCompare }] = await Promise.all([loadSettings(flags), import('./launch.js')]);
  const reporter = { notice: onNotice, progress: () => ({ add() {}, close() {} }) };
  const { summary, status, advice, kind } = await launchCompare({ flags, settings, reporter, signal });
  if (kind === 'gate' && status !== EXIT.done)
    throw new NotAdmittedError(advice ?? 'Not admitted.', status, summary);
  if (advice !== null) onNotice(advice);
  return summary;
}

/** Analyses tau2-bench result files, and stores them as a run. */
export async function audit(paths: string | string[], options: CommonOptions = {}): Promise<Summary> {
  const [settings, { auditFiles }] = await Promise.all([loadSettings({ ...options }), import('./audit.js')]);
  return (await auditFiles([paths].flat(), settings)).summary;
}
