/** Plans a run on an open experiment, runs it, and says how it ended. */
import { dirname } from 'node:path';
import { scriptedUser } from '../../adapters/builtin/scripted-user.js';
import { GRADER_NOTE } from '../../adapters/common/assertions.js';
import { runAdvice } from '../present/views/advice.js';
import type { Task } from '../records/task.js';
import { recordVerdicts } from '../run/admissions.js';
import { isUnseeded } from '../run/fresh-seed.js';
import { drawMore } from '../run/gate-draws.js';
import { createPlannedRun, type Plan, stopRuleFor } from '../run/plan.js';
import { preflight, preflightTotal } from '../run/preflight.js';
import { executeRun } from '../run/runner.js';
import type { GrowPlan } from '../run/scheduler.js';
import type { Cell, RunModels } from '../run/setup.js';
import { tasksOfShard } from '../run/shard.js';
import { type Shortfall, shortfallOf } from '../run/shortfall.js';
import { EXIT, InconclusiveError, UsageError } from '../util/errors.js';
import { episodeCache, episodesOf, type Run, saveManifest } from '../store/runs.js';
import type { RunRequest } from './compare-options.js';
import type { Experiment } from './experiment.js';
import { type Finished, finishRun } from './finish.js';
import { validateTasks } from './validate-tasks.js';
import type { Settings } from './settings/schema.js';
import { storedSettings } from './settings/stored.js';
import { devTasks, selectTasks } from './suites.js';

export interface RunResult extends Finished {
  status: number;
  shortfall: Shortfall | null;
  /** Why the status is not 0, and what to do next. */
  advice: string | null;
}

/** Runs the episodes that `run` lacks, and summarises it. `cells` are in the order of the run's. */
export async function completeRun(
  { settings, suite, models, context, reuse }: Experiment,
  run: Run,
  planned: readonly Cell[],
  growPlan?: GrowPlan,
): Promise<RunResult> {
  const { control, redactor } = context;
  run.kept = episodeCache();
  const cells = reuse?.cellsFor(planned, run.manifest.tasks) ?? planned;
  const userFor = (task: Task) =>
    suite.scriptedUser?.(task) ?? scriptedUser(task.scenario, suite.handOffTools);
  const dev = run.manifest.kind === 'gate' && run.manifest.drawOrder ? await devTasks(suite) : undefined;
  const grow = dev ? (): boolean => drawMore(run, dev) : growPlan;
  try {
    await executeRun(run, { cells, suite, scriptedUser: userFor, limits: settings, models, grow }, context);
    if (reuse) {
      run.manifest.preflight = preflightTotal(run.manifest.preflight, await reuse.takeChecks());
      saveManifest(run);
    }
  } catch (error) {
    // On a full disk, what was saved is still worth reporting.
    if (!(error instanceof InconclusiveError)) throw error;
    control.abort(error.message);
  }
  const finished = await finishRun(run);
  if (run.manifest.kind === 'gate') recordVerdicts(dirname(run.dir), run.manifest, finished.summary, cells);
  control.stopReason &&= redactor.text(control.stopReason);
  const barrier = models.live.find((model) => model.barrier !== null)?.barrier;
  const shortfall = shortfallOf(
    finished.summary,
    control,
    episodesOf(run),
    barrier ? redactor.text(barrier) : null,
  );
  const failed = shortfall?.reason === 'refused' ? EXIT.refused : EXIT.inconclusive;
  const status = control.interrupted ? EXIT.interrupted : shortfall || finished.unsaved ? failed : EXIT.done;
  return { ...finished, status, shortfall, advice: runAdvice(shortfall, run.dir, settings.config) };
}

function priceNotes({ price }: Settings, { agents, user, grader }: RunModels): string[] {
  const names = new Set(
    [...agents, user, grader].flatMap((one) => (one && one.price === price ? [one.name] : [])),
  );
  if (names.size < 2) return [];
  return [`One --price was applied to ${[...names].join(', ')}. The prices setting gives each its own.`];
}

/** `tasks` are those that this run plays: its shard of the plan's. */
export async function planComparison(
  { settings, suite, cells, context }: Experiment,
  { forced, shard, stopping }: RunRequest,
): Promise<{ plan: Plan; tasks: Task[] }> {
  if (shard && isUnseeded(settings.tasks)) {
    throw new UsageError(`Every shard must run the same tasks. Give a seed: --tasks ${settings.tasks}:SEED.`);
  }
  const specs = cells.map((cell) => cell.spec);
  const stopRule = stopping && stopRuleFor(specs, stopping.margin);
  const { spec, selection } = await selectTasks(suite, settings.tasks, settings.out, context.reporter);
  const tasks = shard ? tasksOfShard(selection.tasks, shard) : selection.tasks;
  return { plan: { kind: 'compare', spec, selection, cells, shard, forced, stopRule }, tasks };
}

/** Checks the provider, writes the plan, and runs it. */
export async function runPlan(experiment: Experiment, plan: Plan, grow?: GrowPlan): Promise<RunResult> {
  const { settings, suite, models, context, reuse } = experiment;
  const faults = await validateTasks(suite, plan.selection.tasks, context);
  const findings = [...faults.findings, ...(plan.findings ?? [])];
  const notes = plan.selection.notes.filter((note) => !models.grader || note !== GRADER_NOTE);
  const run = await createPlannedRun(
    { ...plan, findings, selection: { ...plan.selection, notes } },
    {
      ...settings,
      suite,
      isolation: experiment.isolation,
      tasksUnchecked: context.control.interrupted || undefined,
      notes: [...faults.notes, ...priceNotes(settings, models)],
      stored: storedSettings(settings, plan.spec, models.baseUrl, context.redactor),
      reuseOf: reuse?.runId,
      spentBeforeUsd: context.control.spentUsd,
      checkProvider: async () => (reuse ? [] : preflight({ models, suite, cells: plan.cells }, context)),
    },
  );
  return completeRun(experiment, run, plan.cells, grow);
}
