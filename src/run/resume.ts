/** What `--resume` and `--replay` take from an earlier run, and what they refuse. */
import { UsageError } from '../util/errors.js';
import { isObject, type JsonObject, sameJson } from '../util/json.js';
import { REDACTED } from '../util/secrets.js';
import type { Model } from '../model/model.js';
import { replayed } from '../model/replay.js';
import type { CellSpec } from '../records/manifest.js';
import type { Task } from '../records/task.js';
import type { Settings } from '../app/settings/schema.js';
import { taskHash } from '../store/exposure.js';
import { loadEpisode, type Run, type Slot } from '../store/runs.js';
import { describeChanges } from './fingerprint.js';
import type { Cell, Rig } from './rig.js';

const isSameCell = (a: CellSpec, b: CellSpec): boolean => a.harness === b.harness && a.model === b.model;
const namesOf = (cells: readonly CellSpec[]): string =>
  cells.map((c) => `${c.harness} (${c.model})`).join(', ');

/**
 * The earlier run's settings, for flags to go on top of. Today's settings give what was not stored (secrets)
 * and what is about today: the budget, the results folder and how each harness is started.
 */
export function inheritedSettings({ manifest }: Run, today: Settings): JsonObject {
  if (manifest.kind === 'audit') {
    throw new UsageError(
      `Run ${manifest.runId} is an audit, so there is nothing to run. Choose a compare run.`,
    );
  }
  const { harnesses, ...stored } = manifest.settings;
  const kept = Object.entries(stored).map(([key, value]) => [
    key,
    JSON.stringify(value).includes(REDACTED) ? (today as JsonObject)[key] : value,
  ]);
  return {
    ...(Object.fromEntries(kept) as JsonObject),
    harnesses: { ...(isObject(harnesses) && harnesses), ...today.harnesses },
    maxCost: today.maxCost,
    out: today.out,
  };
}

/** Today's cells in the run's order. Throws unless they would continue the very same experiment. */
export function cellsToResume({ manifest }: Run, { cells, settings }: Rig, tasks: readonly Task[]): Cell[] {
  const refuse = (change: string): UsageError =>
    new UsageError(`Cannot resume ${manifest.runId}: ${change}. Undo that, or start a new run.`);
  const matched = manifest.cells.map((before) => {
    const now =
      cells.find(({ spec }) => isSameCell(spec, before)) ??
      cells.find(({ spec }) => spec.harness === before.harness);
    if (!now) throw refuse(`its harnesses were ${namesOf(manifest.cells)}`);
    if (now.spec.fingerprint === before.fingerprint) return now;
    const changes = describeChanges(before.fingerprintParts, now.spec.fingerprintParts);
    throw refuse(`the fingerprint of ${before.harness} is not the same (${changes})`);
  });
  if (manifest.kind === 'compare' && cells.length !== matched.length) {
    throw refuse(`its harnesses were ${namesOf(manifest.cells)}`);
  }
  for (const key of ['trials', 'seed'] as const) {
    if (settings[key] !== manifest[key])
      throw refuse(`--${key} was ${manifest[key]} and is now ${settings[key]}`);
  }
  const identify = (list: readonly Task[]): string[][] => list.map((task) => [task.id, taskHash(task)]);
  if (!sameJson(identify(tasks), identify(manifest.shard?.plan ?? manifest.tasks)))
    throw refuse('its tasks have changed');
  return matched;
}

/** `rig` with every model answering from `recorded`. `cells` are the new run's, in its order. */
export function withRecording(rig: Rig, cells: readonly Cell[], recorded: Run, tasks: readonly Task[]): Rig {
  const { manifest, dir } = recorded;
  const refuse = (lack: string): UsageError => new UsageError(`Cannot replay ${manifest.runId}: ${lack}.`);
  const indexes = cells.map(({ spec }) => {
    const index = manifest.cells.findIndex((cell) => isSameCell(cell, spec));
    if (index >= 0) return index;
    throw refuse(`it has no recording of ${namesOf([spec])}. Choose from ${namesOf(manifest.cells)}`);
  });
  const known = new Set(manifest.tasks.map(({ id }) => id));
  const missing = tasks.find(({ id }) => !known.has(id));
  if (missing) throw refuse(`it has no task ${missing.id}. Leave out --tasks to replay those it has`);
  if (rig.settings.trials > manifest.trials) throw refuse(`use --trials ${manifest.trials} at most`);

  const fromRecording = (model: Model): Model =>
    replayed(model, (slot: Slot) => loadEpisode(dir, { ...slot, cell: indexes[slot.cell]! }));
  const { user, grader } = rig.cast;
  return {
    ...rig,
    cast: { ...rig.cast, user: user && fromRecording(user), grader: grader && fromRecording(grader) },
    cells: cells.map((cell) => ({ ...cell, model: fromRecording(cell.model) })),
  };
}
