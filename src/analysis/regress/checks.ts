/** The checks that one cell must pass against its baseline (docs/gates.md). */
import { isHarnessFault } from '../../records/episode.js';
import {
  type CellSummary,
  type EpisodeSummary,
  type GateResult,
  fullAgentCost,
} from '../../records/summary.js';
import { dollars, fraction, listed, mebibytes, percent, pValue, rate } from '../../util/format.js';
import { counted } from '../../util/text.js';
import { violationCount } from '../conduct/totals.js';
import { gateCheckText, STEADY } from '../gate/checks.js';
import { totalOf } from '../tally.js';
import type { Fall } from './falls.js';
import type { MatchedCell } from './match.js';
import type { RegressionCheck, Tolerances } from './result.js';
import { type Figure, ungradedTasks } from './scores.js';

const FIGURES: Record<Figure, [subject: string, text: (cell: CellSummary) => string]> = {
  pass1: ['pass^1', ({ pass1 }) => rate(pass1)],
  actions: ['Matched actions', ({ actions }) => fraction(actions)],
  conduct: [
    'Episodes without a violation',
    ({ episodes }) => `${totalOf(episodes, ({ violations }) => !violations?.length)}/${episodes.length}`,
  ],
};

/** The check of a figure that is not known in both runs; `null` when it is. */
export function unmeasuredCheck({ before, after }: MatchedCell, name: Figure): RegressionCheck | null {
  if (name === 'actions' && [before, after].some(({ actions }) => actions?.matched == null))
    return { name, ok: null, message: 'Matched actions are not known in both, so they cannot be checked.' };
  const unknown = name === 'conduct' && [before, after].find((cell) => violationCount(cell) === null);
  if (!unknown) return null;
  const where = unknown === before ? 'the baseline' : 'the run';
  const why = unknown.conduct ? 'its Conduct section says why' : 'give its run folder, or record a new one';
  return { name, ok: null, message: `Conduct was not wholly checked in ${where}: ${why}.` };
}

const testText = ({ p, limit }: Fall['first']): string => `${pValue(p)}, limit ${limit.toFixed(4)}`;

function readingOf(
  { first, second, isProven, isLarge }: Fall,
  isSettled: boolean,
): Omit<RegressionCheck, 'name'> {
  const look = second
    ? `In a second look of ${counted(second.episodes, 'episode')}, it was ${percent(second.again)} ` +
      `where the baseline had ${percent(second.before)}. `
    : '';
  const test = testText(second && first.p > first.limit ? second : first);
  if (isProven) return { ok: false, message: `${look}The drop is significant (${test}).` };
  if (!isLarge) return { ok: true, message: `${look}Chance can explain that (${test}).` };
  if (isSettled) return { ok: true, message: `${look}That alone is not significant (${test}).` };
  return {
    ok: null,
    message:
      `${look}That is too large to dismiss, and the runs are too small to judge it (${test}). ` +
      'Both need more trials: twoloop nightly --update records enough, and a night then plays what it lacks.',
  };
}

/** `isSettled`: the cell has failed already, so a fall that is unproven needs no more evidence. */
export function fallCheck(match: MatchedCell, fall: Fall, isSettled: boolean): RegressionCheck {
  const { figure: name, tasks } = fall;
  const [subject, text] = FIGURES[name];
  const [before, after] = [text(match.before), text(match.after)];
  const change = `${subject} ${before === after ? `stayed at ${after}` : `went from ${before} to ${after}`}`;
  const where = `${change}, falling on ${counted(tasks.length, 'task')}: ${listed(tasks)}.`;
  const reading = match.deterministic
    ? { ok: false, message: 'Nothing here is chance, so any drop counts.' }
    : readingOf(fall, isSettled);
  const check =
    tasks.length === 0
      ? { name, ok: true, message: `${change}.` }
      : { name, ok: reading.ok, message: `${where} ${reading.message}` };
  const ungraded = name === 'pass1' ? ungradedTasks(match) : [];
  if (ungraded.length === 0) return check;
  const gap = `Some rewards are unknown, so these tasks are not judged: ${listed(ungraded)}. Give both runs the same --grader-model.`;
  return { name, ok: check.ok === false ? false : null, message: `${check.message} ${gap}` };
}

const isOwnLoss = ({ lost, ending }: EpisodeSummary): boolean => lost && isHarnessFault(ending);

/** A loss that the baseline had as often on the same task is not new. */
export function lostCheck(match: MatchedCell): RegressionCheck {
  const share = (episodes: EpisodeSummary[]): number => totalOf(episodes, isOwnLoss) / episodes.length;
  const tasks = match.tasks.filter(({ before, after, again }) => share([...after, ...again]) > share(before));
  if (tasks.length === 0)
    return { name: 'lost', ok: true, message: 'No episode newly lost by its own fault.' };
  const lost = tasks.flatMap(({ after, again }) => [...after, ...again].filter(isOwnLoss));
  const endings = [...new Set(lost.map(({ ending }) => ending))].join(', ');
  const where = `${tasks.length === 1 ? 'task' : 'tasks'} ${listed(tasks.map(({ task }) => task))}`;
  return {
    name: 'lost',
    ok: false,
    message: `Lost ${counted(lost.length, 'episode')} by its own fault (${endings}), on ${where}.`,
  };
}

/**
 * With a real model, a loop that sits near a threshold crosses it on many nights by chance.
 * So unless `strict`, only the steady checks count here, and the tests of a fall judge the rest.
 */
export function admissionCheck({ after }: MatchedCell, gate: GateResult, strict: boolean): RegressionCheck {
  const failed = gate.checks.filter(({ ok }) => !ok);
  if (failed.length === 0)
    return { name: 'admission', ok: true, message: 'Still passes its admission checks.' };
  const reasons = failed.map((check) => gateCheckText(check, after)).join('; ');
  const ok = !strict && !failed.some(({ name }) => STEADY.includes(name));
  const message = ok
    ? `Now misses a limit of the gate, which can be chance: ${reasons}.`
    : `Lost its admission: ${reasons}.`;
  return { name: 'admission', ok, message };
}

type Measure = [subject: string, of: (cell: CellSummary) => number | null, format: (value: number) => string];

/** Per episode, since the two runs may differ in trials. */
const MEASURES: Record<keyof Tolerances, Measure> = {
  memory: ['Peak RSS', (cell) => cell.peakRssMiB, (peak) => `${mebibytes(peak)} MiB`],
  turns: [
    'Turns per episode',
    (cell) => cell.turns && cell.turns / cell.planned,
    (turns) => turns.toFixed(2),
  ],
  cost: [
    'Cost per episode',
    (cell) => {
      const cost = fullAgentCost(cell);
      return cost && cost / cell.planned;
    },
    dollars,
  ],
};

export function toleranceChecks(match: MatchedCell, tolerances: Tolerances): RegressionCheck[] {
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
