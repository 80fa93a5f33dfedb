/** `twoloop gate`, and the same gate ahead of a wide run. */
import { blockedAdvice } from '../../present/views/advice.js';
import { readVerdicts } from '../../run/admissions.js';
import type { Cell } from '../../run/setup.js';
import { earlierRefusals, lackOfAdmission, needsAdmission } from '../../run/standing.js';
import { EXIT } from '../../util/errors.js';
import { type Experiment, type Host, runPlan, type RunResult, withExperiment } from '../experiment.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';
import { selectTasks } from '../suites.js';

/** Runs `cells` on the control set, and records each candidate's verdict. */
async function gateCells(experiment: Experiment, cells: Cell[]): Promise<RunResult> {
  const { suite, settings, context } = experiment;
  const specs = cells.map(({ spec }) => spec);
  const findings = earlierRefusals(specs, readVerdicts(settings.out));
  const tasks = await selectTasks(suite, settings.gate.tasks, settings.out, context.reporter);
  return runPlan(experiment, { kind: 'gate', ...tasks, cells, findings });
}

/** Gates the candidates that hold no admission. Returns the gate's result when the wide run must not start. */
export async function admit(experiment: Experiment, taskCount: number): Promise<RunResult | null> {
  const { settings, cells, context } = experiment;
  const { notice } = context.reporter;
  const verdicts = readVerdicts(settings.out);
  const unadmitted = cells.filter(({ spec }) => {
    const lack = needsAdmission(spec) ? lackOfAdmission(spec, settings.gate, verdicts) : null;
    if (lack !== null) notice(lack);
    return lack !== null;
  });
  if (unadmitted.length === 0) return null;
  notice(`A run of ${taskCount} tasks needs admission, so the gate runs first, on ${settings.gate.tasks}.`);

  const models = new Set(unadmitted.map(({ spec }) => spec.model));
  const gated = cells.filter(
    (cell) => unadmitted.includes(cell) || (cell.spec.role !== 'candidate' && models.has(cell.spec.model)),
  );
  // One trial: the wide run's --trials must not multiply the cost of finding out that a loop is broken.
  const result = await gateCells({ ...experiment, settings: { ...settings, trials: 1 } }, gated);
  if (result.status !== EXIT.done) return { ...result, advice: blockedAdvice(result.shortfall, taskCount) };
  notice(`Admitted by gate run ${result.summary.runId}.`);
  return null;
}

/** Here `tasks` names the control set. The settings file's `tasks` is for `compare`. */
export async function gate(options: SettingOptions, host: Host): Promise<RunResult> {
  const settings = await loadSettings(options);
  if (options.tasks !== undefined) settings.gate.tasks = settings.tasks;
  return withExperiment(settings, host, (experiment) => gateCells(experiment, experiment.cells));
}
