/** `compare` and `gate`, from checked settings to a finished run. Printing is the caller's job. */
import { dirname } from 'node:path';
import { EXIT, InconclusiveError, UsageError } from '../util/errors.js';
import type { Selection } from '../records/suite.js';
import { counted } from '../util/text.js';
import { readVerdicts, recordVerdicts } from '../run/admissions.js';
import { describeEstimate } from '../run/estimate.js';
import { earlierRefusals, lackOfAdmission, MAX_NARROW_TASKS, needsAdmission } from '../run/standing.js';
import type { Manifest } from '../records/manifest.js';
import { isUnseeded, resolveFreshSeed } from '../run/fresh-seed.js';
import { type Plan, startRun } from '../run/plan.js';
import { preflight, preflightTotal } from '../run/preflight.js';
import { cellsToResume, withRecording } from '../run/resume.js';
import type { Cell, Rig } from '../run/rig.js';
import { executeRun } from '../run/runner.js';
import { type Shard, tasksOfShard } from '../run/shard.js';
import { findRun, type Run, saveManifest } from '../store/runs.js';
import { type Finished, finishRun } from './finish.js';

export interface Outcome extends Finished {
  kind: Manifest['kind'];
  status: number;
  /** Why the status is not 0, and what to do next. */
  advice: string | null;
}

export interface CompareOptions {
  force?: string;
  shard?: Shard;
  replay?: Run;
}

function judge(
  { control, redactor }: Rig,
  { manifest, dir }: Run,
  { summary, unsaved }: Finished,
): [number, string | null] {
  const incomplete = summary.cells.some(({ complete }) => !complete);
  if (incomplete || control.interrupted) {
    const cause = redactor.text(
      control.stopReason ?? 'Some episodes were lost through no fault of a harness',
    );
    const next =
      manifest.replayOf && control.stopReason === null
        ? 'The replay is incomplete: the recording lacks some requests. Record a new run.'
        : `${cause.replace(/\.$/, '')}. The run is incomplete. To finish it: twoloop compare --resume ${dir}`;
    return [control.interrupted ? EXIT.interrupted : EXIT.inconclusive, incomplete ? next : null];
  }
  const refused = manifest.kind === 'gate' ? summary.gates.filter(({ admitted }) => !admitted) : [];
  const names = refused.map(({ harness, model }) => `${harness} (${model})`);
  if (names.length > 0) return [EXIT.refused, `The gate refused ${names.join(', ')}.`];
  return [unsaved === null ? EXIT.done : EXIT.inconclusive, null];
}

async function complete(rig: Rig, run: Run, cells: readonly Cell[]): Promise<Outcome> {
  try {
    await executeRun(rig, run, cells);
  } catch (error) {
    // On a full disk, what was saved is still worth reporting.
    if (!(error instanceof InconclusiveError)) throw error;
    rig.control.abort(error.message);
  }
  const finished = await finishRun(run);
  if (run.manifest.kind === 'gate') recordVerdicts(dirname(run.dir), run.manifest, finished.summary);
  const [status, advice] = judge(rig, run, finished);
  return { ...finished, kind: run.manifest.kind, status, advice };
}

async function select(
  { suite, settings, reporter }: Rig,
  given: string,
): Promise<{ spec: string; selection: Selection }> {
  const spec = resolveFreshSeed(given, settings.out);
  const selection = await suite.select(spec);
  if (spec !== given) reporter.notice(`Drew a new seed. These tasks are --tasks ${spec}`);
  return { spec, selection };
}

/** Runs `cells` on the control set, and records each candidate's verdict. */
export async function gateCells(rig: Rig, cells: Cell[] = rig.cells): Promise<Outcome> {
  const { gate, out } = rig.settings;
  const findings = earlierRefusals(
    cells.map(({ spec }) => spec),
    readVerdicts(out),
  );
  const run = await startRun(rig, { kind: 'gate', ...(await select(rig, gate.tasks)), cells, findings });
  return complete(rig, run, cells);
}

/** Gates the candidates that hold no admission. Returns the gate's outcome when the wide run must not start. */
async function admit(rig: Rig, taskCount: number): Promise<Outcome | null> {
  const { settings, reporter } = rig;
  const verdicts = readVerdicts(settings.out);
  const lacks = rig.cells.map(({ spec }) =>
    needsAdmission(spec) ? lackOfAdmission(spec, settings.gate, verdicts) : null,
  );
  if (lacks.every((lack) => lack === null)) return null;
  for (const lack of lacks) if (lack !== null) reporter.notice(lack);
  reporter.notice(
    `A run of ${taskCount} tasks needs admission, so the gate runs first, on ${settings.gate.tasks}.`,
  );

  const models = new Set(rig.cells.filter((_, index) => lacks[index] !== null).map(({ model }) => model));
  const cells = rig.cells.filter(
    ({ spec, model }, index) => lacks[index] !== null || (spec.role !== 'candidate' && models.has(model)),
  );
  // One trial: the wide run's --trials must not multiply the cost of finding out that a loop is broken.
  const outcome = await gateCells({ ...rig, settings: { ...settings, trials: 1 } }, cells);
  if (outcome.status === EXIT.done) {
    reporter.notice(`Admitted by gate run ${outcome.summary.runId}.`);
    return null;
  }
  const next =
    outcome.status === EXIT.refused
      ? 'Fix what the gate lists, or override it with --force REASON.'
      : 'Run the same command again.';
  const cause = outcome.advice?.replace(/ The run is incomplete\.[^]*/, '') ?? 'The gate did not finish.';
  return { ...outcome, advice: `${cause} Nothing was spent on the ${counted(taskCount, 'task')}. ${next}` };
}

export async function compareCells(given: Rig, { force, shard, replay }: CompareOptions): Promise<Outcome> {
  const { settings, reporter } = given;
  if (shard && isUnseeded(settings.tasks)) {
    throw new UsageError(`Every shard must run the same tasks. Give a seed: --tasks ${settings.tasks}:SEED.`);
  }
  const { spec, selection } = await select(given, settings.tasks);
  const tasks = shard ? tasksOfShard(selection.tasks, shard) : selection.tasks;
  const rig = replay ? withRecording(given, given.cells, replay, tasks) : given;
  const plan: Plan = {
    kind: 'compare',
    spec,
    selection,
    cells: rig.cells,
    shard,
    forced: force,
    replayOf: replay?.manifest.runId,
  };

  // A replay spends nothing, and trying a changed loop is what it is for.
  if (selection.tasks.length > MAX_NARROW_TASKS && !replay) {
    const stopped = force === undefined ? await admit(rig, selection.tasks.length) : null;
    if (stopped) return stopped;
    const verdicts = readVerdicts(settings.out);
    const specs = rig.cells.map((cell) => cell.spec);
    plan.findings = earlierRefusals(specs, verdicts);
    reporter.notice(describeEstimate(specs, tasks.length * settings.trials, verdicts, settings.maxCost));
  }
  return complete(rig, await startRun(rig, plan), rig.cells);
}

export async function resumeRun(given: Rig, run: Run): Promise<Outcome> {
  const { manifest } = run;
  const { tasks } = await given.suite.select(given.settings.tasks);
  const cells = cellsToResume(run, given, tasks);
  const recorded = manifest.replayOf === null ? null : findRun(dirname(run.dir), manifest.replayOf);
  const rig = recorded ? withRecording(given, cells, recorded, manifest.tasks) : { ...given, cells };
  if (manifest.settings.maxCost !== undefined && rig.settings.maxCost === undefined) {
    rig.reporter.notice('The run had a budget, and is resumed without one. --max-cost sets a new total.');
  }
  if (manifest.kind === 'gate')
    rig.reporter.notice('This is a gate run. A wide run that waited for it must be started again.');
  rig.control.charge(manifest.preflight?.costUsd ?? 0);
  manifest.preflight = preflightTotal(manifest.preflight, await preflight(rig));
  saveManifest(run);
  return complete(rig, run, rig.cells);
}
