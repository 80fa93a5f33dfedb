/** `twoloop compare`: a new run, a replay, or the rest of an incomplete run. */
import { dirname } from 'node:path';
import { type CellSummary, sameCell } from '../../records/summary.js';
import { readVerdicts } from '../../run/admissions.js';
import { announceEstimate } from '../../run/estimate.js';
import { isUnseeded } from '../../run/fresh-seed.js';
import type { Plan } from '../../run/plan.js';
import { preflight, preflightTotal } from '../../run/preflight.js';
import { cellsToResume, replayingCells, upgradeFindings } from '../../run/resume.js';
import { Reuse } from '../../run/reuse.js';
import { parseShard, type Shard, tasksOfShard } from '../../run/shard.js';
import { earlierRefusals, wideSize } from '../../run/standing.js';
import { stopRuleFor } from '../../run/until-decided.js';
import { lockRun } from '../../store/lock.js';
import { findRun, type Run, saveManifest } from '../../store/runs.js';
import { UsageError } from '../../util/errors.js';
import {
  completeRun,
  type Experiment,
  type Host,
  runPlan,
  type RunResult,
  withExperiment,
} from '../experiment.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';
import { type Stopping, type StoppingOptions, stoppingOf } from '../stopping-options.js';
import { reusedSettings, settingsOfRun } from '../settings/stored.js';
import { selectTasks } from '../suites.js';
import { admit } from './gate.js';

export interface CompareOptions extends SettingOptions, StoppingOptions {
  /** The reason for running a wide set without admission. */
  force?: string;
  resume?: string;
  replay?: string;
  reuse?: string;
  /** `I/N`. */
  shard?: string;
}

function textOf(
  options: CompareOptions,
  name: 'force' | 'resume' | 'replay' | 'reuse' | 'shard',
): string | undefined {
  const value = options[name];
  if (value === undefined) return undefined;
  if (typeof value === 'string' && value.trim() !== '') return value.trim();
  throw new UsageError(`--${name} must not be empty. See twoloop compare --help.`);
}

async function startRun(
  experiment: Experiment,
  { forced, shard, replay, stopping }: { forced?: string; shard?: Shard; replay?: Run; stopping?: Stopping },
  admitted: readonly CellSummary[] = [],
): Promise<RunResult> {
  const { settings, suite, context } = experiment;
  if (shard && isUnseeded(settings.tasks)) {
    throw new UsageError(`Every shard must run the same tasks. Give a seed: --tasks ${settings.tasks}:SEED.`);
  }
  const specs = experiment.cells.map((cell) => cell.spec);
  const stopRule = stopping && stopRuleFor(specs, stopping.margin);
  const { spec, selection } = await selectTasks(suite, settings.tasks, settings.out, context.reporter);
  const tasks = shard ? tasksOfShard(selection.tasks, shard) : selection.tasks;
  experiment.reuse?.assertUseful(tasks);
  const cells = replay ? replayingCells(experiment.cells, replay, tasks, settings.trials) : experiment.cells;
  const plan: Plan = {
    kind: 'compare',
    spec,
    selection,
    cells,
    shard,
    forced,
    stopRule,
    replayOf: replay?.manifest.runId,
  };

  // A replay spends nothing, and trying a changed loop is what it is for.
  const size = wideSize(selection.tasks.length, settings.trials);
  if (size !== null && !replay) {
    const unproven = cells.filter(({ spec: cell }) => !admitted.some(sameCell(cell)));
    const blocked = forced === undefined ? await admit(experiment, unproven, size) : null;
    if (blocked) return blocked;
    const verdicts = readVerdicts(settings.out, experiment.cells);
    plan.findings = earlierRefusals(specs, verdicts);
    if (!experiment.reuse) await announceEstimate(specs, tasks.length * settings.trials, verdicts, context);
  }
  return runPlan(experiment, plan);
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
  manifest.findings.push(...upgradeFindings(manifest, cells));
  context.control.charge(manifest.preflight?.costUsd ?? 0);
  if (!reuse)
    manifest.preflight = preflightTotal(
      manifest.preflight,
      await preflight({ models, suite, cells }, context),
    );
  saveManifest(run);
  return completeRun(experiment, run, cells);
}

function reusing(experiment: Experiment, recorded: Run | null): Experiment {
  return recorded ? { ...experiment, reuse: new Reuse(recorded, experiment) } : experiment;
}

/** The recording that `run` began with. `given` says where it is, if that is not beside the run. */
function reusedBy({ dir, manifest: { runId, reuseOf } }: Run, given: string | undefined): Run | null {
  const name = given ?? reuseOf;
  const recorded = name === undefined ? null : findRun(dirname(dir), name);
  if (recorded?.manifest.runId === reuseOf) return recorded;
  throw new UsageError(`Run ${runId} did not reuse ${name}. Leave out --reuse.`);
}

/** The `admitted` cells need no admission on record. */
export async function compare(
  options: CompareOptions,
  host: Host,
  admitted: readonly CellSummary[] = [],
): Promise<RunResult> {
  const today = await loadSettings(options);
  const [forced, resume, replay, reuse] = (['force', 'resume', 'replay', 'reuse'] as const).map((name) =>
    textOf(options, name),
  );
  if (forced?.startsWith('--'))
    throw new UsageError(`--force needs a reason, and got "${forced}". Say why, in quotes.`);
  const shardText = textOf(options, 'shard');
  const shard = shardText === undefined ? undefined : parseShard(shardText);
  const stopping = stoppingOf(options);
  if (stopping && shard)
    throw new UsageError(
      '--until-decided reads the tasks in order, which shards cannot. Leave one of them out.',
    );
  if (replay !== undefined && reuse !== undefined)
    throw new UsageError('Give --replay or --reuse, not both.');
  const earlier = resume ?? replay ?? reuse;
  if (earlier === undefined)
    return withExperiment(today, host, (it) => startRun(it, { forced, shard, stopping }, admitted));

  const run = findRun(today.out, earlier);
  const { runId, replayOf, stopRule, shard: ownShard } = run.manifest;
  const isSamePlan = [options.tasks, options.harness, options.model, shard].every((it) => it === undefined);
  const asRecorded = stopping ?? (isSamePlan ? stopRule : undefined);
  if (resume === undefined && reuse !== undefined) {
    return withExperiment(await reusedSettings(run.manifest, options, today), host, (it) =>
      startRun(reusing(it, run), { forced, shard, stopping: asRecorded }),
    );
  }
  const settings = await settingsOfRun(run.manifest, options, today, {
    offline: resume === undefined || replayOf !== null,
  });
  if (resume === undefined) {
    const part = shard ?? (options.tasks === undefined && ownShard ? ownShard : undefined);
    return withExperiment(settings, { ...host, offline: true }, (it) =>
      startRun(it, { forced, shard: part, replay: run, stopping: asRecorded }),
    );
  }
  if (replay !== undefined) throw new UsageError('Give --resume or --replay, not both.');
  if (stopping && (!stopRule || (stopping.margin ?? stopRule.margin) !== stopRule.margin)) {
    throw new UsageError(
      `Run ${runId} was not planned with this stopping rule, and one chosen afterwards would void its ` +
        'verdicts. Leave out --until-decided and --margin, or start a new run.',
    );
  }
  if (shard && (shard.index !== ownShard?.index || shard.count !== ownShard.count))
    throw new UsageError(`Run ${runId} is not shard ${shard.index}/${shard.count}. Leave out --shard.`);
  // Before anything is sent or saved.
  const unlock = lockRun(run.dir);
  return withExperiment(settings, { ...host, offline: replayOf !== null }, (it) =>
    resumeRun(reusing(it, reusedBy(run, reuse)), run),
  ).finally(unlock);
}
