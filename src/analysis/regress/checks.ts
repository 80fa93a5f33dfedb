/** The checks that one cell must pass against its baseline (docs/gates.md). */
import { violationCount } from '../conduct/totals.js';
import { type TaskTally, totalOf } from '../tally.js';
import { counted } from '../../util/text.js';
import { type CellSummary, type GateResult, fullAgentCost } from '../../records/summary.js';
import { wholeDifferences } from '../stats/paired.js';
import { pLower } from '../stats/permutation.js';
import { dollars, fraction, listed, mebibytes, percent, pValue, rate } from '../../util/format.js';
import { gateCheckText, STEADY } from '../gate/checks.js';
import type { RegressionCheck, Tolerances } from './result.js';

export interface Match {
  before: CellSummary;
  after: CellSummary;
  /** Every task, in the baseline and in the run. */
  pairs: [before: TaskTally, after: TaskTally][];
  deterministic: boolean;
}

type Count = 'passes' | 'matched' | 'faults' | 'blameless';

/** Per task, the run's mean minus the baseline's, scaled to a whole number. */
function changes({ before, after, pairs }: Match, count: Count): number[] {
  // A task whose count is unknown on either side shows no change.
  const known = pairs.map((pair) =>
    pair.some((tally) => tally[count] === null) ? [0, 0] : pair.map((tally) => tally[count]!),
  );
  return wholeDifferences(
    { counts: known.map(([, now]) => now!), trials: after.trials },
    { counts: known.map(([then]) => then!), trials: before.trials },
  );
}

/** The tasks on which the count fell (`-1`) or rose (`1`). */
export function tasksThatMoved(match: Match, count: Count, direction: -1 | 1): string[] {
  return changes(match, count).flatMap((change, at) =>
    change * direction > 0 ? [match.pairs[at]![0].task] : [],
  );
}

/** `alpha` is this test's share of the false alarms. */
export function dropCheck(match: Match, name: 'pass1' | 'actions', alpha: number): RegressionCheck {
  const count = name === 'pass1' ? 'passes' : 'matched';
  if (name === 'actions' && [match.before, match.after].some(({ actions }) => actions?.matched == null))
    return { name, ok: null, message: 'Matched actions are not known in both, so they cannot be checked.' };
  const [before, after] = [match.before, match.after].map((cell) =>
    name === 'pass1' ? rate(cell.pass1) : fraction(cell.actions),
  );
  const figure = `${name === 'pass1' ? 'pass^1' : 'Matched actions'} ${before === after ? `stayed at ${after}` : `went from ${before} to ${after}`}`;
  return { name, ...judgeDrop(match, count, figure, alpha) };
}

/** Whether fewer episodes are free of violations. */
export function conductCheck(match: Match, alpha: number): RegressionCheck {
  const { before, after } = match;
  const unknown = [before, after].find((cell) => violationCount(cell) === null);
  if (unknown) {
    const where = unknown === before ? 'the baseline' : 'the run';
    const why = unknown.conduct ? 'its Conduct section says why' : 'give its run folder, or record a new one';
    return { name: 'conduct', ok: null, message: `Conduct was not wholly checked in ${where}: ${why}.` };
  }
  const [then, now] = [before, after].map(
    ({ episodes }) => `${totalOf(episodes, ({ violations }) => !violations?.length)}/${episodes.length}`,
  );
  const figure = `Episodes without a violation ${then === now ? `stayed at ${now}` : `went from ${then} to ${now}`}`;
  return { name: 'conduct', ...judgeDrop(match, 'blameless', figure, alpha) };
}

function judgeDrop(match: Match, count: Count, figure: string, alpha: number): Omit<RegressionCheck, 'name'> {
  const fell = tasksThatMoved(match, count, -1);
  if (fell.length === 0) return { ok: true, message: `${figure}.` };
  const where = `${figure}, falling on ${counted(fell.length, 'task')}: ${listed(fell)}.`;
  if (match.deterministic)
    return { ok: false, message: `${where} Nothing here is chance, so any drop counts.` };
  const p = pLower(changes(match, count));
  const ok = p > alpha;
  const reading = ok ? 'Chance can explain that' : 'The drop is significant';
  return { ok, message: `${where} ${reading} (${pValue(p)}, limit ${alpha.toFixed(4)}).` };
}

/** A loss that the baseline had on the same task is not new. */
export function lostCheck(match: Match): RegressionCheck {
  const tasks = tasksThatMoved(match, 'faults', 1);
  if (tasks.length === 0)
    return { name: 'lost', ok: true, message: 'No episode newly lost by its own fault.' };
  const lost = match.after.episodes.filter((episode) => episode.lost && tasks.includes(episode.task));
  const endings = [...new Set(lost.map(({ ending }) => ending))].join(', ');
  const where = `${tasks.length === 1 ? 'task' : 'tasks'} ${listed(tasks)}`;
  return {
    name: 'lost',
    ok: false,
    message: `Lost ${counted(lost.length, 'episode')} by its own fault (${endings}), on ${where}.`,
  };
}

/**
 * On a wide run of a real model, a loop that sits near a threshold crosses it on many nights by chance.
 * So unless `strict`, only the steady checks count here, and the paired tests judge the rest.
 */
export function admissionCheck({ after }: Match, gate: GateResult, strict: boolean): RegressionCheck {
  const failed = gate.checks.filter(({ ok }) => !ok);
  if (failed.length === 0)
    return { name: 'admission', ok: true, message: 'Still passes its admission checks.' };
  const reasons = failed.map((check) => gateCheckText(check, after)).join('; ');
  const ok = !strict && !failed.some(({ name }) => STEADY.includes(name));
  const message = ok
    ? `Now misses a limit of the gate, which on a wide run can be chance: ${reasons}.`
    : `Lost its admission: ${reasons}.`;
  return { name: 'admission', ok, message };
}

type Measure = [subject: string, of: (cell: CellSummary) => number | null, format: (value: number) => string];

/** Per episode, since the two runs may differ in trials. */
const MEASURES: Record<keyof Tolerances, Measure> = {
  memory: ['Peak RSS', (cell) => cell.peakRssMiB, (peak) => `${mebibytes(peak)} MiB`],
  turns: ['Turns per episode', (cell) => cell.turns / cell.planned, (turns) => turns.toFixed(2)],
  cost: [
    'Cost per episode',
    (cell) => {
      const cost = fullAgentCost(cell);
      return cost && cost / cell.planned;
    },
    dollars,
  ],
};

export function toleranceChecks(match: Match, tolerances: Tolerances): RegressionCheck[] {
  return (Object.keys(MEASURES) as (keyof Tolerances)[]).flatMap((name): RegressionCheck[] => {
    const tolerance = tolerances[name];
    if (tolerance === undefined) return [];
    const [subject, of, format] = MEASURES[name];
    const [before, after] = [of(match.before), of(match.after)];
    if (before === null || after === null) {
      const where = before === null ? 'the baseline' : 'the run';
      const message = `${subject} was not measured in ${where}, so regress.${name} cannot be checked.`;
      return [{ name, ok: null, message }];
    }
    const ok = after <= before * (1 + tolerance) * (1 + 1e-9);
    const reading = `${ok ? 'within' : 'past'} the tolerance of ${percent(tolerance)}`;
    return [{ name, ok, message: `${subject} went from ${format(before)} to ${format(after)}, ${reading}.` }];
  });
}
