/** Runs the episodes that a run still lacks, and saves each as it ends. */
import { dirname } from 'node:path';
import { messageOf } from '../util/errors.js';
import { Suspensions } from '../process/suspension.js';
import type { Episode } from '../records/episode.js';
import { type CellPlan, cellPlans } from '../records/manifest.js';
import { DEFAULT_TIMEOUT_S, type Task } from '../records/task.js';
import { COMMAND_TIMEOUT_S } from '../records/workspace.js';
import { recordExposure, exposureHash } from '../store/exposure.js';
import { lockRun } from '../store/lock.js';
import { episodePath, type Run, saveEpisode, saveManifest } from '../store/runs.js';
import { openSpendFile } from '../store/spend-file.js';
import { SILENT } from '../util/run-control.js';
import { conversationSecrets } from '../util/secrets.js';
import { runEpisode } from '../episode/episode.js';
import { coverageFindings, noteReads } from './coverage.js';
import { openLog } from './log.js';
import { provenApis } from './model-terms.js';
import { runPool } from './pool.js';
import { preflightTotal } from './preflight.js';
import { conductReader } from './review.js';
import { redactEpisode } from '../store/redact-episode.js';
import type { Cell, Limits, RunContext, RunModels } from './setup.js';
import type { Suite, User } from '../records/suite.js';
import { type GrowPlan, type Job, Scheduler } from './scheduler.js';

export interface Execution {
  /** In the order of the run's. */
  cells: readonly Cell[];
  suite: Suite;
  scriptedUser(task: Task): User;
  limits: Limits;
  models: Pick<RunModels, 'live'>;
  grow?: GrowPlan;
}

interface ExecutionInProgress extends Execution {
  plans: readonly CellPlan[];
  suspensions: Suspensions;
}

/**
 * Clocks keep running while a run is suspended, so a time limit may pass unfairly: the episode's, an SDK's or a test's.
 * An episode does not count if it stood still for half of the shortest, which we take to be a shell command's.
 */
function suspensionFault(suspendedS: number, timeoutS: number): string | null {
  const isLong = suspendedS > Math.min(timeoutS, COMMAND_TIMEOUT_S) / 2;
  return isLong ? `The run was suspended for ${Math.round(suspendedS)} s` : null;
}

async function runJob(
  run: Run,
  { slot, task, earlier }: Job,
  { cells, plans, suite, scriptedUser, limits, suspensions }: ExecutionInProgress,
  { control, redactor }: RunContext,
): Promise<Episode> {
  const { dir, manifest, kept } = run;
  const cell = cells[slot.cell]!;
  const { harness, model } = cell.spec;
  if (task.heldout && (slot.trial === 0 || earlier.length > 0)) {
    const where = { runId: manifest.runId, suite: suite.name, set: manifest.suite.set };
    recordExposure(dirname(dir), { ...where, harness, model, task: task.id, taskHash: exposureHash(task) });
  }
  const spendFile = openSpendFile(episodePath(dir, slot), earlier.length);
  const given = [suite.policy, suite.tools, task];
  const timeout = limits.timeout ?? task.timeoutS ?? DEFAULT_TIMEOUT_S;
  const startMs = performance.now();
  let saved = false;
  try {
    const { read, ...episode } = await runEpisode({
      slot,
      task,
      suite,
      harness: cell.harness,
      models: cell.models,
      scriptedUser,
      review: conductReader(plans[slot.cell]!, task),
      limits: { ...limits, timeout },
      gateRssMiB: manifest.gate?.maxRssMiB,
      seed: manifest.seed,
      control,
      secrets: conversationSecrets(given, redactor),
      onSpend(spend) {
        try {
          spendFile.update(spend);
        } catch (error) {
          control.abort(messageOf(error));
        }
      },
    });
    const fault = noteReads(run, slot.cell, cell, read);
    if (fault !== null) control.abort(fault);
    const voided = fault ?? suspensionFault(suspensions.msSince(startMs) / 1000, timeout);
    if (voided !== null)
      Object.assign(episode, { ending: 'not_run', detail: voided, reward: null, grade: null });
    const record = redactEpisode({ ...episode, earlier }, given, redactor);
    saveEpisode(dir, record, kept);
    saved = true;
    const { ending, reward, detail, durationMs } = record;
    control.log.info(
      { harness, model, task: task.id, trial: slot.trial, ending, reward, detail, durationMs },
      'episode',
    );
    return record;
  } finally {
    spendFile.close(saved);
  }
}

/** Adds to the plan what only running could show. */
function noteAfterwards(run: Run, { cells, models, suite: live }: Execution): void {
  const { findings, suite } = run.manifest;
  const edits = coverageFindings(run.manifest, cells, live);
  const adaptations = new Set(
    models.live.flatMap((model) => model.notes()).filter((n) => !suite.notes.includes(n)),
  );
  const checks = models.live.flatMap((model) => model.takeCheckUsage() ?? []);
  run.manifest.preflight = preflightTotal(run.manifest.preflight, checks);
  findings.push(...edits);
  suite.notes.push(...adaptations);
  saveManifest(run);
}

/** Returns once no process of the run is left. */
export async function executeRun(run: Run, execution: Execution, context: RunContext): Promise<void> {
  const { cells, limits, models, grow } = execution;
  const { control, redactor } = context;
  const unlock = lockRun(run.dir);
  try {
    const { log, close } = openLog(run.dir, redactor);
    control.log = log;
    const suspensions = new Suspensions();
    try {
      run.manifest.apis = { ...run.manifest.apis, ...provenApis(cells) };
      saveManifest(run);
      const scheduler = new Scheduler(run, limits.concurrency, context, grow);
      const plans = cellPlans(run.manifest);
      const work = async (job: Job): Promise<void> => {
        try {
          scheduler.add(await runJob(run, job, { ...execution, plans, suspensions }, context));
        } catch (error) {
          log.error({ err: error }, 'an episode could not be saved');
          control.abort(messageOf(error));
        }
      };
      const providerLimit = (): number =>
        Math.min(...models.live.map(({ endpoint }) => endpoint.throttle.limit));
      await runPool((isIdle) => scheduler.next(isIdle), work, { ...limits, providerLimit }, context);
      scheduler.close();
      // The episodes show every other reason for a stop.
      if (run.manifest.stopRule) run.manifest.budgetSpent = control.isOverBudget;
      noteAfterwards(run, execution);
      log.info({ stopped: control.stopReason }, 'ended');
    } finally {
      suspensions.close();
      control.log = SILENT;
      close();
    }
  } finally {
    unlock();
  }
}
