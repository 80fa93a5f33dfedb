/** Writes the report: one HTML file that holds its styles, its script and every transcript, and fetches nothing. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { countedPart } from '../../analysis/stopping.js';
import { dateTime } from '../../util/format.js';
import { counted } from '../../util/text.js';
import { packagePath } from '../../util/paths.js';
import { FORMAT_VERSION } from '../../records/format.js';
import { type CellSummary, sameCell, type Summary } from '../../records/summary.js';
import { type HistoryEntry, historyUpTo } from '../../run/history.js';
import { writeAtomic } from '../../store/files.js';
import { type Run, slotsOf } from '../../store/runs.js';
import { entryMarks } from '../views/history-text.js';
import { summaryDocument } from '../views/summary-text.js';
import { mainPair } from '../views/verdict.js';
import { episodeViewer } from './episode-view.js';
import { html } from '../render/markup.js';
import { overview } from './overview.js';
import { type MemoryCurve, type PageData, type PastRun, payloadId } from './view.js';

const PAST_RUNS_SHOWN = 20;

type Viewer = ReturnType<typeof episodeViewer>;

function highestCurve({ episodes, peakRssMiB }: CellSummary, cell: number, view: Viewer): MemoryCurve {
  const measured = episodes.filter((episode) => episode.peakRssMiB !== null);
  const highest = measured.find((episode) => episode.peakRssMiB === peakRssMiB) ?? measured[0];
  return highest ? view({ cell, task: highest.task, trial: highest.trial }).memory : [];
}

function pastRun(entry: HistoryEntry): PastRun {
  const { createdAt, set, tasks, actions, peakRssMiB, dirty } = entry;
  const marks = entryMarks(entry, 'uncommitted code').join(', ');
  return {
    when: dateTime(createdAt),
    tasks: set ?? counted(tasks, 'task'),
    ...actions,
    peakRssMiB,
    dirty,
    marks,
  };
}

function pageData(run: Run, summary: Summary, view: Viewer): PageData {
  const history = historyUpTo(run.dir, summary).filter(({ role }) => role !== 'baseline');
  return {
    cells: summary.cells.map((cell, index) => ({
      label: cell.label,
      trials: cell.trials,
      complete: cell.complete,
      pass1: cell.pass1,
      interval: cell.pass1Interval,
      floor: cell.doNothingFloor ?? summary.doNothingFloor,
      ...cell.actions,
      memory: highestCurve(cell, index, view),
      history: history.filter(sameCell(cell)).slice(-PAST_RUNS_SHOWN).map(pastRun),
    })),
    pair: mainPair(summary),
    tasks: run.manifest.tasks.map(({ id, family, heldout }) => ({ id, family, heldout })),
  };
}

const asset = (name: string): string => readFileSync(packagePath('dist', name), 'utf8');

function writePage(run: Run, summary: Summary, write: (chunk: string) => void): void {
  const [script, style] = [asset('report-page.js'), asset('report-page.css')];
  const document = summaryDocument(summary);
  const view = episodeViewer(run, summary);
  const data = pageData(run, summary, view);
  // Should outside text ever get past the escaping, the browser still runs no script but ours.
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  write(`<!doctype html>
<html lang="en" data-format-version="${FORMAT_VERSION}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
${html`<title>${document.title} · twoloop</title>`.markup}
<style>${style}</style>
</head>
<body>
${overview(summary, document, run.manifest.tasks, data).markup}
<main id="task" hidden></main>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
`);
  // The browser does nothing with a transcript until it is opened.
  const taskIndex = new Map(data.tasks.map(({ id }, index) => [id, index]));
  for (const slot of slotsOf(run.manifest)) {
    const packed = deflateRawSync(JSON.stringify(view(slot)), { level: 3 }).toString('base64');
    const id = payloadId(slot.cell, taskIndex.get(slot.task)!, slot.trial);
    write(`<script type="application/octet-stream" id="${id}">${packed}</script>\n`);
  }
  write('</body>\n</html>\n');
}

/** Writes the run's self-contained HTML report, and returns its path. */
export async function writeReport(run: Run, summary: Summary, given?: string): Promise<string> {
  const path = resolve(given ?? join(run.dir, 'report.html'));
  writeAtomic(path, (write) => writePage(countedPart(run, summary), summary, write));
  return path;
}
