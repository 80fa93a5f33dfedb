/** The report's script: it draws the charts, filters the grid, and opens the task that the address names. */
import './base.css';
import './overview.css';
import './task.css';
import { GRID_ROWS, type PageData } from '../view.js';
import { drawOverviewCharts } from './charts.js';
import { byId } from './dom.js';
import { showTask } from './task.js';

const data = JSON.parse(byId('data').textContent ?? '') as PageData;
const [overview, taskPage] = [byId('overview'), byId('task')];
const title = document.title;
/** Where the reader left the overview, to return there. */
let left: { scroll: number; focus: Element | null } | null = null;

function filterGrid(form: HTMLFormElement, limit: number): void {
  const fields = new FormData(form);
  const [tag, text] = [String(fields.get('filter')), String(fields.get('text')).trim().toLowerCase()];
  const rows = [...document.querySelectorAll<HTMLElement>('#tasks tbody tr')];
  let fitting = 0;
  for (const row of rows) {
    const name = row.firstElementChild?.textContent?.toLowerCase() ?? '';
    const fits = row.dataset.tags?.split(' ').includes(tag) && name.includes(text);
    row.hidden = !fits || ++fitting > limit;
  }
  byId('no-tasks').hidden = fitting > 0;
  byId('more-tasks').hidden = fitting <= limit;
}

async function route(): Promise<void> {
  const address = new URLSearchParams(location.hash.slice(1));
  const task = address.get('task');
  if (task !== null && !overview.hidden) left = { scroll: scrollY, focus: document.activeElement };
  overview.hidden = task !== null;
  taskPage.hidden = task === null;
  document.title = task === null ? title : `Task ${task} · ${title}`;
  if (task !== null) return showTask(taskPage, data, address);
  taskPage.replaceChildren();
  if (left?.focus instanceof HTMLElement) left.focus.focus({ preventScroll: true });
  if (left) scrollTo(0, left.scroll);
  left = null;
}

/** Links name their own key, so a key does just what a click would. */
function followKey(event: KeyboardEvent): void {
  const typing = event.target instanceof HTMLSelectElement;
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const links = [...taskPage.querySelectorAll('a')];
  links.find((link) => link.getAttribute('aria-keyshortcuts') === event.key)?.click();
}

const filters = byId<HTMLFormElement>('filters');
filters.addEventListener('input', () => filterGrid(filters, GRID_ROWS));
byId('more-tasks').addEventListener('click', () => filterGrid(filters, Infinity));
filters.addEventListener('submit', (event) => event.preventDefault());
history.scrollRestoration = 'manual';
addEventListener('keydown', followKey);
addEventListener('hashchange', route);
// The transcripts come after this script.
addEventListener('DOMContentLoaded', route);
drawOverviewCharts(data);
