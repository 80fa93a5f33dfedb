/** `twoloop compare`: read the settings, plan the run, admit its candidates, and run it. */
import { type CellSummary, sameCell } from '../../records/summary.js';
import { earlierRefusals, wideSize } from '../../run/admission-status.js';
import { readVerdicts } from '../../run/admissions.js';
import { announceEstimate, comparableRuns } from '../../run/forecast.js';
import { Reuse } from '../../run/reuse.js';
import type { GrowPlan } from '../../run/scheduler.js';
import { findRunOfShard } from '../../run/shard.js';
import { findRun } from '../../store/runs.js';
import { type CompareOptions, withEarlierStopRule, runRequestOf } from '../compare-options.js';
import { type Host, withExperiment } from '../experiment.js';
import { planComparison, runPlan, type RunResult } from '../run-plan.js';
import { loadSettings } from '../settings/load.js';
import { reusedSettings } from '../settings/stored.js';
import { admit } from './gate.js';
import { replay } from './replay.js';
import { resume } from './resume.js';

interface NightPlan {
  /** These need no admission on record. */
  admitted: readonly CellSummary[];
  grow: GrowPlan;
}

export async function compare(options: CompareOptions, host: Host, night?: NightPlan): Promise<RunResult> {
  const today = await loadSettings(options);
  const request = runRequestOf(options);
  if (request.resume !== undefined)
    return resume(
      findRunOfShard(today.out, request.resume, request.shard),
      request,
      { options, today },
      host,
    );
  if (request.replay !== undefined)
    return replay(findRun(today.out, request.replay), request, { options, today }, host);

  const reused = request.reuse === undefined ? undefined : findRun(today.out, request.reuse);
  const settings = reused ? await reusedSettings(reused.manifest, options, today) : today;
  const asked = reused ? withEarlierStopRule(reused.manifest, request, options) : request;
  return withExperiment(settings, host, async (opened) => {
    const experiment = { ...opened, reuse: reused && new Reuse(reused, opened) };
    const { suite, models, cells, context, reuse } = experiment;
    const { plan, tasks } = await planComparison(experiment, asked);
    reuse?.assertUseful(tasks);

    const size = wideSize(plan.selection.tasks.length, settings.trials);
    if (size !== null) {
      const unproven = cells.filter(({ spec }) => !night?.admitted.some(sameCell(spec)));
      const blocked = plan.forced === undefined ? await admit(experiment, unproven, size) : null;
      if (blocked) return blocked;
      plan.findings = earlierRefusals(cells, readVerdicts(settings.out));
      if (!reuse) {
        const earlier = comparableRuns(settings.out, suite, models);
        await announceEstimate(cells, tasks.length * settings.trials, earlier, context);
      }
    }
    return runPlan(experiment, plan, night?.grow);
  });
}
