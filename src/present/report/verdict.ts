/** The run in one sentence. It claims no more than the statistics do. */
import { counted } from '../../util/text.js';
import type { CellSummary, Comparison, Summary } from '../../records/summary.js';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import { percent } from '../../util/format.js';
import { cellOf, gateVerdict } from '../views/gate-text.js';

/** The comparison that the run was made for: between real loops if there is one, and a decided one first. */
function mainComparison({ comparisons, cells }: Summary): Comparison | undefined {
  const betweenLoops = comparisons.filter(({ aCell, bCell }) =>
    [aCell, bCell].every((i) => cells[i]!.role !== 'baseline'),
  );
  const among = betweenLoops.length > 0 ? betweenLoops : comparisons;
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

const actionsOf = ({ actions }: CellSummary): string =>
  `${actions.matched} of ${counted(actions.expected, 'expected action')}`;

function finishedText({ label, episodes, planned }: CellSummary): string {
  return `${label} is incomplete, with ${episodes.filter(({ lost }) => !lost).length} of ${counted(planned, 'episode')} graded`;
}

function aboutOne(cell: CellSummary): string {
  const { label, passed, planned, complete, doNothingFloor: floor } = cell;
  const figures = `passes ${passed} of ${counted(planned, 'episode')} and makes ${actionsOf(cell)}`;
  const idle = floor === null ? '' : `; doing nothing passes ${percent(floor)}`;
  return complete ? `${label} ${figures}${idle}.` : `No verdict: ${finishedText(cell)}; it ${figures}.`;
}

function aboutTwo({ aCell, bCell, verdict, withheld, tasks }: Comparison, { cells }: Summary): string {
  const [a, b] = [cells[aCell]!, cells[bCell]!];
  if (withheld === 'different_tasks') return `No verdict: ${a.label} and ${b.label} ran different tasks.`;
  if (verdict === null) {
    const incomplete = [a, b].filter(({ complete }) => !complete).map(finishedText);
    return `No verdict between ${a.label} and ${b.label}: ${incomplete.join(', and ')}.`;
  }
  const figures =
    `passes ${percent(a.pass1)} against ${percent(b.pass1)}, and makes ${actionsOf(a)} against ` +
    (a.actions.expected === b.actions.expected
      ? b.actions.matched
      : `${b.actions.matched} of ${b.actions.expected}`);
  if (verdict !== 'undecided') return `${a.label} is ${verdict} than ${b.label}: it ${figures}.`;
  return tasks < MIN_TASKS
    ? `${counted(tasks, 'task')} cannot tell ${a.label} from ${b.label}: ${a.label} ${figures}.`
    : `This run cannot tell ${a.label} from ${b.label}: ${a.label} ${figures}.`;
}

function aboutGates(summary: Summary): string {
  const parts = summary.gates.map((gate) => {
    const cell = cellOf(summary, gate)!;
    return `${cell.label} ${gateVerdict(gate, summary.kind)}, with ${actionsOf(cell)}`;
  });
  return `${parts.join('; ')}.`;
}

function sentenceOf(summary: Summary): string {
  if (summary.kind === 'gate' && summary.gates.length > 0) return aboutGates(summary);
  const main = mainComparison(summary);
  return main ? aboutTwo(main, summary) : summary.cells.map(aboutOne).join(' ');
}

/** The sentence may be quoted alone, so it says itself when the model is not a real one. */
export function verdictOf(summary: Summary): string {
  const sentence = sentenceOf(summary);
  const judged =
    summary.kind === 'gate' || summary.comparisons.length === 0
      ? [...summary.cells.keys()]
      : mainPair(summary);
  if (!judged.some((cell) => summary.cells[cell]!.builtInModel)) return sentence;
  return `With a simulated model, ${sentence.replace(/^(No verdict|This run)/, (start) => start.toLowerCase())}`;
}
