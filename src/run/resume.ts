/** The cells with which `--resume` and `--replay` go on from an earlier run, and what they refuse. */
import { UsageError } from '../util/errors.js';
import { sameJson } from '../util/json.js';
import type { Model } from '../model/model.js';
import { replayed } from '../model/replay.js';
import { type Isolation, weakest } from '../records/harness.js';
import type { CellSpec, Manifest } from '../records/manifest.js';
import { cellName, sameCell } from '../records/summary.js';
import type { Task } from '../records/task.js';
import { exposureHash } from '../store/exposure.js';
import { loadEpisode, type Run, type Slot } from '../store/runs.js';
import { bundlePart, covering, currentParts, describeChanges, type Parts } from './fingerprint.js';
import { keepApis, priceParts } from './model-terms.js';
import type { Cell } from './setup.js';
import { inSeededOrder } from './plan.js';

const namesOf = (cells: readonly CellSpec[]): string => cells.map(cellName).join(', ');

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
      cells.find(({ spec }) => sameCell(stored)(spec)) ??
      cells.find(({ spec }) => spec.harness === stored.harness);
    if (!now) throw refuse(`its harnesses were ${namesOf(manifest.cells)}`);
    // What the run recorded must be unchanged, but for a built-in harness's code, which its user cannot put back.
    const { [bundlePart(stored)]: _, ...recorded } = stored.fingerprintParts;
    const current = Object.entries(currentParts(recorded, now)).filter(([part]) => part in recorded);
    const changes = describeChanges(recorded, Object.fromEntries(current) as Parts);
    if (changes) throw refuse(`the fingerprint of ${stored.harness} is not the same (${changes})`);
    return now;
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

/** Adds to the run's plan what differs in the part that is still to be played. */
export function noteResumed(manifest: Manifest, cells: readonly Cell[], isolation: Isolation): void {
  const message =
    'Resumed after an upgrade that changed this built-in harness, so its episodes are not all of the same code. ' +
    'Start a new run for figures of one version.';
  manifest.isolation = weakest([manifest.isolation, isolation]);
  manifest.cells = manifest.cells.map((before, index) => {
    const { harness, model, fingerprintParts, share = before.share } = cells[index]!.spec;
    const finding = { code: 'upgraded_mid_run', harness, model, task: null, message };
    const isUpgraded = fingerprintParts[bundlePart(before)] !== before.fingerprintParts[bundlePart(before)];
    if (isUpgraded && !manifest.findings.some((known) => sameJson(known, finding)))
      manifest.findings.push(finding);
    return { ...covering(before, fingerprintParts), share };
  });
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
    const index = manifest.cells.findIndex(sameCell(spec));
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
  return cells.map(({ models: { agent, second, user, grader }, ...cell }) => ({
    ...cell,
    models: {
      agent: fromRecording(agent),
      second:
        second &&
        Object.fromEntries(Object.entries(second).map(([asked, one]) => [asked, fromRecording(one)])),
      user: user && fromRecording(user),
      grader: grader && fromRecording(grader),
    },
  }));
}
