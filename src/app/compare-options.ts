/** The options of `compare` that are not settings, and which of them go together. */
import type { Manifest } from '../records/manifest.js';
import { parseShard, type Shard } from '../run/shard.js';
import { UsageError } from '../util/errors.js';
import type { SettingOptions } from './settings/schema.js';
import { type Stopping, type StoppingOptions, stoppingOf } from './stopping-options.js';

export interface CompareOptions extends SettingOptions, StoppingOptions {
  /** The reason for running a wide set without admission. */
  force?: string;
  resume?: string;
  replay?: string;
  reuse?: string;
  /** `I/N`. */
  shard?: string;
}

export interface RunRequest extends Pick<CompareOptions, 'resume' | 'replay' | 'reuse'> {
  forced?: string;
  shard?: Shard;
  stopping?: Stopping;
}

export function runRequestOf(options: CompareOptions): RunRequest {
  const [forced, resume, replay, reuse, shardText] = (
    ['force', 'resume', 'replay', 'reuse', 'shard'] as const
  ).map((name) => {
    const value = options[name];
    if (value === undefined) return undefined;
    if (typeof value === 'string' && value.trim() !== '') return value.trim();
    throw new UsageError(`--${name} must not be empty. See twoloop compare --help.`);
  });
  if (forced?.startsWith('--'))
    throw new UsageError(`--force needs a reason, and got "${forced}". Say why, in quotes.`);
  const shard = shardText === undefined ? undefined : parseShard(shardText);
  const stopping = stoppingOf(options);
  if (stopping && shard)
    throw new UsageError(
      '--until-decided reads the tasks in order, which shards cannot. Leave one of them out.',
    );
  if (replay !== undefined && reuse !== undefined)
    throw new UsageError('Give --replay or --reuse, not both.');
  if (replay !== undefined && resume !== undefined)
    throw new UsageError('Give --resume or --replay, not both.');
  return { forced, resume, replay, reuse, shard, stopping };
}

/** A run that repeats an earlier one's plan keeps its stopping rule. */
export function withEarlierStopRule(
  { stopRule }: Manifest,
  request: RunRequest,
  options: CompareOptions,
): RunRequest {
  const { tasks, harness, model, shard } = options;
  const isSamePlan = [tasks, harness, model, shard].every((given) => given === undefined);
  return { ...request, stopping: request.stopping ?? (isSamePlan ? stopRule : undefined) };
}
