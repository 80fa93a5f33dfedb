/** One task: two episodes side by side, as the address asks. */
import type { Parting } from '../../diff/parting.js';
import { badge, canvas, type Content, type Html, html, muted, section } from '../../render/markup.js';
import { type PageData, type PageEpisode, payloadId, type Target, taskLink } from '../view.js';
import { currentAddress, type Query, queryOf, sidesOf, withQuery } from './address.js';
import { draw, seriesStyle } from './canvas.js';
import { card, scenarios } from './cards.js';
import { memoryChart } from './charts.js';
import { byId, fill, unpack } from './dom.js';
import { goTo, keepPlaceOnSwitch, showFound } from './place.js';
import { partingHtml, showWhole, unpackRequests } from './requests.js';
import { highlight, type Match, matchesOf, termsOf } from './search.js';
import { type Shown, transcripts } from './transcript.js';

interface Selection {
  task: number;
  trial: number;
  cells: number[];
  query: Query;
}

const SIDES = ['left', 'right'] as const;

const back = (query: Query): Html =>
  html`<a href="${withQuery('#', query)}" aria-keyshortcuts="Escape">← Overview <kbd>Esc</kbd></a>`;

function numberIn(address: URLSearchParams, name: string, limit: number = Infinity): number | undefined {
  const given = address.get(name) ?? '';
  return /^\d+$/.test(given) && Number(given) < limit ? Number(given) : undefined;
}

function selectionOf(address: URLSearchParams, data: PageData): Selection {
  const cellIn = (name: string): number | undefined => numberIn(address, name, data.cells.length);
  const usual = data.pairs[cellIn('cell') ?? -1] ?? data.pair;
  return {
    task: data.tasks.findIndex(({ id }) => id === address.get('task')),
    trial: numberIn(address, 'trial') ?? 0,
    cells: usual.map((cell, side) => cellIn(SIDES[side]!) ?? cell),
    query: queryOf(address, data),
  };
}

/** A link to what is selected, or to `target` in the same cells if it is one of theirs. */
function linkTo({ task, trial, cells, query }: Selection, data: PageData, target: Target = {}): string {
  const sides = target.cell === undefined || cells.includes(target.cell) ? sidesOf(cells, data) : {};
  return withQuery(taskLink(data.tasks[task]!.id, { trial, ...sides, ...target }), query);
}

function menu(name: string, options: string[], chosen: number): Html {
  const items = options.map(
    (text, index) => html`<option value="${index}" ${index === chosen && 'selected'}>${text}</option>`,
  );
  // prettier-ignore
  return html`<label>${name} <select id="pick-${name}" name="${name}">${items}</select></label>`;
}

/** Previous and Next go through the tasks that the filter and the search left. */
function navigation(selection: Selection, matches: readonly Match[], data: PageData): Html {
  const { task, cells, query } = selection;
  const isBrowsing = query.filter === '' && query.text === '';
  const neighbour = (match: Match | undefined, text: string, key: string): Content => {
    if (!match) return null;
    // With nothing asked for, the reader stays with the loops that they chose.
    const { cell = -1, trial } = match.target;
    const target = !isBrowsing ? match.target : cells.includes(cell) ? { cell, trial } : {};
    const link = linkTo({ ...selection, task: match.task }, data, target);
    return html`<a href="${link}" aria-keyshortcuts="${key}">${text} <kbd>${key}</kbd></a>`;
  };
  const at = matches.findIndex((match) => match.task === task);
  const [previous, next] =
    at < 0
      ? [matches.findLast((match) => match.task < task), matches.find((match) => match.task > task)]
      : [matches[at - 1], matches[at + 1]];
  const among = matches.length < data.tasks.length && `${at + 1 || 'not one'} of ${matches.length} found`;
  return html`<nav aria-label="Tasks">
    ${back(query)} ${among && html`<span class="muted">${among}</span>`}
    ${neighbour(previous, 'Previous', 'p')} ${neighbour(next, 'Next', 'n')}
  </nav>`;
}

function heading(selection: Selection, data: PageData): Html {
  const { id, family, heldout } = data.tasks[selection.task]!;
  const labels = data.cells.map(({ label }) => label);
  const trials = Array.from({ length: Math.max(...data.cells.map((cell) => cell.trials)) }, (_, trial) =>
    String(trial),
  );
  return html`<div class="controls">
    <h1 id="task-title" tabindex="-1">
      Task ${id} ${family && badge('', family)} ${heldout && badge('lost', 'held out')}
    </h1>
    <form id="pickers" class="controls">
      ${labels.length > 2 && selection.cells.map((cell, side) => menu(SIDES[side]!, labels, cell))}
      ${trials.length > 1 && menu('trial', trials, selection.trial)}
    </form>
  </div>`;
}

function body(shown: Shown[], parting: Parting | null): Html {
  const views = shown.map(({ view }) => view);
  const tabs = shown.map(({ view, cell }, side) => {
    const input = html`<input type="radio" name="side" value="${side}" ${side === 0 && 'checked'} />`;
    return html`<label style="${seriesStyle(cell)}">${input}${view.label}</label>`;
  });
  const chart = canvas('episode-memory', 'RSS over these episodes; the peaks are given above', 200);
  const toggle = html`<label class="muted small"
    ><input type="checkbox" id="show-requests" ${!document.body.matches('.no-requests') && 'checked'} /> Model
    requests</label
  >`;
  return html`${scenarios(views)}
    ${parting && partingHtml(parting, (run, request) => shown[run === 'a' ? 0 : 1]!.link({ request }))}
    <div class="columns">${shown.map(card)}</div>
    <section class="transcripts">
      <div class="controls">
        <h2>Transcript${views.length > 1 && 's'}</h2>
        ${views.some(({ requests }) => requests.length > 0) && toggle}
      </div>
      <fieldset class="tabs" id="tabs" aria-label="The transcript to show">${tabs}</fieldset>
      ${transcripts(shown)}
    </section>
    ${views.some(({ memory }) => memory.length > 0) && section('Memory over time', html`<div class="card">${chart}</div>`)}`;
}

function listen(page: HTMLElement, selection: Selection, shown: Shown[], data: PageData): void {
  const pickers = byId<HTMLFormElement>('pickers');
  pickers.addEventListener('change', () => {
    const fields = new FormData(pickers);
    const cells = selection.cells.map((cell, side) => Number(fields.get(SIDES[side]!) ?? cell));
    location.replace(linkTo({ ...selection, trial: Number(fields.get('trial')), cells }, data));
  });
  if (shown.length > 0) keepPlaceOnSwitch(byId('tabs'));
  page.onclick = ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    if (target.id === 'show-requests') document.body.classList.toggle('no-requests');
    if (target.dataset.whole)
      showWhole(target, shown[Number(target.closest<HTMLElement>('.steps')!.dataset.side)]!.view.requests);
    // A link to the address that is open already changes nothing, so nothing else would follow it.
    if (target.closest('a')?.href === location.href) follow(currentAddress());
  };
}

/** What is on the page: a link within it only moves the reader. */
let open: { key: string; cells: number[] } = { key: '', cells: [] };

/** With no cell named, an anchor is in the episode on the right. */
function follow(address: URLSearchParams): void {
  const named = open.cells.indexOf(numberIn(address, 'cell') ?? -1);
  const isFound = goTo(named, address) || (named < 0 && [1, 0].some((side) => goTo(side, address)));
  byId('no-step').hidden = isFound || address.has('at');
}

async function episodesOf(selection: Selection, data: PageData): Promise<Shown[]> {
  const { task, trial, cells } = selection;
  const found = cells.map(async (cell): Promise<Shown[]> => {
    const view = await unpack<PageEpisode>(payloadId('episode', cell, task, trial));
    const requests = await unpackRequests(payloadId('requests', cell, task, trial));
    const link: Shown['link'] = (anchor) => linkTo(selection, data, { cell, ...anchor });
    return view ? [{ view: { ...view, requests }, cell, link }] : [];
  });
  return (await Promise.all(found)).flat();
}

export async function showTask(page: HTMLElement, data: PageData, address: URLSearchParams): Promise<void> {
  const selection = selectionOf(address, data);
  const { task, trial, cells, query } = selection;
  const key = JSON.stringify(selection);
  if (key === open.key && document.getElementById('no-step')) return follow(address);
  if (task === -1)
    return fill(
      page,
      html`<nav>${back(query)}</nav>
        <h1>This run has no task ${address.get('task')}</h1>`,
    );
  const asked = location.hash;
  const isPair = cells.length === 2 && String(cells) === String(data.pairs[cells[1]!]);
  const [shown, matches, parting] = await Promise.all([
    episodesOf(selection, data),
    matchesOf(query, data),
    isPair ? unpack<Parting>(payloadId('parting', cells[1]!, task, trial)) : null,
  ]);
  if (location.hash !== asked) return;

  const absent = cells
    .filter((cell) => !shown.some((one) => one.cell === cell))
    .map((cell) => muted(`${data.cells[cell]!.label} does not have this task or trial.`));
  const noStep = html`<p id="no-step" class="muted" hidden>
    This episode does not have the step that the link names.
  </p>`;
  const isSameTask = document.getElementById('task-title')?.dataset.task === String(task);
  const picker =
    isSameTask && document.activeElement instanceof HTMLSelectElement ? document.activeElement.id : null;
  fill(
    page,
    html`${navigation(selection, matches, data)}${heading(selection, data)}${absent}${noStep}${shown.length > 0 && body(shown, parting)}`,
  );
  byId('task-title').dataset.task = String(task);
  open = { key, cells: shown.map(({ cell }) => cell) };
  draw('episode-memory', () => memoryChart(shown.map(({ view, cell }) => ({ ...view, cell }))));
  listen(page, selection, shown, data);
  const found = highlight(page.querySelectorAll('.say p, .call, .remark, .scenario p'), termsOf(query.text));
  byId(picker ?? 'task-title').focus({ preventScroll: true });
  scrollTo(0, 0);
  follow(address);
  showFound(found);
}
