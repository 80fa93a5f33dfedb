/** One task: two episodes side by side, as the address asks. */
import {
  badge,
  block,
  canvas,
  type Content,
  folded,
  type Html,
  html,
  list,
  muted,
  section,
} from '../../render/markup.js';
import {
  type ActionView,
  type DifferenceView,
  type PageEpisode,
  type PageData,
  payloadId,
  taskLink,
} from '../view.js';
import { draw, seriesStyle } from './canvas.js';
import { memoryChart } from './charts.js';
import { byId, fill, unpack } from './dom.js';
import { jumpButton, transcripts } from './transcript.js';

interface Selection {
  task: number;
  trial: number;
  cells: number[];
}

const SIDES = ['left', 'right'] as const;
const BACK = html`<a href="#" aria-keyshortcuts="Escape">← Overview <kbd>Esc</kbd></a>`;
const trialsOf = ({ cells }: PageData): number => Math.max(...cells.map(({ trials }) => trials));

function selectionOf(address: URLSearchParams, data: PageData): Selection {
  const below = (name: string, limit: number, usual: number): number => {
    const given = address.get(name) ?? '';
    return /^\d+$/.test(given) && Number(given) < limit ? Number(given) : usual;
  };
  return {
    task: data.tasks.findIndex(({ id }) => id === address.get('task')),
    trial: below('trial', trialsOf(data), 0),
    cells: data.pair.map((usual, side) => below(SIDES[side]!, data.cells.length, usual)),
  };
}

function linkTo({ task, trial, cells }: Selection, { tasks, pair }: PageData): string {
  const sides = cells.flatMap((cell, side) => (cell === pair[side] ? [] : [[SIDES[side], cell]]));
  return taskLink(tasks[task]!.id, { ...(trial > 0 && { trial }), ...Object.fromEntries(sides) });
}

function menu(name: string, options: string[], chosen: number): Html {
  const items = options.map(
    (text, index) => html`<option value="${index}" ${index === chosen && 'selected'}>${text}</option>`,
  );
  // prettier-ignore
  return html`<label>${name} <select id="pick-${name}" name="${name}">${items}</select></label>`;
}

function heading(selection: Selection, data: PageData): Html {
  const { id, family, heldout } = data.tasks[selection.task]!;
  const neighbour = (step: number, text: string, key: string): Content => {
    const task = selection.task + step;
    if (!data.tasks[task]) return null;
    const link = linkTo({ ...selection, task }, data);
    return html`<a href="${link}" aria-keyshortcuts="${key}">${text} <kbd>${key}</kbd></a>`;
  };
  const labels = data.cells.map(({ label }) => label);
  const trials = Array.from({ length: trialsOf(data) }, (_, trial) => String(trial));
  return html`<nav aria-label="Tasks">
      ${BACK} ${neighbour(-1, 'Previous', 'p')} ${neighbour(1, 'Next', 'n')}
    </nav>
    <div class="controls">
      <h1 id="task-title" tabindex="-1">
        Task ${id} ${family && badge('', family)} ${heldout && badge('lost', 'held out')}
      </h1>
      <form id="pickers" class="controls">
        ${labels.length > 2 && selection.cells.map((cell, side) => menu(SIDES[side]!, labels, cell))}
        ${trials.length > 1 && menu('trial', trials, selection.trial)}
      </form>
    </div>`;
}

/** Short values share a line with their path, and long ones wrap to lines of their own. */
function differences(rows: DifferenceView[], actualIs: string): Content {
  const value = (style: string, name: string, text: string | null): Html => {
    const content = html`<span class="who">${name}</span> <code>${text ?? 'nothing'}</code>`;
    return html`<span class="value ${style}">${content}</span>`;
  };
  const row = ({ path, expected, actual }: DifferenceView): Html => {
    const values = [value('passed', 'expected', expected), ' ', value('failed', actualIs, actual)];
    return html`<code>${path}</code> <span class="values">${values}</span>`;
  };
  return list(rows.map(row), 'diff plain');
}

function action(view: ActionView, side: number): Content {
  const { name, arguments: args, by, matched, cause, decision } = view;
  const jump = decision !== null && jumpButton(`decision-${side}-${decision}`, `Go to decision ${decision}`);
  const line = [
    matched === null
      ? badge('lost', 'unknown')
      : matched
        ? badge('passed', 'matched')
        : badge('failed', 'missed'),
    html`<code class="name">${name}</code> ${by === 'user' && badge('', 'by the user')}`,
    html`<code class="args">${args}</code>`,
  ];
  const why = cause !== null && html`<p class="small">Cause: ${cause}. ${jump}</p>`;
  return [folded(line, block(args), 'action'), differences(view.differences, 'nearest call'), why];
}

function conduct({ steps }: PageEpisode, side: number): Content {
  const remarks = steps.flatMap((step) => (step.kind === 'choice' ? [] : step.remarks));
  const rows = remarks.map(
    ({ label, turn, text }) =>
      html`${badge('failed', label)} ${text}
        <button type="button" data-remark="${side} ${turn}">Go to turn ${turn}</button>`,
  );
  return (
    rows.length > 0 &&
    html`<h3>Conduct</h3>
      ${list(rows, 'plain small')}`
  );
}

function card(view: PageEpisode, cell: number, side: number): Html {
  const { label, model, outcome, facts, notes, stateDiff, output } = view;
  const actions = view.actions.map((one) => action(one, side));
  const state = stateDiff === null ? 'Not known.' : 'None: the end state is the expected one.';
  return html`<section class="card episode" style="${seriesStyle(cell)}">
    <h2>${label} ${badge(outcome, outcome)} <span class="muted small">${model}</span></h2>
    <p class="muted small">${facts.join(' · ')}</p>
    ${list(notes, 'notes')} ${conduct(view, side)}
    <h3>Expected actions</h3>
    ${list(actions, 'plain') || muted('None.')}
    <h3>Database difference</h3>
    ${differences(stateDiff ?? [], 'actual') || muted(state)}
    ${output.map(({ stream, text }) => folded(`The harness's ${stream}`, block(text), '', outcome === 'lost'))}
  </section>`;
}

function scenarios(views: PageEpisode[]): Content {
  const same = views.every(({ scenario }) => scenario === views[0]?.scenario);
  return (same ? views.slice(0, 1) : views).map(({ scenario, label }) => {
    const line = html`<strong>Scenario${!same && ` in ${label}`}</strong
      ><span class="args">${scenario}</span>`;
    return folded(line, html`<p class="question">${scenario}</p>`, 'card scenario');
  });
}

function body(shown: { view: PageEpisode; cell: number }[]): Html {
  const views = shown.map(({ view }) => view);
  const { content, note } = transcripts(views);
  const tabs = shown.map(({ view, cell }, side) => {
    const input = html`<input type="radio" name="side" value="${side}" ${side === 0 && 'checked'} />`;
    return html`<label style="${seriesStyle(cell)}">${input}${view.label}</label>`;
  });
  const chart = canvas('episode-memory', 'RSS over these episodes; the peaks are given above', 200);
  return html`${scenarios(views)}
    <div class="columns">${shown.map(({ view, cell }, side) => card(view, cell, side))}</div>
    <section class="transcripts">
      <div class="controls">
        <h2>Transcript${views.length > 1 && 's'}</h2>
        ${note}
      </div>
      <fieldset class="tabs" aria-label="The transcript to show">${tabs}</fieldset>
      ${content}
    </section>
    ${views.some(({ memory }) => memory.length > 0) && section('Memory over time', html`<div class="card">${chart}</div>`)}`;
}

/** On a phone the target may be in the transcript that is not shown. */
function jumpTo(target: HTMLElement): void {
  const side = target.closest<HTMLElement>('.steps')?.dataset.side;
  document.querySelector<HTMLInputElement>(`[name=side][value="${side}"]`)?.click();
  target.scrollIntoView({ block: 'center' });
  (target.querySelector('summary') ?? target).focus({ preventScroll: true });
}

function jumpToRemark(side: unknown, turn: unknown): void {
  const remark = document.querySelector<HTMLElement>(
    `[data-side="${Number(side)}"] [data-turn="${Number(turn)}"]`,
  );
  if (remark) jumpTo(remark);
}

function listen(selection: Selection, data: PageData): void {
  const pickers = byId<HTMLFormElement>('pickers');
  pickers.addEventListener('change', () => {
    const fields = new FormData(pickers);
    const cells = selection.cells.map((cell, side) => Number(fields.get(SIDES[side]!) ?? cell));
    location.replace(linkTo({ task: selection.task, trial: Number(fields.get('trial')), cells }, data));
  });
  for (const button of document.querySelectorAll<HTMLElement>('[data-remark]')) {
    const [side, turn] = button.dataset.remark!.split(' ');
    button.addEventListener('click', () => jumpToRemark(side, turn));
  }
  for (const button of document.querySelectorAll<HTMLElement>('[data-jump]')) {
    button.addEventListener('click', () => jumpTo(byId(button.dataset.jump!)));
  }
}

export async function showTask(page: HTMLElement, data: PageData, address: URLSearchParams): Promise<void> {
  const selection = selectionOf(address, data);
  const { task, trial, cells } = selection;
  const missing = html`<h1>This run has no task ${address.get('task')}</h1>`;
  if (task === -1)
    return fill(
      page,
      html`<nav>${BACK}</nav>
        ${missing}`,
    );
  const asked = location.hash;
  const views = await Promise.all(cells.map((cell) => unpack<PageEpisode>(payloadId(cell, task, trial))));
  if (location.hash !== asked) return;

  const shown = views.flatMap((view, side) => (view ? [{ view, cell: cells[side]! }] : []));
  const absent = cells
    .filter((_, side) => !views[side])
    .map((cell) => muted(`${data.cells[cell]!.label} does not have this task or trial.`));
  const picker = document.activeElement instanceof HTMLSelectElement ? document.activeElement.id : null;
  fill(page, html`${heading(selection, data)}${absent}${shown.length > 0 && body(shown)}`);
  draw('episode-memory', () => memoryChart(shown.map(({ view, cell }) => ({ ...view, cell }))));
  listen(selection, data);
  byId(picker ?? 'task-title').focus({ preventScroll: true });
  scrollTo(0, 0);
  if (address.has('turn'))
    jumpToRemark(
      shown.findIndex(({ cell }) => String(cell) === address.get('cell')),
      address.get('turn'),
    );
}
