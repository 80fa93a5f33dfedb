/** Opens the suite, the harnesses and the models that the settings name, and runs plans on them. */
import { dirname } from 'node:path';
import { scriptedUser } from '../../adapters/builtin/scripted-user.js';
import { GRADER_NOTE } from '../../adapters/common/assertions.js';
import type { Model } from '../model/model.js';
import { runAdvice } from '../present/views/advice.js';
import type { Harness } from '../process/isolation/worlds.js';
import type { Isolation } from '../records/harness.js';
import type { CellSpec } from '../records/manifest.js';
import type { Suite } from '../records/suite.js';
import type { Task } from '../records/task.js';
import { recordVerdicts } from '../run/admissions.js';
import { FINGERPRINT_VERSION, fingerprintParts } from '../run/fingerprint.js';
import { isUnseeded } from '../run/fresh-seed.js';
import { drawMore } from '../run/gate-draws.js';
import { assertConfined, chooseIsolation, isolate } from '../run/isolate.js';
import { createPlannedRun, type Plan, stopRuleFor } from '../run/plan.js';
import { preflight, preflightTotal } from '../run/preflight.js';
import type { Reuse } from '../run/reuse.js';
import { executeRun } from '../run/runner.js';
import type { GrowPlan } from '../run/scheduler.js';
import {
  type Cell,
  DEFAULT_CONCURRENCY,
  type Reporter,
  type RunContext,
  type RunModels,
} from '../run/setup.js';
import { tasksOfShard } from '../run/shard.js';
import { type Shortfall, shortfallOf } from '../run/shortfall.js';
import { EXIT, InconclusiveError, TwoloopError, UsageError } from '../util/errors.js';
import { episodeCache, episodesOf, type Run, saveManifest } from '../store/runs.js';
import { digestOf } from '../util/json.js';
import { RunControl } from '../util/run-control.js';
import type { RunRequest } from './compare-options.js';
import { type Finished, finishRun } from './finish.js';
import { harnessesFor, referenceName, resolveHarnesses } from './harnesses.js';
import { openModels } from './models.js';
import { validateTasks } from './validate-tasks.js';
import { envWithoutCredentials, redactorFor, withoutKeysInTools } from './secrets.js';
import type { Settings } from './settings/schema.js';
import { storedSettings } from './settings/stored.js';
import { devTasks, openSuite, selectTasks, workspaceFolderOf } from './suites.js';

/** Whoever called a command: the CLI, or a program that uses the library. */
export interface Host extends Reporter {
  /** Aborting it interrupts the run, as Ctrl-C does. */
  signal?: AbortSignal;
}

export interface Experiment {
  settings: Settings & { concurrency: number };
  suite: Suite;
  models: RunModels;
  cells: Cell[];
  isolation: Isolation;
  context: RunContext;
  /** With `--reuse`. It serves every run of the experiment, a gate's too. */
  reuse?: Reuse;
}

export interface RunResult extends Finished {
  status: number;
  shortfall: Shortfall | null;
  /** Why the status is not 0, and what to do next. */
  advice: string | null;
}

function defaultConcurrency({ sharesPorts }: Suite, { notice }: Reporter): number {
  if (!sharesPorts) return DEFAULT_CONCURRENCY;
  notice(
    "Episodes run one at a time, as these tasks share the machine's ports. If none listens on one, raise --concurrency.",
  );
  return 1;
}

/**
 * Checks everything that can be checked for free, lends the experiment to `use`, and closes it.
 * `offline`: a recording will answer, so no key, price or budget applies.
 */
export async function withExperiment<T>(
  settings: Settings,
  { signal, offline = false, ...host }: Host & { offline?: boolean },
  use: (experiment: Experiment) => Promise<T>,
): Promise<T> {
  const control = new RunControl(offline ? null : settings.maxCost);
  const isWorkspace = workspaceFolderOf(settings.suite) !== null;
  // A workspace task has no user to play.
  const models = await openModels(
    isWorkspace ? { ...settings, userModel: 'scripted' } : settings,
    control,
    offline,
  );
  const named = await resolveHarnesses(settings);
  const reference = referenceName(settings, named);
  const isolation = await chooseIsolation(settings.isolation);
  const seconds = new Map<string, Record<string, Model>>();
  for (const { name, models: names } of named) if (names) seconds.set(name, await models.openSecond(names));
  const real = [...models.agents, ...[...seconds.values()].flatMap(Object.values<Model>)].find(
    ({ builtIn }) => !builtIn,
  );
  if (real && (isWorkspace || named.some(({ ownTools }) => ownTools)))
    await assertConfined(isolation, settings.isolation, real.name);
  const opened = await openSuite(settings, host);
  const redactor = redactorFor(settings, named, opened);
  const suite = withoutKeysInTools(opened, redactor);
  const reporter = { ...host, notice: (text: string) => host.notice(redactor.text(text)) };
  const interrupt = (): void => control.interrupt();
  signal?.addEventListener('abort', interrupt);
  if (signal?.aborted) interrupt();
  const harnesses: Harness[] = [];
  try {
    for (const spec of harnessesFor(suite, named, settings, reporter))
      harnesses.push(await isolate(spec, { isolation, out: settings.out, suite }));
    const cells = models.agents.flatMap((agent) =>
      harnesses.map((harness): Cell => {
        const second = seconds.get(harness.name);
        const others = Object.entries(second ?? {}).filter(([, { name }]) => name !== agent.name);
        const parties = { agent, second, user: models.user, grader: models.grader };
        const env = envWithoutCredentials(harness);
        const conditions = { env, suite, limits: settings };
        const parts = fingerprintParts(harness, parties, conditions, redactor);
        const spec: CellSpec = {
          harness: harness.name,
          model: agent.name,
          role: harness.name === 'noop' ? 'baseline' : harness.name === reference ? 'reference' : 'candidate',
          builtInModel: agent.builtIn || others.some(([, { builtIn }]) => builtIn),
          fingerprint: digestOf(parts),
          fingerprintParts: parts,
          fingerprintVersion: FINGERPRINT_VERSION,
          share: harness.share && Object.keys(harness.share),
          version: harness.program?.version,
          ...(others.length > 0 && {
            models: Object.fromEntries(others.map(([asked, { name }]) => [asked, name])),
          }),
        };
        return { spec, harness, models: parties };
      }),
    );
    const concurrency = settings.concurrency ?? defaultConcurrency(suite, reporter);
    return await use({
      settings: { ...settings, concurrency },
      suite,
      models,
      cells,
      isolation,
      context: { control, reporter, redactor },
    });
  } catch (error) {
    if (error instanceof TwoloopError) error.message = redactor.text(error.message);
    throw error;
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await Promise.all([suite.close(), models.close(), ...harnesses.map(({ worlds }) => worlds?.close())]);
  }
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
      notes: [...faults.notes, ...priceNotes(settings, models)],
      stored: storedSettings(settings, plan.spec, models.baseUrl, context.redactor),
      reuseOf: reuse?.runId,
      spentBeforeUsd: context.control.spentUsd,
      checkProvider: async () => (reuse ? [] : preflight({ models, suite, cells: plan.cells }, context)),
    },
  );
  return completeRun(experiment, run, plan.cells, grow);
}
