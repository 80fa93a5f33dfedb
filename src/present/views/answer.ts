/** What a run prints by default: the verdict, the table, the findings that matter most, and the next command. */
import { titleOf } from '../../analysis/marks.js';
import { MIN_TASKS } from '../../analysis/stats/paired.js';
import { kindOf } from '../../records/findings.js';
import type { Summary } from '../../records/summary.js';
import { listed } from '../../util/format.js';
import type { Block, Document } from '../document.js';
import { renderTerminal } from '../render/terminal.js';
import { headingOf } from './heading.js';
import { type KeyPoint, keyPoints } from './key-points.js';
import { type Invocation, nextCommand, reportCommand } from './next-command.js';
import { cellGrid, tableNotes } from './tables.js';
import { verdictSentence } from './verdict.js';

const MOST_POINTS = 3;
/** In lines, with the report's path. A run too narrow for a verdict gets the taller screen only for a fault. */
const SHORT_SCREEN = 24;
const TALL_SCREEN = 40;

const screenFor = ({ tasks }: Summary, shown: readonly KeyPoint[]): number =>
  shown.some(({ isFault }) => isFault) || tasks.length >= MIN_TASKS ? TALL_SCREEN : SHORT_SCREEN;

function answerWith(
  summary: Summary,
  points: readonly KeyPoint[],
  shown: readonly KeyPoint[],
  invocation: Invocation,
): string[] {
  const grid = cellGrid(summary);
  const items = shown.map(({ item }) => item);
  const blocks: Block[] = [
    { lines: headingOf(summary) },
    { grid },
    { lines: tableNotes(summary, grid, 'short') },
    ...(items.length > 0 ? [{ title: 'Findings', items }] : []),
  ];
  const document: Document = { title: titleOf(summary), verdict: verdictSentence(summary), blocks };
  const leftOut = [
    ...points.flatMap((point) => (shown.includes(point) ? [] : (point.item.code ?? []))),
    ...summary.findings.flatMap(({ code }) => (kindOf(code) === 'note' ? code : [])),
  ];
  const also = leftOut.length > 0 ? ` (${listed([...new Set(leftOut)], 30)})` : '';
  const next = nextCommand(summary, shown[0], invocation);
  // Commands are never wrapped, so that they can be copied.
  return [
    ...renderTerminal(document).split('\n'),
    '',
    ...(next === null ? [] : [`Next: ${next}`]),
    `More${also}: ${reportCommand(summary, '--verbose')}`,
  ];
}

/**
 * Points are added while the screen has room. The gravest fault, every row and every mark are always shown: where
 * they alone overflow it, the blank lines go, from the last.
 */
export function renderAnswer(summary: Summary, invocation: Invocation = {}): string {
  const shown: KeyPoint[] = [];
  const points = keyPoints(summary, invocation.isAdvised ?? false);
  for (const point of points) {
    const fits =
      answerWith(summary, points, [...shown, point], invocation).length < screenFor(summary, [point]);
    if (fits || (point.isFault && shown.length === 0)) shown.push(point);
    if (shown.length === MOST_POINTS) break;
  }
  const lines = answerWith(summary, points, shown, invocation);
  while (lines.length >= screenFor(summary, shown) && lines.includes(''))
    lines.splice(lines.lastIndexOf(''), 1);
  return lines.join('\n');
}
