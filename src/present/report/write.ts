/** Writes a run's report. */
import { join, resolve } from 'node:path';
import { countedPart } from '../../analysis/stopping.js';
import { dateTime } from '../../util/format.js';
import { counted } from '../../util/text.js';
import { type CellSummary, sameCell, type Summary } from '../../records/summary.js';
import { type HistoryEntry, historyUpTo } from '../../run/history.js';
import { episodeOf, type Run, slotsOf } from '../../store/runs.js';
import { entryMarks } from '../views/history-text.js';
import { summaryDocument } from '../views/summary-text.js';
import { mainPair } from '../views/verdict.js';
import { costPlot } from './cost-plot.js';
import { curveOf, episodeViewer } from './episode-view.js';
import { overview } from './overview.js';
import { runFilters } from './filters.js';
import { pageCell, writePage } from './page-file.js';
import { taskGrid } from './task-grid.js';
import type { MemoryCurve, PageCell, PastRun } from './view.js';

const PAST_RUNS_SHOWN = 20;

function highestCurve({ episodes, peakRssMiB }: CellSummary, cell: number, run: Run): MemoryCurve {
  const measured = episodes.filter((episode) => episode.peakRssMiB !== null);
  const highest = measured.find((episode) => episode.peakRssMiB === peakRssMiB) ?? measured[0];
  return highest ? curveOf(episodeOf(run, { cell, task: highest.task, trial: highest.trial })) : [];
}

function pastRun(entry: HistoryEntry): PastRun {
  const { createdAt, set, tasks, actions, peakRssMiB, dirty } = entry;
  const marks = entryMarks(entry, 'uncommitted code').join(', ');
  return {
    when: dateTime(createdAt),
    tasks: set ?? counted(tasks, 'task'),
    matched: null,
    expected: 0,
    ...actions,
    peakRssMiB,
    dirty,
    marks,
  };
}

function pageCells(run: Run, summary: Summary): PageCell[] {
  const history = historyUpTo(run.dir, summary).filter(({ role }) => role !== 'baseline');
  return summary.cells.map((cell, index) => ({
    ...pageCell(cell),
    floor: cell.doNothingFloor ?? summary.doNothingFloor,
    memory: highestCurve(cell, index, run),
    history: history.filter(sameCell(cell)).slice(-PAST_RUNS_SHOWN).map(pastRun),
  }));
}

/** A cell outside the main pair is shown beside a loop that had the same model, if there is one. */
function pairOf(index: number, { cells }: Summary, main: number[]): number[] {
  if (main.includes(index)) return main;
  const { model, role } = cells[index]!;
  const other = [...main, ...cells.keys()].find(
    (at) => at !== index && cells[at]!.model === model && cells[at]!.role !== 'baseline',
  );
  return role === 'reference' ? [index, other ?? main[0]!] : [other ?? main[0]!, index];
}

/** Writes the run's self-contained HTML report, and returns its path. */
export async function writeReport(whole: Run, summary: Summary, given?: string): Promise<string> {
  const run = countedPart(whole, summary);
  const document = summaryDocument(summary);
  const view = episodeViewer(run, summary);
  const { grid, tasks } = taskGrid(summary.cells, run.manifest.tasks, runFilters(summary.cells));
  const pair = mainPair(summary);
  const pairs = summary.cells.map((_, index) => pairOf(index, summary, pair));
  const data = { cells: pageCells(run, summary), costPlot: costPlot(summary), pair, pairs, tasks };
  const path = resolve(given ?? join(run.dir, 'report.html'));
  writePage(path, {
    title: document.title,
    overview: overview(summary, document, grid, data),
    data,
    slots: slotsOf(run.manifest),
    episodeAt: (slot) => ({ view: view(slot) }),
  });
  return path;
}
