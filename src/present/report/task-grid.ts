/** The grid of tasks by harness, whose cells link to transcripts. */
import { groupBy } from '../../util/group.js';
import { counted } from '../../util/text.js';
import type { CellSummary, EpisodeSummary } from '../../records/summary.js';
import type { Task } from '../../records/task.js';
import { actionsOf, isUngraded } from '../../analysis/tally.js';
import { statusOf } from './episode-view.js';
import { type Filter, isHollow } from './filters.js';
import { type Content, type Html, html } from '../render/markup.js';
import { episodeLink, GRID_ROWS, type PageTask, taskLink } from './view.js';

const SIGNS = { passed: '✓', failed: '✗', lost: '!', ungraded: '?', mixed: '◐' };

const passesOf = (episodes: readonly EpisodeSummary[]): number =>
  episodes.filter(({ passed }) => passed).length;

/** `rowTrial` is the one in which another loop failed. */
function gridCell(episodes: readonly EpisodeSummary[] | undefined, cell: number, rowTrial = 0): Html {
  if (episodes === undefined) return html`<td class="muted">not in its plan</td>`;
  const statuses = [...new Set(episodes.map(statusOf))];
  const passes = passesOf(episodes);
  const ungraded = episodes.filter(isUngraded).length;
  const status = statuses.length === 1 ? statuses[0]! : passes > 0 || ungraded > 0 ? 'mixed' : 'failed';
  const lost = episodes.filter((episode) => episode.lost).length;
  const neverRan = episodes.every(({ ending }) => ending === 'not_run');
  const words = neverRan
    ? 'not run'
    : episodes.length === 1
      ? status
      : `passed${lost > 0 ? `, ${lost} lost` : ''}${ungraded > 0 ? `, ${ungraded} ungraded` : ''}`;
  const share = episodes.length > 1 && !neverRan && `${passes}/${episodes.length}`;
  const actions = neverRan ? null : actionsOf(episodes);
  const { task, trial } =
    episodes.find(({ passed, ending }) => !passed && ending !== 'not_run') ??
    episodes.find(isHollow) ??
    episodes[rowTrial] ??
    episodes[0]!;
  const link = episodeLink({ cell, task, trial });
  const style = `chip ${status}${episodes.some(isHollow) ? ' hollow' : ''}`;
  // prettier-ignore
  return html`<td><a class="${style}" href="${link}" tabindex="-1"><span><span aria-hidden="true">${neverRan ? '–' : SIGNS[status]}</span> ${share}</span> <span class="word">${words}</span> <span class="count">${actions ? `${actions.matched ?? '?'}/${actions.expected}` : ''}</span></a></td>`;
}

/** The grid, and what the page's script must know of its rows. Every task passes the filter with the empty key. */
export function taskGrid(
  cells: readonly Pick<CellSummary, 'label' | 'episodes'>[],
  planned: readonly Task[],
  filters: Record<string, Filter>,
): { grid: Html; tasks: PageTask[] } {
  const byTask = cells.map(({ episodes }) => groupBy(episodes, ({ task }) => task));
  const tasks = planned.map(({ id, family, heldout }): PageTask => {
    const groups = byTask.map((episodes) => episodes.get(id) ?? []);
    const found = Object.entries(filters).map(([key, { find }]) => [key, find(groups)] as const);
    return {
      id,
      family,
      heldout,
      fits: Object.fromEntries(found.flatMap(([key, at]) => (at ? [[key, at]] : []))),
    };
  });
  const choice = (key: string, name: string, count: number): Content => {
    const input = html`<input type="radio" name="filter" value="${key}" ${key === '' && 'checked'} />`;
    return count > 0 && html`<label>${input}${name} <span class="muted">${count}</span></label>`;
  };
  const choices = Object.entries(filters).map(([key, { name }]) =>
    choice(key, name, tasks.filter(({ fits }) => key === '' || key in fits).length),
  );
  const rows = tasks.map(({ id, family, heldout, fits }, index) => {
    const traits = [family, heldout && 'held out'].filter(Boolean).join(', ');
    // prettier-ignore
    return html`<tr ${index >= GRID_ROWS && 'hidden'}><th scope="row"><a href="${taskLink(id, fits[''])}">${id}</a> <span class="muted">${traits}</span></th>${byTask.map((episodes, cell) => gridCell(episodes.get(id), cell, fits['']?.trial))}</tr>`;
  });
  const grid = html`<section id="tasks">
    <h2>Tasks</h2>
    <p class="muted">
      ${cells.some(({ episodes }) => actionsOf(episodes)) && 'Each cell gives the outcome and the expected actions matched; a dashed one passed with some missed.'}
      Open a task for its transcripts.
    </p>
    <form class="controls" id="filters">
      <fieldset class="switch" aria-label="Show tasks">${choices}</fieldset>
      <input
        type="search"
        name="text"
        placeholder="Search tasks and conversations"
        aria-label="Search tasks and conversations"
        aria-keyshortcuts="/"
      />
    </form>
    <p id="found" class="muted small" role="status"></p>
    <div class="card scroll tall">
      <table class="grid" aria-label="${counted(tasks.length, 'task')} by harness">
        <thead>
          <tr>
            ${['task', ...cells.map(({ label }) => label)].map((name) => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows}
        </tbody>
      </table>
      <p id="no-tasks" class="muted" hidden>No task fits.</p>
      <button type="button" id="more-tasks" ${tasks.length <= GRID_ROWS && 'hidden'}>Show the rest</button>
    </div>
  </section>`;
  return { grid, tasks };
}
