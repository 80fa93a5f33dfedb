/** Runs the episodes that a run still lacks, and saves each as it ends. */
import { dirname } from 'node:path';
import { messageOf } from '../util/errors.js';
import { listed } from '../util/format.js';
import { knownCost } from '../records/usage.js';
import { type Episode, isOutsideFault } from '../records/episode.js';
import type { Finding } from '../records/manifest.js';
import type { Task } from '../records/task.js';
import { recordExposure, exposureHash } from '../store/exposure.js';
import { lockRun } from '../store/lock.js';
import {
  attemptsOf,
  episodePath,
  loadEpisode,
  type Run,
  saveEpisode,
  saveManifest,
  type Slot,
} from '../store/runs.js';
import { openSpendFile } from '../store/spend-file.js';
import { SILENT } from '../util/run-control.js';
import { runEpisode } from '../episode/episode.js';
import { describeChanges, sourceParts } from './fingerprint.js';
import { openLog } from './log.js';
import { provenApis } from './model-terms.js';
import { runPool } from './pool.js';
import { preflightTotal } from './preflight.js';
import { redactEpisode } from '../store/redact-episode.js';
import type { Cell, Limits, RunContext, RunModels } from './setup.js';
import type { Suite, User } from '../records/suite.js';
import { Pacer } from './until-decided.js';

export interface Execution {
  /** In the order of the run's. */
  cells: readonly Cell[];
  suite: Suite;
  scriptedUser(task: Task): User;
  limits: Limits;
  models: Pick<RunModels, 'live'>;
  /** Called when the plan is done. Returns whether it added to the plan. */
  extend?(): boolean;
}

interface Job {
  slot: Slot;
  task: Task;
  cell: Cell;
  earlier: Episode['earlier'];
}

/**
 * A task's cells run side by side, and take turns to go first, so that a provider that changes mid-run
 * touches them alike and a stopped run leaves whole pairs.
 */
function jobsOf({ dir, manifest }: Run, cells: readonly Cell[], charge: (costUsd: number) => void): Job[] {
  const jobs: Job[] = [];
  for (let trial = 0; trial < manifest.trials; trial++) {
    for (const [position, task] of manifest.tasks.entries()) {
      for (let turn = 0; turn < cells.length; turn++) {
        const slot = { cell: (turn + position + trial) % cells.length, task: task.id, trial };
        if (task.drawn && !manifest.cells[slot.cell]!.drawn?.includes(task.id)) continue;
        const saved = loadEpisode(dir, slot);
        const earlier = attemptsOf(saved);
        for (const { spend } of earlier) charge(knownCost(spend));
        if (saved && !isOutsideFault(saved.ending)) continue;
        // An attempt known only from its spend file gets a file of its own before the next one overwrites that.
        if (saved?.startedAt === null) saveEpisode(dir, saved);
        jobs.push({
          slot,
          task: { ...task, id: task.drawn?.task ?? task.id },
          cell: cells[slot.cell]!,
          earlier,
        });
      }
    }
  }
  return jobs;
}

/** Of the jobs that start together, those with most to do go first, since a run lasts as long as its longest. */
function longestFirst(jobs: readonly Job[], concurrency: number): Job[] {
  const wave = jobs.slice(0, concurrency).sort((a, b) => b.task.expected.length - a.task.expected.length);
  return [...wave, ...jobs.slice(concurrency)];
}

async function runJob(
  { dir, manifest, kept }: Run,
  { slot, task, cell, earlier }: Job,
  { suite, scriptedUser, limits }: Execution,
  { control, redactor }: RunContext,
): Promise<Episode> {
  const { harness, model } = cell.spec;
  if (task.heldout && (slot.trial === 0 || earlier.length > 0)) {
    const where = { runId: manifest.runId, suite: suite.name, set: manifest.suite.set };
    recordExposure(dirname(dir), { ...where, harness, model, task: task.id, taskHash: exposureHash(task) });
  }
  const spendFile = openSpendFile(episodePath(dir, slot), earlier.length);
  let saved = false;
  try {
    const episode = await runEpisode({
      slot,
      task,
      suite,
      harness: cell.harness,
      models: cell.models,
      scriptedUser,
      limits,
      seed: manifest.seed,
      control,
      onSpend(spend) {
        try {
          spendFile.update(spend);
        } catch (error) {
          control.abort(messageOf(error));
        }
      },
    });
    const record = redactEpisode({ ...episode, earlier }, [suite.policy, suite.tools, task], redactor);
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

/** A harness that was edited during the run gave results that its fingerprint does not describe. */
function editsTo(cells: readonly Cell[]): Finding[] {
  return cells.flatMap(({ spec, harness }) => {
    let changes: string;
    try {
      changes = describeChanges(spec.fingerprintParts, { ...spec.fingerprintParts, ...sourceParts(harness) });
    } catch (error) {
      changes = messageOf(error);
    }
    const message = `Edited during the run (${changes}), so its episodes may not all be of the same code. If the harness writes that file itself, add "!FILE" to its sources.`;
    return changes
      ? [{ code: 'edited_mid_run', harness: spec.harness, model: spec.model, task: null, message }]
      : [];
  });
}

function editsToSuite(suite: Suite): Finding[] {
  const files = suite.editedFiles?.() ?? [];
  const message = `The suite was edited during the run (${listed(files)}), so its episodes may not all have had the same tools.`;
  return files.length > 0
    ? [{ code: 'edited_mid_run', harness: null, model: null, task: null, message }]
    : [];
}

/** Adds to the plan what only running could show. */
function noteAfterwards(run: Run, { cells, models, suite: live }: Execution): void {
  const { findings, suite } = run.manifest;
  const edits = [...editsTo(cells), ...editsToSuite(live)];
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
  const { cells, limits, models } = execution;
  const { control, reporter, redactor } = context;
  const unlock = lockRun(run.dir);
  try {
    const { log, close } = openLog(run.dir, redactor);
    control.log = log;
    try {
      run.manifest.apis = { ...run.manifest.apis, ...provenApis(cells) };
      saveManifest(run);
      const jobs = jobsOf(run, cells, (costUsd) => control.charge(costUsd));
      log.info({ runId: run.manifest.runId, episodes: jobs.length }, 'started');
      const { stopRule } = run.manifest;
      const pacer = stopRule && new Pacer(run, stopRule, limits.concurrency, control);
      let progress = reporter.progress?.(jobs.length);
      const work = async (job: Job): Promise<void> => {
        try {
          const episode = await runJob(run, job, execution, context);
          if (!pacer?.isDecided) progress?.add(episode, job.cell.spec);
          pacer?.add(episode);
        } catch (error) {
          log.error({ err: error }, 'an episode could not be saved');
          control.abort(messageOf(error));
        }
      };
      const providerLimit = (): number =>
        Math.min(...models.live.map(({ endpoint }) => endpoint.throttle.limit));
      const mayStart = ({ slot }: Job): boolean => pacer?.mayStart(slot) ?? true;
      const ordered = pacer?.inOrder(jobs) ?? longestFirst(jobs, limits.concurrency);
      await runPool(ordered, work, { ...limits, providerLimit, mayStart }, context);
      progress?.close();
      while (control.stopReason === null && execution.extend?.()) {
        // What the saved episodes cost has been charged already.
        const more = jobsOf(run, cells, () => {});
        progress = reporter.progress?.(more.length);
        await runPool(more, work, { ...limits, providerLimit, mayStart }, context);
        progress?.close();
      }
      pacer?.noteBudget();
      noteAfterwards(run, execution);
      log.info({ stopped: control.stopReason }, 'ended');
    } finally {
      control.log = SILENT;
      close();
    }
  } finally {
    unlock();
  }
}
