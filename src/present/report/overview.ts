/** The report's first page. It is plain markup in the terminal's own words; only its charts need the script. */
import { groupBy } from '../../util/group.js';
import { counted } from '../../util/text.js';
import type { Finding } from '../../records/manifest.js';
import type { CellSummary, GateResult, Summary } from '../../records/summary.js';
import type { Task } from '../../records/task.js';
import type { Grid } from '../document.js';
import { choiceItems } from '../views/findings-text.js';
import { dateTime, fraction, mebibytes, rate } from '../../util/format.js';
import { cellOf, checkText, gateItem } from '../views/gate-text.js';
import { headingOf, marksOf, titleOf } from '../views/heading.js';
import { missText } from '../views/misses.js';
import { statisticsItems } from '../views/statistics-text.js';
import { cellGrid, tableNotes } from '../views/tables.js';
import { type Content, type Html, html, when } from './html.js';
import { familyGrid, taskGrid } from './task-grid.js';
import { verdictOf } from './verdict.js';
import { episodeLink, type PageCell, type PageData } from './view.js';

/** A longer list of task ids is folded away. */
const LINK_CHARACTERS = 80;
const MISSES_SHOWN = 10;

const section = (title: string, ...content: Content[]): Html =>
  html`<section>
    <h2>${title}</h2>
    ${content}
  </section>`;
const list = (items: readonly Content[], style: string = ''): Content =>
  when(
    items.length,
    () =>
      html`<ul class="${style}">
        ${items.map((item) => html`<li>${item}</li>`)}
      </ul>`,
  );

function table({ head, rows, textColumns }: Grid, name: string): Html {
  const side = (column: number): string => (column < textColumns ? 'words' : '');
  const row = ([first, ...rest]: string[]): Html =>
    html`<tr>
      <th scope="row" colspan="${rest.length > 0 ? 1 : head.length}">${first}</th>
      ${rest.map((text, i) => html`<td class="${side(i + 1)}">${text}</td>`)}
    </tr>`;
  return html`<div class="scroll" tabindex="0" role="region" aria-label="${name}">
    <table class="figures">
      <thead>
        <tr>
          ${head.map((text, i) => html`<th scope="col" class="${side(i)}">${text}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(row)}
      </tbody>
    </table>
  </div>`;
}

function chart(id: string, title: string, caption: string, description: string, height: number): Html {
  return html`<figure>
    <figcaption><strong>${title}</strong> <span class="muted">${caption}</span></figcaption>
    <div class="chart" style="height: ${height}px">
      <canvas id="${id}" role="img" aria-label="${description}"></canvas>
    </div>
  </figure>`;
}

function scores(summary: Summary): Html {
  const { cells } = summary;
  const grid = cellGrid(summary);
  const each = (value: (cell: CellSummary) => string): string =>
    cells.map((cell) => `${cell.label} ${value(cell)}`).join(', ');
  const floor = cells.some(({ doNothingFloor }) => doNothingFloor !== null) ? '; dashed: doing nothing' : '';
  const height = 34 + 46 * cells.length;
  return html`<section class="card" aria-label="Scores">
    <div class="columns">
      ${chart(
        'pass-chart',
        'pass^1',
        `95% interval${floor}`,
        each(({ pass1 }) => rate(pass1)),
        height,
      )}
      ${chart(
        'action-chart',
        'Expected actions matched',
        '',
        each(({ actions }) => fraction(actions)),
        height,
      )}
    </div>
    ${table(grid, 'Figures by harness')}
    <p class="muted small">${tableNotes(summary, grid).join(' ')}</p>
  </section>`;
}

function gateCard(gate: GateResult, summary: Summary): Html {
  const { text, details = [] } = gateItem(gate, summary);
  const checks = (gate.complete ? gate.checks : []).map(
    (check) =>
      html`<span class="badge ${check.ok ? 'passed' : 'failed'}">${check.ok ? 'ok' : 'failed'}</span>
        ${checkText(check, cellOf(summary, gate))}`,
  );
  return html`<div class="card">
    <h3>${text}</h3>
    ${list(checks, 'checks')}${list(details.slice(checks.length), 'details')}
  </div>`;
}

function findingEntry(group: readonly Finding[], { cells }: Summary, pair: number[]): Html {
  const { code, harness, model } = group[0]!;
  const cell = cells.findIndex((other) => other.harness === harness && other.model === model);
  const totals = group.filter(({ task }) => task === null);
  const perTask = group.filter(({ task }) => task !== null);
  const links = perTask.map(
    ({ task, message }) =>
      html`<a href="${episodeLink(task!, 0, cell, pair)}" title="${message}">${task}</a> `,
  );
  const tasks =
    perTask.map(({ task }) => task).join(' ').length > LINK_CHARACTERS
      ? html`<details class="links">
          <summary>${counted(links.length, 'task')}</summary>
          ${links}
        </details>`
      : html`<p class="links muted">Tasks: ${links}</p>`;
  const messages = (totals.length > 0 ? totals : group.slice(0, 1)).map(({ message }) => message);
  return html`<div class="finding">
    <div>
      <strong>${cells[cell]?.label ?? harness ?? 'this run'}</strong> <code class="muted">${code}</code>
    </div>
    <div>${messages.join(' ')} ${links.length > 0 && tasks}</div>
  </div>`;
}

function findings(summary: Summary, pair: number[]): Html {
  const groups = groupBy(summary.findings, ({ code, harness, model }) =>
    JSON.stringify([code, harness, model]),
  );
  const entries = [...groups.values()].map((group) => findingEntry(group, summary, pair));
  return section('Findings', list(entries, 'card rows') ?? html`<p class="muted">None.</p>`);
}

/** The totals in the terminal's words, over the misses themselves with a link to each. */
function loopOrJudge(summary: Summary, pair: number[]): Content {
  const totals = choiceItems(summary);
  const judged = [...summary.cells.entries()].filter(([, { choices }]) => choices !== null);
  const entries = judged.map(([cell, { episodes }], index) => {
    const all = episodes.flatMap(({ task, trial, missed = [] }) =>
      missed.map((miss) => ({ task, trial, miss })),
    );
    const lines = all
      .slice(0, MISSES_SHOWN)
      .map(
        ({ task, trial, miss }) =>
          html`<a href="${episodeLink(task, trial, cell, pair)}">Task ${task}</a>: ${missText(miss)}`,
      );
    const more =
      all.length > lines.length ? [`And ${all.length - lines.length} more, under their tasks.`] : [];
    return [totals[index]?.text, list([...lines, ...more], 'details')];
  });
  return when(entries.length, () => section('Loop or judge', list(entries, 'card rows')));
}

function memory({ cells }: Summary, page: PageData): Html {
  const peaks = cells.map(({ label, peakRssMiB }) => `${label} ${mebibytes(peakRssMiB)} MiB`).join(', ');
  const caption =
    "the process tree of each harness's highest episode; a spike between samples counts only in the peak";
  return section(
    'Memory over time',
    page.cells.some((cell) => cell.memory.length > 0)
      ? html`<div class="card">${chart('memory-chart', 'RSS', caption, `Peaks: ${peaks}`, 240)}</div>`
      : html`<p class="muted">Not measured in this run.</p>`,
  );
}

function probeCard({ label, probes }: PageCell, index: number): Content {
  if (probes.length < 2) return null;
  const rows = probes.map((probe) => [
    probe.when,
    probe.tasks,
    probe.marks.join(', '),
    fraction(probe),
    mebibytes(probe.peakRssMiB),
  ]);
  const grid = { head: ['run', 'tasks', 'marks', 'actions', 'peak RSS MiB'], rows, textColumns: 3 };
  const described = `${label}'s runs, oldest first; the table below has the figures`;
  return html`<div class="card">
    <div class="columns">
      ${chart(`probe-actions-${index}`, label, 'expected actions matched', described, 170)}
      ${chart(`probe-memory-${index}`, label, 'peak RSS', described, 170)}
    </div>
    <details>
      <summary>These ${probes.length} runs as a table</summary>
      ${table(grid, `Runs of ${label}`)}
    </details>
  </div>`;
}

function probes({ cells }: PageData): Content {
  const cards = cells.map(probeCard).filter(Boolean);
  const key = html`<p class="muted">
    Runs of the same harness and model on this suite, up to this one. An orange triangle ran on uncommitted
    code.
  </p>`;
  return when(cards.length, () => section('Probes over time', key, cards));
}

/** Stays above both the overview and a task, so that no figure is ever seen without its marks. */
export function masthead(summary: Summary): Html {
  const marks = marksOf(summary).map(
    (mark) => html`<li class="${/^(FORCED|INCOMPLETE)/.test(mark) ? 'grave' : ''}">${mark}</li>`,
  );
  return html`<header>
    <p class="masthead">
      <a class="brand" href="#">twoloop</a> <span>${titleOf(summary)}</span>
      <span class="muted">${dateTime(summary.createdAt)}</span>
    </p>
    ${when(
      marks.length,
      () =>
        html`<ul class="marks">
          ${marks}
        </ul>`,
    )}
  </header>`;
}

export function overview(summary: Summary, tasks: readonly Task[], page: PageData): Html {
  const { gates, runId, git, twoloopVersion, cells } = summary;
  const marks = marksOf(summary);
  const files = cells.flatMap(({ file }) => file?.path.split('/').slice(-1) ?? []);
  const colophon = [
    `run ${runId}`,
    ...files,
    git?.commit && `commit ${git.commit.slice(0, 10)}`,
    `twoloop ${twoloopVersion}`,
  ];
  return html`<main id="overview">
    <h1>${verdictOf(summary)}</h1>
    ${list(
      headingOf(summary).filter((line) => !marks.includes(line)),
      'plain muted',
    )}
    ${scores(summary)}
    ${when(gates.length, () => section('Admission checks', html`<div class="cards">${gates.map((gate) => gateCard(gate, summary))}</div>`))}
    ${findings(summary, page.pair)} ${taskGrid(summary, tasks, page.pair)}
    ${section(
      'Statistics',
      html`<p class="muted">95% intervals, paired by task.</p>`,
      list(
        statisticsItems(summary).map(({ text }) => text),
        'card rows',
      ),
    )}
    ${loopOrJudge(summary, page.pair)} ${familyGrid(summary)} ${memory(summary, page)} ${probes(page)}
    <footer class="muted small">${colophon.filter(Boolean).join(' · ')}</footer>
  </main>`;
}
