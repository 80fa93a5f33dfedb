/** The page's script: it draws the charts, and shows the overview or the task that the address names. */
import './base.css';
import './overview.css';
import './task.css';
import './transcript.css';
import type { PageData } from '../view.js';
import { currentAddress } from './address.js';
import { drawOverviewCharts } from './charts.js';
import { byId } from './dom.js';
import { focusSearch, listenToGrid, rowLink, showGrid } from './grid.js';
import { keepSpots, returnTo, savedSpot } from './history.js';
import { showTask } from './task.js';

const data = JSON.parse(byId('data').textContent ?? '') as PageData;
const [overview, taskPage] = [byId('overview'), byId('task')];
const title = document.title;
/** Where the reader left the overview, to return there. */
let left: { scroll: number; focus: Element | null } | null = null;
let lastTask: string | null = null;

/** To where the reader was, or else to the row of the task that they come from. */
function comeBack(task: string): void {
  const row = rowLink(data.tasks.findIndex(({ id }) => id === task));
  const isShown = (element: unknown): element is HTMLElement =>
    element instanceof HTMLElement && overview.contains(element) && element.offsetParent !== null;
  scrollTo(0, left?.scroll ?? 0);
  const target = [left?.focus, row, overview.querySelector('h1')].find(isShown);
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: 'nearest' });
  left = null;
}

async function route(): Promise<void> {
  const [address, asked, spot] = [currentAddress(), location.hash, savedSpot()];
  const [from, task] = [lastTask, address.get('task')];
  lastTask = task;
  if (task !== null && from === null) left = { scroll: scrollY, focus: document.activeElement };
  overview.hidden = task !== null;
  taskPage.hidden = task === null;
  document.title = task === null ? title : `Task ${task} · ${title}`;
  if (task === null) taskPage.replaceChildren();
  await (task === null ? showGrid(data, spot?.grid.isWhole) : showTask(taskPage, data, address));
  if (location.hash !== asked) return;
  if (from !== null && task === null) comeBack(from);
  if (spot) returnTo(spot);
}

/** Links name their own key, so a key does just what a click would. */
function followKey(event: KeyboardEvent): void {
  const { target, key } = event;
  const typing = target instanceof HTMLInputElement && target.type === 'search';
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const link = [...taskPage.querySelectorAll('a')].find(
    (one) => one.getAttribute('aria-keyshortcuts') === key,
  );
  if (!link && (key !== '/' || overview.hidden)) return;
  // In a menu the letter would also pick an option.
  event.preventDefault();
  if (link) link.click();
  else focusSearch();
}

keepSpots();
listenToGrid(data);
addEventListener('keydown', followKey);
addEventListener('hashchange', route);
// The transcripts come after this script.
addEventListener('DOMContentLoaded', route);
drawOverviewCharts(data);
