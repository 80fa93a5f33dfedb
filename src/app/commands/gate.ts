/** `twoloop gate`, and the same gate ahead of a wide run. */
import { blockedAdvice } from '../../present/views/advice.js';
import type { Finding } from '../../records/manifest.js';
import { type GateVerdict, readVerdicts } from '../../run/admissions.js';
import { drawOrderOf } from '../../run/gate-draws.js';
import type { Plan } from '../../run/plan.js';
import type { Cell } from '../../run/setup.js';
import {
  earlierRefusals,
  lackOfAdmission,
  needsAdmission,
  refusalAbove,
  refusalInForceText,
} from '../../run/admission-status.js';
import { EXIT, TwoloopError } from '../../util/errors.js';
import { type Experiment, type Host, withExperiment } from '../experiment.js';
import { runPlan, type RunResult } from '../run-plan.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';
import { devTasks, selectTasks } from '../suites.js';

/** `inForce` has the refusals that a pass of this gate would not lift. */
async function planGate(
  { suite, settings: { gate: rules, out, seed }, context }: Experiment,
  cells: Cell[],
  verdicts: readonly GateVerdict[],
): Promise<{ plan: Plan; inForce: GateVerdict[] }> {
  const { spec, selection } = await selectTasks(suite, rules.tasks, out, context.reporter);
  const inForce = cells.flatMap(
    (cell) => refusalAbove({ rules, taskCount: selection.tasks.length }, cell, verdicts) ?? [],
  );
  const findings = [
    ...inForce.map((refusal): Finding => {
      const { harness, model } = refusal;
      return { code: 'refusal_stands', harness, model, task: null, message: refusalInForceText(refusal) };
    }),
    ...earlierRefusals(cells, verdicts),
  ];
  const drawOrder =
    rules.policy === 'sequential'
      ? drawOrderOf(suite, await devTasks(suite), selection.tasks, seed)
      : undefined;
  return { plan: { kind: 'gate', spec, selection, cells, findings, drawOrder }, inForce };
}

/**
 * Gates those of `cells` that hold no admission. Returns the gate's result when the wide run, whose `size`
 * is in words, must not start.
 */
export async function admit(
  experiment: Experiment,
  cells: readonly Cell[],
  size: string,
): Promise<RunResult | null> {
  const { settings, context } = experiment;
  const { notice } = context.reporter;
  const verdicts = readVerdicts(settings.out);
  const unadmitted = cells.filter((cell) => {
    const lack = needsAdmission(cell.spec) ? lackOfAdmission(cell, settings.gate, verdicts) : null;
    if (lack !== null) notice(lack);
    return lack !== null;
  });
  if (unadmitted.length === 0) return null;

  const models = new Set(unadmitted.map(({ spec }) => spec.model));
  const gated = experiment.cells.filter(
    (cell) => unadmitted.includes(cell) || (cell.spec.role !== 'candidate' && models.has(cell.spec.model)),
  );
  const { plan, inForce } = await planGate(experiment, gated, verdicts);
  if (inForce.length > 0) {
    const next =
      'Fix the loop, name a control set as large in gate.tasks, or override it with --force REASON.';
    throw new TwoloopError(`${inForce.map(refusalInForceText).join(' ')} ${next}`, EXIT.refused);
  }
  notice(`A run of ${size} needs admission, so the gate runs first, on ${settings.gate.tasks}.`);
  // One trial: the wide run's --trials must not multiply the cost of finding out that a loop is broken.
  const result = await runPlan({ ...experiment, settings: { ...settings, trials: 1 } }, plan);
  if (result.status !== EXIT.done) return { ...result, advice: blockedAdvice(result.shortfall, size) };
  // A gate that admits is not shown, and so neither are its findings.
  for (const { code, message } of result.summary.findings) if (code === 'no_code_covered') notice(message);
  notice(`Admitted by gate run ${result.summary.runId}.`);
  return null;
}

/** Here `tasks` and `trials` name a control set, which is run as given. Those of the settings file are for `compare`. */
export async function gate(options: SettingOptions, host: Host): Promise<RunResult> {
  const settings = await loadSettings(options);
  if (options.tasks !== undefined) settings.gate.tasks = settings.tasks;
  if (settings.gate.policy === 'sequential') {
    if (options.tasks !== undefined || (options.trials !== undefined && settings.trials > 1))
      delete settings.gate.policy;
    else settings.trials = 1;
  }
  return withExperiment(settings, host, async (experiment) => {
    const verdicts = readVerdicts(settings.out);
    return runPlan(experiment, (await planGate(experiment, experiment.cells, verdicts)).plan);
  });
}
