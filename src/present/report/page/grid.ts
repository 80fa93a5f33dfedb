/** Shows the rows of the task grid that fit the address, and points the overview's links at what was found. */
import { counted } from '../../../util/text.js';
import { html, wrappable } from '../../render/markup.js';
import { GRID_ROWS, type PageData, taskLink } from '../view.js';
import { currentAddress, type Query, queryOf, withQuery } from './address.js';
import { byId, fill } from './dom.js';
import { highlight, type Match, matchesOf, termsOf } from './search.js';

const form = byId<HTMLFormElement>('filters');
const field = (name: string): HTMLInputElement => form.elements.namedItem(name) as HTMLInputElement;
const rows = [...document.querySelectorAll<HTMLTableRowElement>('#tasks tbody tr')];
/** Each link to a task, as it was written. */
const links = new Map(
  [...document.querySelectorAll<HTMLAnchorElement>('#overview a[href^="#task="]')].map((link) => [
    link,
    link.getAttribute('href')!,
  ]),
);
/** The query that the grid shows, and whether with all its rows. */
let shown = { link: '#', whole: false };

export const rowLink = (task: number): HTMLElement | null => rows[task]?.querySelector('a') ?? null;
export const focusSearch = (): void => field('text').focus();

function showMatch({ task, target, hits }: Match, query: Query, data: PageData): void {
  const [heading, ...cells] = rows[task]!.cells;
  const { id } = data.tasks[task]!;
  heading!.querySelector('a')!.href = withQuery(taskLink(id, target), query);
  if (hits[0]) {
    const snippet = Object.assign(document.createElement('tr'), { className: 'snippet' });
    fill(
      snippet,
      html`<td colspan="${cells.length + 1}">
        <span><b>${hits[0].source}</b> ${wrappable(hits[0].text)}</span>
      </td>`,
    );
    rows[task]!.after(snippet);
  }
  for (const [cell, column] of cells.entries()) {
    const found = hits.find((hit) => hit.target.cell === cell)?.target;
    const chip = column.querySelector('a');
    column.classList.toggle('unmatched', hits.length > 0 && !found);
    if (chip && found) chip.href = withQuery(taskLink(id, found), query);
  }
}

export async function showGrid(data: PageData, whole: boolean = false): Promise<void> {
  const query = queryOf(currentAddress(), data);
  const link = withQuery('#', query);
  if (link === shown.link && (shown.whole || !whole)) return;
  const asked = (shown = { link, whole });
  field('filter').value = query.filter;
  if (field('text').value !== query.text) field('text').value = query.text;
  byId('found').textContent = 'Searching…';
  const matches = await matchesOf(query, data);
  if (shown !== asked) return;

  for (const snippet of document.querySelectorAll('#tasks .snippet')) snippet.remove();
  for (const [element, written] of links) element.href = withQuery(written, query);
  const visible = new Map(
    matches.slice(0, whole ? undefined : GRID_ROWS).map((match) => [match.task, match]),
  );
  for (const [task, row] of rows.entries()) row.hidden = !visible.has(task);
  const body = document.querySelector('#tasks tbody')!;
  for (const task of link === '#' ? rows.keys() : visible.keys()) body.append(rows[task]!);
  for (const match of visible.values()) showMatch(match, query, data);
  byId('no-tasks').hidden = matches.length > 0;
  byId('more-tasks').hidden = matches.length === visible.size;
  byId('found').textContent = link === '#' ? '' : `${matches.length} of ${counted(rows.length, 'task')}.`;
  highlight(document.querySelectorAll('#tasks .snippet'), termsOf(query.text));
}

export function listenToGrid(data: PageData): void {
  form.addEventListener('input', () => {
    history.replaceState(
      null,
      '',
      withQuery('#', { filter: field('filter').value, text: field('text').value }),
    );
    void showGrid(data);
  });
  form.addEventListener('submit', (event) => event.preventDefault());
  byId('more-tasks').addEventListener('click', async () => {
    await showGrid(data, true);
    // The button has gone, and the focus must not go with it.
    document.querySelectorAll<HTMLElement>('#tasks tbody tr:not([hidden]) th a')[GRID_ROWS]?.focus();
  });
}
