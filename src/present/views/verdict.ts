/** The run in a few sentences. It claims no more than the statistics do. */
import { counted } from '../../util/text.js';
import {
  type CellSummary,
  type GateResult,
  type Comparison,
  sameCell,
  type Summary,
} from '../../records/summary.js';
import { isLoop } from '../../analysis/cell.js';
import { FEWEST_RANKED } from '../../analysis/ranking.js';
import { gateCheckText } from '../../analysis/gate/checks.js';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import { hasNoRewards } from '../../analysis/tally.js';
import { joined, listed, percent } from '../../util/format.js';
import { groupBy } from '../../util/group.js';
import { tieBreakText } from './expense.js';
import { admissionText } from './gate-text.js';
import { metricsWith } from './metrics-text.js';
import { rankingSentence } from './ranking-text.js';
import { passCount, passShare } from './score-text.js';

/** The words of our own that a sentence opens with, if any, and the rest. A name keeps its letter case. */
export type Sentence = [opening: string, rest: string];

/** The comparison that the run was made for: between real loops if there is one, and a decided one first. */
function mainComparison({ comparisons, cells }: Summary): Comparison | undefined {
  const betweenLoops = comparisons.filter(({ aCell, bCell }) =>
    [aCell, bCell].every((i) => isLoop(cells[i]!)),
  );
  const amongCandidates = ({ aCell, bCell, aModel, bModel }: Comparison): boolean =>
    aModel === bModel && [aCell, bCell].every((i) => cells[i]!.role === 'candidate');
  const judged = betweenLoops.filter((comparison) => !amongCandidates(comparison));
  const among = [judged, betweenLoops].find(({ length }) => length > 0) ?? comparisons;
  return among.find(({ verdict }) => verdict === 'better' || verdict === 'worse') ?? among[0];
}

/** The cells to show side by side, the one to judge against first. */
export function mainPair(summary: Summary): number[] {
  const main = mainComparison(summary);
  if (!main) return [...summary.cells.keys()].slice(0, 2);
  const inOrder =
    summary.cells[main.aCell]!.role === 'reference' && summary.cells[main.bCell]!.role !== 'reference';
  return inOrder ? [main.aCell, main.bCell] : [main.bCell, main.aCell];
}

const UNKNOWN_COUNT = 'an unknown number';
const MISFITS = 'These figures are unreliable, as some conversations do not fit their task ids. ';

const actionsOf = (cell: CellSummary): string =>
  cell.actions
    ? `${cell.actions.matched ?? UNKNOWN_COUNT} of ${counted(cell.actions.expected, 'expected action')}`
    : `${passCount(cell)} of ${cell.planned} passed`;

function finishedText({ hardlyAnswered, label, lost, ungraded = 0, planned }: CellSummary): string {
  if (hardlyAnswered) return `the provider refused most of ${label}'s requests`;
  return `${label} is incomplete, with ${planned - lost - ungraded} of ${counted(planned, 'episode')} graded`;
}

/** A refusal is put down to the check that caused it. A lost episode misses its actions too. */
function groundsOf({ complete, checks }: GateResult, cell: CellSummary): string {
  const failed = checks.find(({ ok, name }) => !ok && name === 'lost') ?? checks.find(({ ok }) => !ok);
  return complete && failed && failed.name !== 'actions'
    ? `, for ${gateCheckText(failed, cell)}`
    : `, with ${actionsOf(cell)}`;
}

function aboutOne(cell: CellSummary): Sentence {
  const { label, planned, complete, doNothingFloor: floor } = cell;
  const episodes = counted(planned, 'episode');
  const score = hasNoRewards(cell)
    ? `has no reward for its ${episodes}`
    : `passes ${passCount(cell)} of ${episodes}`;
  const figures = `${score}${cell.actions ? ` and makes ${actionsOf(cell)}` : ''}`;
  const idle = floor === null ? '' : `; doing nothing passes ${percent(floor)}`;
  return complete
    ? ['', `${label} ${figures}${idle}.`]
    : ['No verdict', `: ${finishedText(cell)}; it ${figures}.`];
}

/** Follows the verdict on pass^1, when another figure has one. */
function otherFigures(comparison: Comparison): string {
  const sides = (['better', 'worse'] as const).flatMap((verdict) => {
    const names = metricsWith(comparison, verdict);
    return names.length > 0 ? `${verdict} on ${joined(names)}` : [];
  });
  return sides.length > 0 ? ` ${comparison.a} is ${sides.join(', and ')}.` : '';
}

function aboutTwo(comparison: Comparison, { cells, untilDecided }: Summary): Sentence {
  const { aCell, bCell, verdict, withheld, tasks } = comparison;
  const [a, b] = [cells[aCell]!, cells[bCell]!];
  if (withheld === 'stopped_early')
    return [
      'No verdict',
      ` between ${a.label} and ${b.label}: only the --until-decided run itself can give one.`,
    ];
  if (withheld === 'different_tasks')
    return ['No verdict', `: ${a.label} and ${b.label} ran different tasks.`];
  if (withheld === 'unknown_rewards' || (verdict !== null && [a, b].some(hasNoRewards)))
    return ['No verdict', ` between ${a.label} and ${b.label}: it depends on rewards that are unknown.`];
  if (verdict === null) {
    const incomplete = [a, b].filter(({ complete }) => !complete).map(finishedText);
    return ['No verdict', ` between ${a.label} and ${b.label}: ${incomplete.join(', and ')}.`];
  }
  const figures =
    `passes ${passShare(a)} against ${passShare(b)}` +
    (!a.actions || !b.actions
      ? ''
      : `, and makes ${actionsOf(a)} against ` +
        (a.actions.expected === b.actions.expected
          ? (b.actions.matched ?? UNKNOWN_COUNT)
          : `${b.actions.matched ?? UNKNOWN_COUNT} of ${b.actions.expected}`));
  const others = isLoop(b) ? otherFigures(comparison) : '';
  const scope = others ? ' on pass^1' : '';
  if (verdict === 'equivalent') {
    const margin = counted(Number((untilDecided!.margin! * 100).toFixed(1)), 'point');
    return ['', `${a.label} is within ${margin} of ${b.label}${scope}: it ${figures}.${others}`];
  }
  if (verdict !== 'undecided')
    return ['', `${a.label} is ${verdict} than ${b.label}${scope}: it ${figures}.${others}`];
  const what = tasks < MIN_TASKS ? counted(tasks, 'task') : 'This run';
  return [what, ` cannot tell ${a.label} from ${b.label}${scope}: ${a.label} ${figures}.${others}`];
}

/** A run that chose when to stop did so on these, which a ranking's shared 5% may not bear out. */
function stoppedOn({ untilDecided, comparisons, cells }: Summary): string[] {
  const decided = comparisons.flatMap(({ a, b, bCell, verdict }) =>
    untilDecided && cells[bCell]!.role === 'reference' && verdict !== null && verdict !== 'undecided'
      ? `${a} is ${verdict === 'equivalent' ? 'equivalent to' : `${verdict} than`} ${b}`
      : [],
  );
  return decided.length === 0 ? [] : [`With 5% for each pair, ${joined(decided)}.`];
}

/** `null` unless it has at least two loops to put in order. */
const rankingOf = ({ kind, ranking }: Summary): Summary['ranking'] =>
  kind !== 'gate' && ranking?.[1]?.rank != null ? ranking : null;

const plainly = (text: string): Sentence => ['', text];

function sentencesOf(summary: Summary): Sentence[] {
  const outcomes = summary.gates.flatMap((gate) =>
    summary.cells.filter(sameCell(gate)).map((cell) => ({
      label: cell.label,
      text: `${admissionText(gate, summary.kind)}${groundsOf(gate, cell)}`,
    })),
  );
  const gates = [...groupBy(outcomes, ({ text }) => text)].map(
    ([text, alike]) =>
      `${alike.length > 1 ? 'each of ' : ''}${joined(alike.map(({ label }) => label))} ${text}`,
  );
  if (summary.kind === 'gate' && gates.length > 0) return [['', `${gates.join('; ')}.`]];
  const { cells } = summary;
  const ranking = rankingOf(summary);
  if (ranking) {
    const first = ranking.flatMap(({ cell, rank }) => (rank === 1 ? cells[cell]! : []));
    const more = [...stoppedOn(summary), ...tieBreakText(first)];
    return [rankingSentence(ranking, summary), ...more.map(plainly)];
  }
  const main = mainComparison(summary);
  if (!main) return cells.map(aboutOne);
  const loops = [cells[main.aCell]!, cells[main.bCell]!].filter(isLoop);
  const isTie = main.verdict === 'undecided' || main.verdict === 'equivalent';
  const all = cells.filter(isLoop).length;
  const unranked =
    all < FEWEST_RANKED ? [] : [`The ${all} loops are not ranked, as too few of their pairs can be tested.`];
  return [aboutTwo(main, summary), ...[...(isTie ? tieBreakText(loops) : []), ...unranked].map(plainly)];
}

function conductSentences(cells: readonly CellSummary[]): Sentence[] {
  const blamed = cells.flatMap((cell) => {
    const { label, passed, cleanPassed = passed } = cell;
    return cleanPassed === passed || cell.clean === null
      ? []
      : { label, passed, unclean: passed - cleanPassed };
  });
  if (blamed.length > 2) {
    const counts = blamed.map(({ label, passed, unclean }) => `${label} ${unclean} of ${passed}`);
    return [plainly(`Passes with a violation: ${listed(counts)}.`)];
  }
  return blamed.map(({ label, passed, unclean }) =>
    plainly(`${label} has a violation in ${unclean} of its ${counted(passed, 'pass', 'passes')}.`),
  );
}

/** The first may be quoted alone, so it says itself when the model is not a real one. */
export function verdictSentences(summary: Summary): string[] {
  const { kind, cells, comparisons } = summary;
  const named = rankingOf(summary)?.map(({ cell }) => cell) ?? mainPair(summary);
  const judged = kind === 'gate' || comparisons.length === 0 ? cells : named.map((i) => cells[i]!);
  const simulated = judged.some(({ builtInModel }) => builtInModel);
  const doubt = summary.findings.some(({ code }) => code === 'task_id_mismatch') ? MISFITS : '';
  return [...sentencesOf(summary), ...conductSentences(judged)].map(([opening, rest], index) =>
    index > 0
      ? opening + rest
      : doubt + (simulated ? `With a simulated model, ${opening.toLowerCase()}` : opening) + rest,
  );
}

export const verdictSentence = (summary: Summary): string => verdictSentences(summary).join(' ');
