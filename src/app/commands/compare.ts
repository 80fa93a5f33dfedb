/** `twoloop compare`: a new run, which may answer from an earlier one, or the rest of an incomplete run. */
import { type CellSummary, sameCell } from '../../records/summary.js';
import { readVerdicts } from '../../run/admissions.js';
import { announceEstimate } from '../../run/estimate.js';
import { isUnseeded } from '../../run/fresh-seed.js';
import { recordedDraws } from '../../run/gate-draws.js';
import type { Plan } from '../../run/plan.js';
import { replayingCells } from '../../run/resume.js';
import { Reuse } from '../../run/reuse.js';
import { tasksOfShard } from '../../run/shard.js';
import { earlierRefusals, wideSize } from '../../run/admission-status.js';
import { stopRuleFor } from '../../run/until-decided.js';
import { findRun, type Run } from '../../store/runs.js';
import { UsageError } from '../../util/errors.js';
import { type CompareOptions, type RunRequest, runRequestOf } from '../compare-options.js';
import { type Experiment, type Host, runPlan, type RunResult, withExperiment } from '../experiment.js';
import { loadSettings } from '../settings/load.js';
import { reusedSettings, settingsOfRun } from '../settings/stored.js';
import { devTasks, selectTasks } from '../suites.js';
import { admit } from './gate.js';
import { resume } from './resume.js';

interface Start extends Pick<RunRequest, 'forced' | 'shard' | 'stopping'> {
  admitted: readonly CellSummary[];
  replay?: Run;
}

const WITHOUT_DRAWS =
  "This replay has a plan of its own, which leaves out what the gate drew, so its figures are not the gate's.";

async function startRun(
  experiment: Experiment,
  { forced, shard, stopping, admitted, replay }: Start,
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

  if (replay?.manifest.drawOrder) {
    if (spec === replay.manifest.settings.tasks && !shard && !stopRule)
      Object.assign(plan, recordedDraws(replay.manifest, cells, [...tasks, ...(await devTasks(suite))]));
    else plan.selection = { ...selection, notes: [...selection.notes, WITHOUT_DRAWS] };
  }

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

/** A run that repeats an earlier one's plan keeps its stopping rule. */
function repeating({ manifest }: Run, start: Start, { tasks, harness, model }: CompareOptions): Start {
  const isSamePlan = [tasks, harness, model, start.shard].every((given) => given === undefined);
  return { ...start, stopping: start.stopping ?? (isSamePlan ? manifest.stopRule : undefined) };
}

/** The `admitted` cells need no admission on record. */
export async function compare(
  options: CompareOptions,
  host: Host,
  admitted: readonly CellSummary[] = [],
): Promise<RunResult> {
  const today = await loadSettings(options);
  const request = runRequestOf(options);
  const { forced, shard, stopping } = request;
  const start = { forced, shard, stopping, admitted };

  if (request.resume !== undefined)
    return resume(findRun(today.out, request.resume), request, { options, today }, host);
  if (request.reuse !== undefined) {
    const run = findRun(today.out, request.reuse);
    return withExperiment(await reusedSettings(run.manifest, options, today), host, (it) =>
      startRun({ ...it, reuse: new Reuse(run, it) }, repeating(run, start, options)),
    );
  }
  if (request.replay !== undefined) {
    const run = findRun(today.out, request.replay);
    const settings = await settingsOfRun(run.manifest, options, today, { offline: true });
    const part = shard ?? (options.tasks === undefined ? (run.manifest.shard ?? undefined) : undefined);
    const isNamed = options.harness !== undefined || options.model !== undefined;
    return withExperiment(settings, { ...host, offline: true }, (it) => {
      // The gate ahead of a wide run has that run's settings, and only the cells that lacked an admission.
      const recorded = it.cells.filter(({ spec }) => run.manifest.cells.some(sameCell(spec)));
      const cells = isNamed || recorded.length < run.manifest.cells.length ? it.cells : recorded;
      return startRun({ ...it, cells }, { ...repeating(run, start, options), shard: part, replay: run });
    });
  }
  return withExperiment(today, host, (it) => startRun(it, start));
}
