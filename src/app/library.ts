/** The package's main export. Its functions print nothing and read no `.env`. */
import type { Summary } from '../records/summary.js';
import { EXIT, TwoloopError, UsageError } from '../util/errors.js';
import type { CompareOptions as CommandOptions } from './compare-options.js';
import { type SettingOptions, settingsSchema } from './settings/schema.js';

export {
  defineSuite,
  type SuiteAction,
  type SuiteDefinition,
  type SuiteTask,
  type SuiteTool,
} from '../../adapters/custom/define.js';
export { type Summary, summarySchema } from '../records/summary.js';
export { InconclusiveError, TwoloopError, UsageError } from '../util/errors.js';

export type CommonOptions = Pick<SettingOptions, 'config' | 'out' | 'data'>;

export interface CompareOptions extends CommandOptions {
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

/** Its type keeps it in step with the command's options. */
const BESIDE_SETTINGS: Record<Exclude<keyof CommandOptions, keyof typeof settingsSchema.shape>, true> = {
  config: true,
  force: true,
  resume: true,
  replay: true,
  reuse: true,
  shard: true,
  untilDecided: true,
  margin: true,
};
const OPTIONS = Object.keys({ ...settingsSchema.shape, ...BESIDE_SETTINGS });

/** Runs harnesses side by side. An incomplete run is returned too: see each cell's `complete`. */
export async function compare({
  signal,
  onNotice = () => {},
  ...options
}: CompareOptions = {}): Promise<Summary> {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) throw new UsageError(`Unknown option "${unknown}". Valid options: ${OPTIONS.join(', ')}.`);
  const command = await import('./commands/compare.js');
  const { summary, status, advice } = await command.compare(options, { notice: onNotice, signal });
  if (summary.kind === 'gate' && status !== EXIT.done)
    throw new NotAdmittedError(advice ?? 'Not admitted.', status, summary);
  if (advice !== null) onNotice(advice);
  return summary;
}

/** Analyses tau2-bench result files, and stores them as a run. */
export async function audit(paths: string | string[], options: CommonOptions = {}): Promise<Summary> {
  const command = await import('./commands/audit.js');
  return (await command.audit([paths].flat(), options)).summary;
}
