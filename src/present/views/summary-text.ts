import type { Summary } from '../../records/summary.js';
import { type Document, section } from '../document.js';
import { choiceItems, findingItems } from './findings-text.js';
import { gateItem } from './gate-text.js';
import { headingOf, titleOf } from './heading.js';
import { statisticsItems } from './statistics-text.js';
import { cellGrid, familyBlocks, tableNotes } from './tables.js';
import { renderTerminal } from '../render/terminal.js';

export function summaryDocument(summary: Summary): Document {
  const grid = cellGrid(summary);
  const gates = summary.gates.map((gate) => gateItem(gate, summary));
  return {
    title: titleOf(summary),
    blocks: [
      { lines: headingOf(summary) },
      { grid },
      { lines: tableNotes(summary, grid) },
      ...section('Admission checks', gates),
      ...section('Statistics (95% intervals, paired by task)', statisticsItems(summary)),
      ...familyBlocks(summary),
      ...section('Loop or judge', choiceItems(summary)),
      ...section('Findings', findingItems(summary)),
    ],
  };
}

/** The heading, the table and all that stands under it, within 100 columns. */
export function renderSummary(summary: Summary): string {
  return renderTerminal(summaryDocument(summary));
}
