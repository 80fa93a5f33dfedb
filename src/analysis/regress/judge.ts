/** Judges a run against an earlier one, from their summaries alone (docs/gates.md). */
import { pairTasks } from '../tally.js';
import { EXIT, UsageError } from '../../util/errors.js';
import { FORMAT_VERSION } from '../../records/format.js';
import { type CellSummary, sameCell, type Summary } from '../../records/summary.js';
import { ALPHA, MIN_TASKS } from '../stats/paired.js';
import { listed } from '../../util/format.js';
import { marksOf, titleOf } from '../marks.js';
import {
  admissionCheck,
  conductCheck,
  dropCheck,
  lostCheck,
  type Match,
  tasksThatMoved,
  toleranceChecks,
} from './checks.js';
import { onControlSet } from './control.js';
import type {
  CellRegression,
  Figures,
  Regression,
  RegressionCheck,
  RegressionVerdict,
  RunIdentity,
  RegressSettings,
} from './result.js';

export const STATUS_OF: Record<RegressionVerdict, number> = {
  ok: EXIT.done,
  regressed: EXIT.refused,
  inconclusive: EXIT.inconclusive,
};

interface Runs {
  baseline: Summary;
  run: Summary;
}

/** By harness and model. A harness that has one cell on each side is judged across a change of model. */
export function counterpartOf(cell: CellSummary, { baseline, run }: Runs): CellSummary | undefined {
  const named = ({ cells }: Summary): CellSummary[] =>
    cells.filter(({ harness }) => harness === cell.harness);
  // Where a loop's code is unknown, its name comes from a file's path and says nothing of it.
  const loneFile =
    [baseline, run].every(({ cells }) => cells.length === 1) &&
    [cell, ...baseline.cells].some(({ fingerprint }) => fingerprint === null);
  if (loneFile) return baseline.cells[0];
  const sole = named(baseline).length === 1 && named(run).length === 1;
  return named(baseline).find(({ model }) => sole || model === cell.model);
}

/** Whether an unchanged loop must score exactly as it did. A built-in model's errors follow the seed. */
function isDeterministic(before: CellSummary, after: CellSummary, { baseline, run }: Runs): boolean {
  if (run.replayOf !== null && [baseline.runId, baseline.replayOf].includes(run.replayOf)) return true;
  if (baseline.replayOf === run.runId) return true;
  const builtIn = before.builtInModel && after.builtInModel && baseline.user.builtIn && run.user.builtIn;
  const faultless = before.model === 'oracle' && after.model === 'oracle';
  return builtIn && (faultless || (baseline.seed === run.seed && before.trials === after.trials));
}

function differentData({ before, after, pairs }: Match, { baseline, run }: Runs): string | null {
  if ([before, after].some((cell) => pairs.length * cell.trials !== cell.episodes.length)) {
    const same = new Set(pairs.map(([{ task }]) => task));
    const ids = new Set([...before.episodes, ...after.episodes].map(({ task }) => task));
    const odd = listed([...ids].filter((id) => !same.has(id)));
    return `these tasks are in only one of them, or differ in content: ${odd}`;
  }
  const changed = baseline.dataHash !== null && run.dataHash !== null && baseline.dataHash !== run.dataHash;
  return changed
    ? "the tasks are the same, but the suite's data (its database, policy or other tasks) is not"
    : null;
}

function matchOf(before: CellSummary, after: CellSummary, runs: Runs): Match {
  const { pairs } = pairTasks(before.episodes, after.episodes);
  const match = { before, after, pairs, deterministic: isDeterministic(before, after, runs) };
  const difference = differentData(match, runs);
  if (difference !== null) {
    throw new UsageError(
      `No verdict: the baseline (${titleOf(runs.baseline)}) and the run (${titleOf(runs.run)}) are on ` +
        `different task data: ${difference}. Run the baseline's tasks, or record a new baseline.`,
    );
  }
  return match;
}

const isComplete = ({ before, after }: Match): boolean => before.complete && after.complete;
/** With a model-played user, what `noop` scores is that user's luck. */
const isScored = ({ after, deterministic }: Match): boolean => deterministic || after.role !== 'baseline';

function checksOf(
  match: Match,
  { baseline, run }: Runs,
  settings: RegressSettings,
  alpha: number,
): RegressionCheck[] {
  const { before, after, deterministic } = match;
  if (!isComplete(match)) {
    const advice = before.complete
      ? after.fingerprint === null || run.replayOf !== null
        ? 'the run'
        : 'the run. compare --resume finishes it, or says what must change first'
      : 'the baseline. Record a new one';
    return [{ name: 'complete', ok: null, message: `No verdict: this cell is incomplete in ${advice}.` }];
  }
  const gate = baseline.gates.find(sameCell(before))?.admitted ? run.gates.find(sameCell(after)) : undefined;
  const strict = deterministic || run.kind === 'gate' || run.tasks.length < MIN_TASKS;
  return [
    ...(gate ? [admissionCheck(match, gate, strict)] : []),
    lostCheck(match),
    ...(isScored(match) ? [dropCheck(match, 'pass1', alpha)] : []),
    ...(isScored(match) && match.after.actions ? [dropCheck(match, 'actions', alpha)] : []),
    ...(settings.conduct && isScored(match) ? [conductCheck(match, alpha)] : []),
    ...toleranceChecks(match, settings),
  ];
}

function regressionVerdict(checks: readonly RegressionCheck[]): RegressionVerdict {
  if (checks.some(({ ok }) => ok === false)) return 'regressed';
  return checks.some(({ ok }) => ok === null) ? 'inconclusive' : 'ok';
}

export function figuresOf({
  model,
  planned,
  passed,
  pass1,
  actions,
  lost,
  peakRssMiB,
}: CellSummary): Figures {
  return { model, planned, passed, pass1, actions, lost, peakRssMiB };
}

function resultOf(match: Match, checks: RegressionCheck[]): CellRegression {
  const { before, after, deterministic } = match;
  const moved = (direction: -1 | 1): string[] =>
    isComplete(match) ? tasksThatMoved(match, 'passes', direction) : [];
  const parts = Object.keys({ ...before.fingerprintParts, ...after.fingerprintParts });
  return {
    harness: after.harness,
    model: after.model,
    label: after.label,
    verdict: regressionVerdict(checks),
    deterministic,
    baseline: figuresOf(before),
    run: figuresOf(after),
    checks,
    flipped: { worse: moved(-1), better: moved(1) },
    changed: parts.filter((part) => before.fingerprintParts[part] !== after.fingerprintParts[part]),
  };
}

export function identityOf(summary: Summary): RunIdentity {
  const { runId, createdAt, git, forced } = summary;
  return { runId, createdAt, git, forced, marks: marksOf(summary).map(({ text }) => text) };
}

/** Throws a `UsageError` when the two share no cell, or ran different task data. */
export function judgeRegression(baseline: Summary, run: Summary, settings: RegressSettings): Regression {
  const runs = { baseline: onControlSet(baseline), run: onControlSet(run) };
  const matches = runs.run.cells.flatMap((after) => {
    const before = counterpartOf(after, runs);
    return before ? [matchOf(before, after, runs)] : [];
  });
  const unmatched = ({ cells }: Summary): string[] =>
    cells
      .filter((cell) => !matches.some(({ before, after }) => cell === before || cell === after))
      .map(({ label }) => label);
  if (matches.length === 0) {
    throw new UsageError(
      `No verdict: the baseline has ${listed(unmatched(runs.baseline))} and the run has ${listed(unmatched(runs.run))}. ` +
        'Give a harness the same name in both.',
    );
  }
  // Two tests a cell, or three with conduct. Together they may raise a false alarm on 5% of nights (Bonferroni).
  const sampled = matches.filter((match) => !match.deterministic && isScored(match) && isComplete(match));
  const alpha = ALPHA / ((settings.conduct ? 3 : 2) * Math.max(1, sampled.length));
  const cells = matches.map((match) => resultOf(match, checksOf(match, runs, settings, alpha)));
  return {
    formatVersion: FORMAT_VERSION,
    verdict: regressionVerdict(cells.flatMap(({ checks }) => checks)),
    subject: titleOf(run),
    baseline: identityOf(baseline),
    run: identityOf(run),
    cells,
    onlyInBaseline: unmatched(runs.baseline),
    onlyInRun: unmatched(runs.run),
  };
}
