/** `twoloop compare --resume`: the rest of an incomplete run. */
import { dirname } from 'node:path';
import type { Manifest } from '../../records/manifest.js';
import type { Task } from '../../records/task.js';
import { chargedCost } from '../../records/usage.js';
import { preflight, preflightTotal } from '../../run/preflight.js';
import { cellsToResume, noteResumed, replayingCells } from '../../run/resume.js';
import { Reuse } from '../../run/reuse.js';
import { lockRun } from '../../store/lock.js';
import { findRun, type Run, saveManifest } from '../../store/runs.js';
import { UsageError } from '../../util/errors.js';
import type { RunRequest } from '../compare-options.js';
import { type Experiment, type Host, withExperiment } from '../experiment.js';
import { completeRun, type RunResult } from '../run-plan.js';
import type { SettingOptions, Settings } from '../settings/schema.js';
import { settingsOfRun } from '../settings/stored.js';
import { validateTasks } from '../validate-tasks.js';

/** Replaces what an interrupted check of the tasks found: their faults, and the do-nothing floor. */
async function checkTasksAgain(
  { suite, context }: Experiment,
  manifest: Manifest,
  tasks: Task[],
): Promise<void> {
  const { notes, findings } = await validateTasks(suite, tasks, context);
  if (context.control.interrupted) return;
  const passesIdle = new Map(tasks.map((task) => [task.id, task.passesIdle]));
  // A merge takes its tasks from a shard's plan.
  for (const stored of [...manifest.tasks, ...(manifest.shard?.plan ?? [])])
    if (passesIdle.has(stored.id)) stored.passesIdle = passesIdle.get(stored.id)!;
  manifest.findings = [...findings, ...manifest.findings.filter(({ code }) => code !== 'faulty_task')];
  manifest.suite.notes = [...new Set([...manifest.suite.notes, ...notes])];
  delete manifest.tasksUnchecked;
}

async function resumeRun(experiment: Experiment, run: Run): Promise<RunResult> {
  const { settings, suite, models, context, reuse } = experiment;
  const { manifest } = run;
  const { tasks } = await suite.select(settings.tasks);
  const same = cellsToResume(manifest, experiment.cells, { ...settings, tasks });
  const recorded = manifest.replayOf === null ? null : findRun(dirname(run.dir), manifest.replayOf);
  const cells = recorded ? replayingCells(same, recorded, manifest.tasks, settings.trials) : same;
  if (manifest.settings.maxCost !== undefined && settings.maxCost === undefined)
    context.reporter.notice('The run had a budget, and is resumed without one. --max-cost sets a new total.');
  if (manifest.kind === 'gate')
    context.reporter.notice('This is a gate run. A wide run that waited for it must be started again.');
  if (manifest.tasksUnchecked) await checkTasksAgain(experiment, manifest, tasks);
  noteResumed(manifest, cells, experiment.isolation);
  context.control.charge(
    (manifest.spentBeforeUsd ?? 0) + (manifest.preflight ? chargedCost(manifest.preflight) : 0),
  );
  if (!reuse)
    manifest.preflight = preflightTotal(
      manifest.preflight,
      await preflight({ models, suite, cells }, context),
    );
  saveManifest(run);
  return completeRun(experiment, run, cells);
}

/** The recording that `run` began with. `given` says where it is, if that is not beside the run. */
function reusedBy({ dir, manifest: { runId, reuseOf } }: Run, given: string | undefined): Run | null {
  const name = given ?? reuseOf;
  const recorded = name === undefined ? null : findRun(dirname(dir), name);
  if (recorded?.manifest.runId === reuseOf) return recorded;
  throw new UsageError(`Run ${runId} did not reuse ${name}. Leave out --reuse.`);
}

function refuseAnotherPlan({ runId, stopRule, shard: own }: Manifest, { stopping, shard }: RunRequest): void {
  if (stopping && (!stopRule || (stopping.margin ?? stopRule.margin) !== stopRule.margin)) {
    throw new UsageError(
      `Run ${runId} was not planned with this stopping rule, and one chosen afterwards would void its ` +
        'verdicts. Leave out --until-decided and --margin, or start a new run.',
    );
  }
  if (shard && (shard.index !== own?.index || shard.count !== own.count))
    throw new UsageError(`Run ${runId} is not shard ${shard.index}/${shard.count}. Leave out --shard.`);
}

/** `today` has the settings that `options` give without the run. */
export async function resume(
  run: Run,
  request: RunRequest,
  { options, today }: { options: SettingOptions; today: Settings },
  host: Host,
): Promise<RunResult> {
  const offline = run.manifest.replayOf !== null;
  const settings = await settingsOfRun(run.manifest, options, today, { offline });
  refuseAnotherPlan(run.manifest, request);
  // Before anything is sent or saved.
  const unlock = lockRun(run.dir);
  return withExperiment(settings, { ...host, offline }, (it) => {
    const recorded = reusedBy(run, request.reuse);
    return resumeRun(recorded ? { ...it, reuse: new Reuse(recorded, it) } : it, run);
  }).finally(unlock);
}
