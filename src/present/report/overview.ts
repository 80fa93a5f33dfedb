/** The report's first page: the run's document, with charts and the task grid set between its parts. */
import type { Summary } from '../../records/summary.js';
import type { Mark } from '../../analysis/marks.js';
import { atLeast } from '../views/score-text.js';
import { dateTime, dollars, fraction, grouped, listed, mebibytes, rate } from '../../util/format.js';
import type { Block } from '../document.js';
import { blockHtml, gridHtml } from '../render/html.js';
import { canvas, type Content, folded, type Html, html, list, muted, section } from '../render/markup.js';
import type { SummaryDocument } from '../views/summary-text.js';
import { episodeLink, type PageCell, type PageData } from './view.js';

function chart(id: string, title: string, caption: string, description: string, height: number): Html {
  return html`<figure>
    <figcaption><strong>${title}</strong> <span class="muted">${caption}</span></figcaption>
    ${canvas(id, description, height)}
  </figure>`;
}

function scoreCharts({ cells }: PageData): Html {
  const passes = cells
    .map((cell) => `${cell.label} ${cell.pass1 === null ? 'unknown' : atLeast(cell, rate(cell.pass1))}`)
    .join(', ');
  const actions = cells.map((cell) => `${cell.label} ${fraction(cell)}`).join(', ');
  const caption = `95% interval${cells.some(({ floor }) => floor !== null) ? '; dashed: doing nothing' : ''}`;
  const height = 34 + 46 * cells.length;
  return html`<div class="columns">
    ${chart('pass-chart', 'pass^1', caption, passes, height)}
    ${cells.some(({ expected }) => expected > 0) && chart('action-chart', 'Expected actions matched', '', actions, height)}
  </div>`;
}

function scoreAgainstCost({ costPlot, cells }: PageData): Content {
  if (!costPlot) return null;
  const { unit, points, leftOut } = costPlot;
  const amount = (cost: number): string =>
    unit === 'dollars' ? dollars(cost) : `${grouped(cost)} characters`;
  const described = points.map(
    ({ cell, label, pass1, cost }) => `${label} ${atLeast(cells[cell]!, rate(pass1))} for ${amount(cost)}`,
  );
  const caption = [
    '95% intervals; up and to the left is better',
    unit === 'characters' && 'no dollars are known, so the prompt stands for them',
    leftOut.length > 0 && `not shown, for lack of a cost or of grades: ${listed(leftOut)}`,
  ]
    .filter(Boolean)
    .join('; ');
  const figure = chart('cost-chart', 'pass^1 against cost', caption, described.join(', '), 300);
  return html`<section class="card" aria-label="Score against cost">${figure}</section>`;
}

function memory({ cells }: Summary, page: PageData): Html {
  const peaks = cells.map(({ label, peakRssMiB }) => `${label} ${mebibytes(peakRssMiB)} MiB`).join(', ');
  const caption =
    "the process tree of each harness's highest episode; a spike between samples counts only in the peak";
  return page.cells.some((cell) => cell.memory.length > 0)
    ? html`<div class="card">${chart('memory-chart', 'RSS', caption, `Peaks: ${peaks}`, 240)}</div>`
    : muted('Not measured in this run.');
}

function historyCard({ label, history }: PageCell, index: number): Content {
  if (history.length < 2) return null;
  const rows = history.map((run) => [
    run.when,
    run.tasks,
    run.marks,
    fraction(run),
    mebibytes(run.peakRssMiB),
  ]);
  const grid = { head: ['run', 'tasks', 'marks', 'actions', 'peak RSS MiB'], rows, textColumns: 3 };
  const described = `${label}'s runs, oldest first; the table below has the figures`;
  return html`<div class="card">
    <div class="columns">
      ${history.some(({ expected }) => expected > 0) && chart(`history-actions-${index}`, label, 'expected actions matched', described, 170)}
      ${chart(`history-memory-${index}`, label, 'peak RSS', described, 170)}
    </div>
    ${folded(`These ${history.length} runs as a table`, gridHtml(grid, `Runs of ${label}`))}
  </div>`;
}

function runsOverTime({ cells }: PageData): Content {
  const cards = cells.map(historyCard).filter(Boolean);
  const key =
    'Runs of the same harness and model on this suite, up to this one. An orange triangle ran on uncommitted code.';
  return cards.length > 0 && section('Runs over time', muted(key), cards);
}

function colophon({ runId, git, twoloopVersion, cells }: Summary): string {
  const files = cells.flatMap(({ file }) => file?.path.split('/').slice(-1) ?? []);
  const commit = git?.commit ? [`commit ${git.commit.slice(0, 10)}`] : [];
  return [`run ${runId}`, ...new Set(files), ...commit, `twoloop ${twoloopVersion}`].join(' · ');
}

/** The marks are in the header, which stays above a task too, so that no figure is ever seen without them. */
export function header(title: string, createdAt: string, marks: readonly Mark[]): Html {
  return html`<header>
    <p class="masthead">
      <a class="brand" href="#">twoloop</a> <span>${title}</span>
      <span class="muted">${dateTime(createdAt)}</span>
    </p>
    ${list(
      marks.map(({ severity, text }) => html`<span class="${severity}">${text}</span>`),
      'marks',
    )}
  </header>`;
}

export const blocksHtml = (blocks: readonly Block[]): Content =>
  blocks.map((block) => blockHtml(block, episodeLink));

export function overview(summary: Summary, document: SummaryDocument, grid: Html, page: PageData): Html {
  const { heading, scores, gates, findings, analysis } = document.parts;
  const [lead, ...rest] = document.sentences;
  const lines = heading.flatMap((block) => ('lines' in block ? block.lines : []));
  return html`${header(
      document.title,
      summary.createdAt,
      lines.filter((line) => typeof line !== 'string'),
    )}
    <main id="overview">
      <h1 tabindex="-1">${lead}${rest.length > 0 && html` <span class="rest">${rest.join(' ')}</span>`}</h1>
      ${blocksHtml([{ lines: lines.filter((line) => typeof line === 'string') }])}
      <section class="card scores" aria-label="Scores">${scoreCharts(page)} ${blocksHtml(scores)}</section>
      ${scoreAgainstCost(page)} ${blocksHtml(gates)}
      ${findings.length > 0 ? blocksHtml(findings) : section('Findings', muted('None.'))} ${grid}
      ${blocksHtml(analysis)} ${section('Memory over time', memory(summary, page))} ${runsOverTime(page)}
      <footer class="muted small">${colophon(summary)}</footer>
    </main>`;
}
