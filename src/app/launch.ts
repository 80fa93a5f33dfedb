/** From flags, or a library call's options, to the outcome of `compare`. */
import { UsageError } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import { RunControl } from '../util/run-control.js';
import { inheritedSettings } from '../run/resume.js';
import type { Reporter, Rig } from '../run/rig.js';
import { parseShard } from '../run/shard.js';
import { loadSettings } from './settings/load.js';
import type { Settings } from './settings/schema.js';
import { findRun } from '../store/runs.js';
import { compareCells, gateCells, type Outcome, resumeRun } from './compare.js';
import { withRig } from './rig.js';

export interface Launch {
  flags: JsonObject;
  settings: Settings;
  reporter: Reporter;
  /** Aborting it interrupts the run, as Ctrl-C does. */
  signal?: AbortSignal;
}

async function launch(
  { reporter, signal }: Launch,
  settings: Settings,
  offline: boolean,
  use: (rig: Rig) => Promise<Outcome>,
): Promise<Outcome> {
  const control = new RunControl(offline ? null : settings.maxCost);
  const interrupt = (): void => control.interrupt();
  signal?.addEventListener('abort', interrupt);
  if (signal?.aborted) interrupt();
  try {
    return await withRig(settings, { control, reporter, offline }, use);
  } finally {
    signal?.removeEventListener('abort', interrupt);
  }
}

function textFlag(flags: JsonObject, name: string): string | undefined {
  const value = flags[name];
  if (value === undefined) return undefined;
  if (typeof value === 'string' && value.trim() !== '') return value.trim();
  throw new UsageError(`--${name} must not be empty. See twoloop compare --help.`);
}

export async function launchCompare(request: Launch): Promise<Outcome> {
  const { flags, settings: today } = request;
  const [force, shardText, resume, replay] = ['force', 'shard', 'resume', 'replay'].map((name) =>
    textFlag(flags, name),
  );
  if (force?.startsWith('--'))
    throw new UsageError(`--force needs a reason, and got "${force}". Say why, in quotes.`);
  const shard = shardText === undefined ? undefined : parseShard(shardText);
  const earlier = resume ?? replay;
  if (earlier === undefined)
    return launch(request, today, false, (rig) => compareCells(rig, { force, shard }));

  const run = findRun(today.out, earlier);
  const { manifest } = run;
  const settings = await loadSettings(flags, inheritedSettings(run, today));
  const ownShard = manifest.shard ? { index: manifest.shard.index, count: manifest.shard.count } : undefined;
  if (resume === undefined) {
    const part = shard ?? (flags.tasks === undefined ? ownShard : undefined);
    return launch(request, settings, true, (rig) => compareCells(rig, { force, shard: part, replay: run }));
  }
  if (replay !== undefined) throw new UsageError('Give --resume or --replay, not both.');
  if (shard && (shard.index !== ownShard?.index || shard.count !== ownShard.count)) {
    throw new UsageError(
      `Run ${manifest.runId} is not shard ${shard.index}/${shard.count}. Leave out --shard.`,
    );
  }
  return launch(request, settings, manifest.replayOf !== null, (rig) => resumeRun(rig, run));
}

/** Here `--tasks` names the control set. The settings file's `tasks` is for `compare`. */
export function launchGate(request: Launch): Promise<Outcome> {
  const { flags, settings } = request;
  const gate = flags.tasks === undefined ? settings.gate : { ...settings.gate, tasks: settings.tasks };
  return launch(request, { ...settings, gate }, false, (rig) => gateCells(rig));
}
