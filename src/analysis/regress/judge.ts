/** Judges a run against an earlier one, from their summaries alone (docs/gates.md). */
import { isOutsideFault } from '../../records/episode.js';
import { groupBy } from '../../util/group.js';
import { EXIT, UsageError } from '../../util/errors.js';
import { FORMAT_VERSION } from '../../records/format.js';
import { type CellSummary, sameCell, type Summary } from '../../records/summary.js';
import { ALPHA, MIN_TASKS } from '../stats/paired.js';
import { listed } from '../../util/format.js';
import { marksOf, titleOf } from '../marks.js';
import { admissionCheck, fallCheck, lostCheck, toleranceChecks, unmeasuredCheck } from './checks.js';
import { onControlSet } from './control.js';
import { type SecondLook, weighFalls } from './falls.js';
import type { MatchedCell } from './match.js';
import { type Figure, scoresOf, tasksThatMoved } from './scores.js';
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

function differentData({ before, after }: MatchedCell, { baseline, run }: Runs): string | null {
  const [then, now] = [before, after].map(
    ({ episodes }) => new Map(episodes.map(({ task, taskHash }) => [task, taskHash])),
  );
  const odd = [...new Set([...then!.keys(), ...now!.keys()])].filter((id) => then!.get(id) !== now!.get(id));
  if (odd.length > 0) return `these tasks are in only one of them, or differ in content: ${listed(odd)}`;
  const changed = baseline.dataHash !== null && run.dataHash !== null && baseline.dataHash !== run.dataHash;
  return changed
    ? "the tasks are the same, but the suite's data (its database, policy or other tasks) is not"
    : null;
}

function matchOf(before: CellSummary, after: CellSummary, runs: Runs): MatchedCell {
  const [then, now, again] = [before.episodes, after.episodes, after.secondLook ?? []].map((episodes) =>
    groupBy(episodes, ({ task }) => task),
  );
  const tasks = [...then!].map(([task, episodes]) => ({
    task,
    before: episodes,
    after: now!.get(task) ?? [],
    again: again!.get(task) ?? [],
  }));
  const match = { before, after, tasks, deterministic: isDeterministic(before, after, runs) };
  const difference = differentData(match, runs);
  if (difference !== null) {
    throw new UsageError(
      `No verdict: the baseline (${titleOf(runs.baseline)}) and the run (${titleOf(runs.run)}) are on ` +
        `different task data: ${difference}. Run the baseline's tasks, or record a new baseline.`,
    );
  }
  return match;
}

const isComplete = ({ before, after }: MatchedCell): boolean => before.complete && after.complete;
/** With a model-played user, what `noop` scores is that user's luck. */
const isScored = ({ after, deterministic }: MatchedCell): boolean =>
  deterministic || after.role !== 'baseline';

function figuresToTest(match: MatchedCell, { conduct }: RegressSettings): Figure[] {
  const hasActions = match.before.actions !== null || match.after.actions !== null;
  const figures = ['pass1', hasActions && 'actions', conduct === true && 'conduct'] as const;
  return isScored(match) ? figures.filter((figure) => figure !== false) : [];
}

interface Judged {
  match: MatchedCell;
  checks: RegressionCheck[];
  next: SecondLook | null;
}

function judgeCell(
  match: MatchedCell,
  { baseline, run }: Runs,
  settings: RegressSettings,
  alpha: number,
): Judged {
  const { before, after, deterministic } = match;
  const unfinished = (what: string): RegressionCheck => ({ name: 'complete', ok: null, message: what });
  if (!isComplete(match)) {
    const advice = before.complete
      ? after.fingerprint === null || run.replayOf !== null
        ? 'the run'
        : 'the run. Finish it or run it again, and judge that'
      : 'the baseline. Record a new one';
    return { match, checks: [unfinished(`No verdict: this cell is incomplete in ${advice}.`)], next: null };
  }
  const gate = baseline.gates.find(sameCell(before))?.admitted ? run.gates.find(sameCell(after)) : undefined;
  // A run too narrow for the tests is a control set, unless a second look has made up for that.
  const isControlSet = run.kind === 'gate' || (run.tasks.length < MIN_TASKS && !after.secondLook);
  const figures = figuresToTest(match, settings);
  const measured = figures.filter((figure) => !unmeasuredCheck(match, figure));
  const { falls, next } = weighFalls(match, measured, alpha);
  const lost = lostCheck(match);
  const isSettled = !lost.ok || falls.some(({ isProven }) => isProven);
  const isCutShort = after.secondLook?.some(({ ending }) => isOutsideFault(ending));
  const checks = [
    ...(isCutShort ? [unfinished('The second look did not finish. Only its whole rounds count.')] : []),
    ...(gate ? [admissionCheck(match, gate, deterministic || isControlSet)] : []),
    lost,
    ...falls.map((fall) => fallCheck(match, fall, isSettled)),
    ...figures.flatMap((figure) => unmeasuredCheck(match, figure) ?? []),
    ...toleranceChecks(match, settings),
  ];
  // A loop that crashes or hangs has its verdict, and more of that would only cost time.
  return { match, checks, next: lost.ok && !isCutShort ? next : null };
}

function regressionVerdict(checks: readonly RegressionCheck[]): RegressionVerdict {
  if (checks.some(({ ok }) => ok === false)) return 'regressed';
  return checks.some(({ ok }) => ok === null) ? 'inconclusive' : 'ok';
}

export function figuresOf({
  model,
  planned,
  passed,
  ungraded,
  pass1,
  actions,
  lost,
  peakRssMiB,
}: CellSummary): Figures {
  return { model, planned, passed, ungraded, pass1, actions, lost, peakRssMiB };
}

function resultOf({ match, checks }: Judged): CellRegression {
  const { before, after, deterministic } = match;
  const moved = (direction: -1 | 1): string[] =>
    isComplete(match) ? tasksThatMoved(scoresOf(match, 'pass1'), direction) : [];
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

function judgeCells(runs: Runs, settings: RegressSettings): Judged[] {
  const matches = runs.run.cells.flatMap((after) => {
    const before = counterpartOf(after, runs);
    return before ? [matchOf(before, after, runs)] : [];
  });
  // Together, the figures of all cells may raise a false alarm on 5% of nights (Bonferroni).
  const sampled = matches.filter((match) => !match.deterministic && isComplete(match));
  const alpha = ALPHA / Math.max(1, sampled.flatMap((match) => figuresToTest(match, settings)).length);
  return matches.map((match) => judgeCell(match, runs, settings, alpha));
}

/** For each of the run's cells, what it must still play for a verdict; `null` for nothing. */
export function secondLooks(
  baseline: Summary,
  run: Summary,
  settings: RegressSettings,
): (SecondLook | null)[] {
  const judged = judgeCells({ baseline: onControlSet(baseline), run }, settings);
  return run.cells.map((cell) => judged.find(({ match }) => match.after === cell)?.next ?? null);
}

/** Throws a `UsageError` when the two share no cell, or ran different task data. */
export function judgeRegression(baseline: Summary, run: Summary, settings: RegressSettings): Regression {
  const runs = { baseline: onControlSet(baseline), run: onControlSet(run) };
  const judged = judgeCells(runs, settings);
  const unmatched = ({ cells }: Summary): string[] =>
    cells
      .filter((cell) => !judged.some(({ match }) => cell === match.before || cell === match.after))
      .map(({ label }) => label);
  const [onlyInBaseline, onlyInRun] = [unmatched(runs.baseline), unmatched(runs.run)];
  if (judged.length === 0) {
    throw new UsageError(
      `No verdict: the baseline has ${listed(onlyInBaseline)} and the run has ${listed(onlyInRun)}. ` +
        'Give a harness the same name in both.',
    );
  }
  const verdict = regressionVerdict(judged.flatMap(({ checks }) => checks));
  return {
    formatVersion: FORMAT_VERSION,
    verdict: verdict === 'ok' && onlyInBaseline.length > 0 ? 'inconclusive' : verdict,
    subject: titleOf(run),
    baseline: identityOf(baseline),
    run: identityOf(run),
    cells: judged.map(resultOf),
    onlyInBaseline,
    onlyInRun,
  };
}
