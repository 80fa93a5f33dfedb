/** The grid of tasks by harness, whose cells link to transcripts. */
import { groupBy } from '../../util/group.js';
import { counted } from '../../util/text.js';
import type { EpisodeSummary, Summary } from '../../records/summary.js';
import type { Task } from '../../records/task.js';
import { actionsOf } from '../../analysis/tally.js';
import { statusOf } from './episode-view.js';
import { type Html, html } from '../render/markup.js';
import { episodeLink, GRID_ROWS, taskLink } from './view.js';

const FILTERS = {
  all: 'All',
  differ: 'Loops differ',
  failed: 'Not all passed',
  hollow: 'Passed, actions missed',
};
const SIGNS = { passed: '✓', failed: '✗', lost: '!', ungraded: '?', mixed: '◐' };

const isHollow = ({ passed, matched, expected }: EpisodeSummary): boolean =>
  passed && matched !== null && matched < expected;
const passesOf = (episodes: readonly EpisodeSummary[]): number =>
  episodes.filter(({ passed }) => passed).length;

function gridCell(episodes: readonly EpisodeSummary[] | undefined, cell: number, pair: number[]): Html {
  if (episodes === undefined) return html`<td class="muted">not in its plan</td>`;
  const statuses = [...new Set(episodes.map(statusOf))];
  const passes = passesOf(episodes);
  const status = statuses.length === 1 ? statuses[0]! : passes > 0 ? 'mixed' : 'failed';
  const lost = episodes.filter((episode) => episode.lost).length;
  const words =
    episodes.length === 1 ? status : `${passes}/${episodes.length} passed${lost > 0 ? `, ${lost} lost` : ''}`;
  const { matched, expected } = actionsOf(episodes);
  const { task, trial } = episodes.find(({ passed }) => !passed) ?? episodes[0]!;
  const link = episodeLink({ cell, task, trial }, pair);
  const style = `chip ${status}${episodes.some(isHollow) ? ' hollow' : ''}`;
  // prettier-ignore
  return html`<td><a class="${style}" href="${link}" tabindex="-1"><span aria-hidden="true">${SIGNS[status]}</span> <span class="${episodes.length === 1 ? 'word' : ''}">${words}</span> <span class="count">${matched ?? '?'}/${expected}</span></a></td>`;
}

export function taskGrid({ cells }: Summary, tasks: readonly Task[], pair: number[]): Html {
  const byTask = cells.map(({ episodes }) => groupBy(episodes, ({ task }) => task));
  const loops = cells.some(({ role }) => role !== 'baseline')
    ? byTask.filter((_, i) => cells[i]!.role !== 'baseline')
    : byTask;
  const tagged = tasks.map((task) => {
    const groups = loops.map((episodes) => episodes.get(task.id)).filter((group) => group !== undefined);
    const tags = [
      'all',
      new Set(groups.map((group) => passesOf(group) / group.length)).size > 1 && 'differ',
      groups.flat().some(({ passed }) => !passed) && 'failed',
      groups.flat().some(isHollow) && 'hollow',
    ];
    return { task, tags: tags.filter((tag) => tag !== false) };
  });
  const filters = Object.entries(FILTERS).map(([tag, name]) => {
    const count = tagged.filter(({ tags }) => tags.includes(tag)).length;
    const input = html`<input type="radio" name="filter" value="${tag}" ${tag === 'all' && 'checked'} />`;
    return count > 0 && html`<label>${input}${name} <span class="muted">${count}</span></label>`;
  });
  const rows = tagged.map(({ task: { id, family, heldout }, tags }, index) => {
    const traits = [family, heldout && 'held out'].filter(Boolean).join(', ');
    // prettier-ignore
    return html`<tr data-tags="${tags.join(' ')}" ${index >= GRID_ROWS && 'hidden'}><th scope="row"><a href="${taskLink(id)}">${id}</a> <span class="muted">${traits}</span></th>${byTask.map((episodes, cell) => gridCell(episodes.get(id), cell, pair))}</tr>`;
  });
  return html`<section id="tasks">
    <h2>Tasks</h2>
    <p class="muted">
      Each cell gives the outcome and the expected actions matched; a dashed one passed with some missed. Open
      a task for its transcripts.
    </p>
    <form class="controls" id="filters">
      <fieldset class="switch" aria-label="Show tasks">${filters}</fieldset>
      <input type="search" name="text" placeholder="Task id or family" aria-label="Find a task" />
    </form>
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
}
