import { titleOf } from '../../analysis/marks.js';
import type { Summary } from '../../records/summary.js';
import { type Block, type Document, listBlock } from '../document.js';
import { renderTerminal } from '../render/terminal.js';
import { conductItems } from './conduct-text.js';
import { choiceItems, findingItems } from './findings-text.js';
import { gateItems } from './gate-text.js';
import { headingOf } from './heading.js';
import { promptBlocks } from './prompt-text.js';
import { rankingBlocks } from './ranking-text.js';
import { statisticsItems } from './statistics-text.js';
import { cellGrid, familyBlocks, tableNotes } from './tables.js';
import { verdictSentences } from './verdict.js';

/** A run's document, with its blocks by name too, so that the report can set its charts between them. */
export interface SummaryDocument extends Document {
  verdict: string;
  /** The verdict's, the main one first. */
  sentences: string[];
  parts: Record<'heading' | 'scores' | 'gates' | 'analysis' | 'findings', Block[]>;
}

export function summaryDocument(summary: Summary): SummaryDocument {
  const grid = cellGrid(summary);
  const parts = {
    heading: [{ lines: headingOf(summary) }],
    scores: [{ grid }, { lines: tableNotes(summary, grid) }],
    gates: listBlock('Admission checks', gateItems(summary)),
    analysis: [
      ...rankingBlocks(summary),
      ...listBlock('Statistics (95% intervals, paired by task)', statisticsItems(summary)),
      ...promptBlocks(summary),
      ...familyBlocks(summary),
      ...listBlock('Loop or judge', choiceItems(summary)),
    ],
    findings: [
      ...listBlock('Findings', findingItems(summary)),
      ...listBlock('Conduct', conductItems(summary)),
    ],
  };
  const sentences = verdictSentences(summary);
  return {
    title: titleOf(summary),
    verdict: sentences.join(' '),
    sentences,
    blocks: Object.values(parts).flat(),
    parts,
  };
}

export const renderSummary = (summary: Summary): string => renderTerminal(summaryDocument(summary));
