/** Writes the report: one HTML file that holds its styles, its script and every transcript, and fetches nothing. */
import { createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { codeOf } from '../../util/errors.js';
import { packagePath } from '../../util/paths.js';
import { FORMAT_VERSION } from '../../records/format.js';
import type { CellSummary, Summary } from '../../records/summary.js';
import { writeFailure } from '../../store/files.js';
import { type Run, slotsOf } from '../../store/runs.js';
import { titleOf } from '../views/heading.js';
import { episodeViewer } from './episode-view.js';
import { html } from './html.js';
import { masthead, overview } from './overview.js';
import { probesUpTo } from './probes.js';
import { mainPair } from './verdict.js';
import { type MemoryCurve, type PageData, payloadId } from './view.js';

type Viewer = ReturnType<typeof episodeViewer>;

function highestCurve({ episodes, peakRssMiB }: CellSummary, cell: number, view: Viewer): MemoryCurve {
  const measured = episodes.filter((episode) => episode.peakRssMiB !== null);
  const highest = measured.find((episode) => episode.peakRssMiB === peakRssMiB) ?? measured[0];
  return highest ? view({ cell, task: highest.task, trial: highest.trial }).memory : [];
}

function pageData(run: Run, summary: Summary, view: Viewer): PageData {
  const probes = probesUpTo(run, summary);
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
      probes: probes[index]!,
    })),
    pair: mainPair(summary),
    tasks: run.manifest.tasks.map(({ id, family, heldout }) => ({ id, family, heldout })),
  };
}

function* pageParts(run: Run, summary: Summary, script: string, style: string): Generator<string> {
  const view = episodeViewer(run, summary);
  const data = pageData(run, summary, view);
  // Should outside text ever get past the escaping, the browser still runs no script but ours.
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  yield `<!doctype html>
<html lang="en" data-format-version="${FORMAT_VERSION}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
${html`<title>${titleOf(summary)} · twoloop</title>`.markup}
<style>${style}</style>
</head>
<body>
${masthead(summary).markup}
<noscript><p>The charts and transcripts need JavaScript.</p></noscript>
${overview(summary, run.manifest.tasks, data).markup}
<main id="task" hidden></main>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
`;
  // The browser does nothing with a transcript until it is opened.
  const taskIndex = new Map(data.tasks.map(({ id }, index) => [id, index]));
  for (const slot of slotsOf(run.manifest)) {
    const packed = deflateRawSync(JSON.stringify(view(slot)), { level: 3 }).toString('base64');
    const id = payloadId(slot.cell, taskIndex.get(slot.task)!, slot.trial);
    yield `<script type="application/octet-stream" id="${id}">${packed}</script>\n`;
  }
  yield '</body>\n</html>\n';
}

/** Writes the run's self-contained HTML report, and returns its path. A reader never sees half of one. */
export async function writeReport(run: Run, summary: Summary, given?: string): Promise<string> {
  const path = resolve(given ?? join(run.dir, 'report.html'));
  const temporary = `${path}.${process.pid}.tmp`;
  const asset = (name: string): string => readFileSync(packagePath('dist', name), 'utf8');
  const parts = pageParts(run, summary, asset('report-page.js'), asset('report-page.css'));
  let file: number | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    file = openSync(temporary, 'w');
    for (const part of parts) writeFileSync(file, part);
    renameSync(temporary, path);
    return path;
  } catch (error) {
    if (file !== undefined) rmSync(temporary, { force: true });
    throw codeOf(error) === undefined ? error : writeFailure(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
