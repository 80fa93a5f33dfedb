/** `twoloop compare --replay`: a new run, answered from an earlier one. It spends nothing, so it needs no admission. */
import { sameCell } from '../../records/summary.js';
import { recordedDraws } from '../../run/gate-draws.js';
import { replayingCells } from '../../run/resume.js';
import type { Run } from '../../store/runs.js';
import { type CompareOptions, withEarlierStopRule, type RunRequest } from '../compare-options.js';
import { type Host, withExperiment } from '../experiment.js';
import { planComparison, runPlan, type RunResult } from '../run-plan.js';
import type { Settings } from '../settings/schema.js';
import { settingsOfRun } from '../settings/stored.js';
import { devTasks } from '../suites.js';

const WITHOUT_DRAWS =
  "This replay has a plan of its own, which leaves out what the gate drew, so its figures are not the gate's.";

/** `today` has the settings that `options` give without the run. */
export async function replay(
  recorded: Run,
  request: RunRequest,
  { options, today }: { options: CompareOptions; today: Settings },
  host: Host,
): Promise<RunResult> {
  const { manifest } = recorded;
  const settings = await settingsOfRun(manifest, options, today, { offline: true });
  const shard = request.shard ?? (options.tasks === undefined ? (manifest.shard ?? undefined) : undefined);
  const isNamed = options.harness !== undefined || options.model !== undefined;
  return withExperiment(settings, { ...host, offline: true }, async (opened) => {
    // The gate ahead of a wide run has that run's settings, and only the cells that lacked an admission.
    const known = opened.cells.filter(({ spec }) => manifest.cells.some(sameCell(spec)));
    const cells = isNamed || known.length < manifest.cells.length ? opened.cells : known;
    const experiment = { ...opened, cells };
    const { plan, tasks } = await planComparison(experiment, {
      ...withEarlierStopRule(manifest, request, options),
      shard,
    });
    plan.cells = replayingCells(cells, recorded, tasks, settings.trials);
    plan.replayOf = manifest.runId;
    if (manifest.drawOrder) {
      if (plan.spec === manifest.settings.tasks && !shard && !plan.stopRule)
        Object.assign(
          plan,
          recordedDraws(manifest, plan.cells, [...tasks, ...(await devTasks(opened.suite))]),
        );
      else plan.selection = { ...plan.selection, notes: [...plan.selection.notes, WITHOUT_DRAWS] };
    }
    return runPlan(experiment, plan);
  });
}
