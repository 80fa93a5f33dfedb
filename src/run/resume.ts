/** The cells with which `--resume` and `--replay` go on from an earlier run, and what they refuse. */
import { UsageError } from '../util/errors.js';
import { sameJson } from '../util/json.js';
import type { Model } from '../model/model.js';
import { replayed } from '../model/replay.js';
import type { CellSpec, Finding, Manifest } from '../records/manifest.js';
import type { Task } from '../records/task.js';
import { exposureHash } from '../store/exposure.js';
import { loadEpisode, type Run, type Slot } from '../store/runs.js';
import { describeChanges, isUpgraded } from './fingerprint.js';
import { keepApis, priceParts } from './model-terms.js';
import { inTodaysTerms } from './released-fingerprint.js';
import type { Cell } from './setup.js';
import { inSeededOrder } from './plan.js';

const isSameCell = (a: CellSpec, b: CellSpec): boolean => a.harness === b.harness && a.model === b.model;
const namesOf = (cells: readonly CellSpec[]): string =>
  cells.map((c) => `${c.harness} (${c.model})`).join(', ');

/** Today's cells in the run's order. Throws unless they would continue the very same experiment. */
export function cellsToResume(
  manifest: Manifest,
  cells: readonly Cell[],
  today: Pick<Manifest, 'tasks' | 'trials' | 'seed'>,
): Cell[] {
  const refuse = (change: string): UsageError =>
    new UsageError(`Cannot resume ${manifest.runId}: ${change}. Undo that, or start a new run.`);
  const matched = manifest.cells.map((stored) => {
    const now =
      cells.find(({ spec }) => isSameCell(spec, stored)) ??
      cells.find(({ spec }) => spec.harness === stored.harness);
    if (!now) throw refuse(`its harnesses were ${namesOf(manifest.cells)}`);
    const before = inTodaysTerms(stored, now);
    if (now.spec.fingerprint === before.fingerprint || isUpgraded(before, now.spec)) return now;
    const changes = describeChanges(before.fingerprintParts, now.spec.fingerprintParts);
    throw refuse(`the fingerprint of ${before.harness} is not the same (${changes})`);
  });
  if (manifest.kind === 'compare' && manifest.replayOf === null && cells.length !== matched.length) {
    throw refuse(`its harnesses were ${namesOf(manifest.cells)}`);
  }
  for (const key of ['trials', 'seed'] as const) {
    if (today[key] !== manifest[key]) throw refuse(`--${key} was ${manifest[key]} and is now ${today[key]}`);
  }
  const identify = (list: readonly Task[]): string[][] => list.map((task) => [task.id, exposureHash(task)]);
  const tasks = manifest.stopRule ? inSeededOrder(today.tasks, today.seed) : today.tasks;
  if (
    !sameJson(identify(tasks), identify(manifest.shard?.plan ?? manifest.tasks.filter(({ drawn }) => !drawn)))
  )
    throw refuse('its tasks have changed');
  const repriced = describeChanges(priceParts(manifest, manifest.settings), priceParts(manifest, today));
  if (repriced) throw refuse(repriced);
  keepApis(matched, manifest);
  return matched;
}

/** Names each built-in harness that finishes the run in another version than it began in. */
export function upgradeFindings({ cells: before, findings }: Manifest, cells: readonly Cell[]): Finding[] {
  const [code, task] = ['upgraded_mid_run', null];
  const message =
    'Resumed after an upgrade that changed this built-in harness, so its episodes are not all of the same code. ' +
    'Start a new run for figures of one version.';
  return cells
    .filter((cell, index) => isUpgraded(inTodaysTerms(before[index]!, cell), cell.spec))
    .map(({ spec: { harness, model } }) => ({ code, harness, model, task, message }))
    .filter((finding) => !findings.some((known) => sameJson(known, finding)));
}

/** The new run's cells, with every model answering from `recorded`. */
export function replayingCells(
  cells: readonly Cell[],
  recorded: Run,
  tasks: readonly Task[],
  trials: number,
): Cell[] {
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
  if (trials > manifest.trials) throw refuse(`use --trials ${manifest.trials} at most`);

  keepApis(cells, manifest);
  const fromRecording = (model: Model): Model =>
    replayed(model, (slot: Slot) => loadEpisode(dir, { ...slot, cell: indexes[slot.cell]! }));
  return cells.map(({ models: { agent, user, grader }, ...cell }) => ({
    ...cell,
    models: {
      agent: fromRecording(agent),
      user: user && fromRecording(user),
      grader: grader && fromRecording(grader),
    },
  }));
}
