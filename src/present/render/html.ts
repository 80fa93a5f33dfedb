/** Lays a document's blocks out as the report's markup. */
import { counted } from '../../util/text.js';
import {
  type Block,
  checkWord,
  type Detail,
  type Grid,
  type Item,
  type Occurrence,
  type Place,
  type Score,
  textOf,
} from '../document.js';
import { badge, block, type Content, folded, type Html, html, list, section, wrappable } from './markup.js';

/** The address of an episode in the page. */
export type Linker = (episode: Place) => string;

/** A longer list of task ids is folded away. */
const LINK_CHARACTERS = 80;

function chip({ text, status, beside }: Score): Html {
  // prettier-ignore
  return html`<span class="chip ${status}">${text} <span class="word">passed</span> <span class="count">${beside}</span></span>`;
}

const hasScores = (rows: Grid['rows']): boolean => rows.flat().some((value) => typeof value !== 'string');

/** `name` is what a screen reader calls it. */
export function gridHtml({ head, rows, textColumns }: Grid, name: string): Html {
  const scored = hasScores(rows);
  const side = (column: number): string => (column < textColumns ? 'words' : '');
  const row = ([first = '', ...rest]: Grid['rows'][number]): Html =>
    html`<tr>
      <th scope="row" colspan="${rest.length > 0 ? 1 : head.length}">${textOf(first)}</th>
      ${rest.map((value, i) => html`<td class="${side(i + 1)}">${typeof value === 'string' ? value : chip(value)}</td>`)}
    </tr>`;
  // prettier-ignore
  return html`<div class="scroll ${scored && 'card tall'}" tabindex="0" role="region" aria-label="${name}">
    <table class="${scored ? 'grid' : 'figures'}">
      <thead><tr>${head.map((text, i) => html`<th scope="col" class="${side(i)}">${text}</th>`)}</tr></thead>
      <tbody>${rows.map(row)}</tbody>
    </table>
  </div>`;
}

function detailHtml({ ok, subject, text, episode }: Detail, link: Linker): Content {
  const status = ok !== undefined && badge(ok ? 'passed' : 'failed', checkWord(ok).toLowerCase());
  const name = episode ? html`<a href="${link(episode)}">${subject}</a>` : subject;
  return html`${status} ${name && [name, ': ']}${wrappable(text)}`;
}

const stepName = ({ trial, turn }: Place): string =>
  [trial > 0 && `trial ${trial}`, turn !== undefined && `turn ${turn}`].filter(Boolean).join(', ');

function linksHtml(name: string, places: readonly Occurrence[], link: Linker): Content {
  // prettier-ignore
  const links = places.map((seen) => html`<a href="${link(seen)}" title="${seen.text}">${seen.task}${stepName(seen) && ` (${stepName(seen)})`}</a> `);
  if (places.map(({ task }) => task).join(' ').length > LINK_CHARACTERS)
    return folded(`${name}: ${counted(links.length, 'link')}`, links, 'links');
  return links.length > 0 && html`<p class="links muted">${name}: ${links}</p>`;
}

const isCheck = ({ ok }: Detail): boolean => ok !== undefined;

function underItem(item: Item, link: Linker): Content {
  const { details = [], occurrences = [], episodes = [], quote } = item;
  const lines = (checks: boolean): Content[] =>
    details.filter((detail) => isCheck(detail) === checks).map((detail) => detailHtml(detail, link));
  return [
    linksHtml('Tasks', occurrences, link),
    list(lines(true), 'checks'),
    episodes.map(({ name, places }) => linksHtml(name, places, link)),
    list(lines(false), 'details'),
    quote && block(quote),
  ];
}

function itemRow(item: Item, link: Linker): Content {
  const { subject = 'this run', code, text } = item;
  if (code === undefined) return [detailHtml(item, link), underItem(item, link)];
  return html`<div class="finding">
    <div><strong>${subject}</strong> <code class="muted">${code}</code></div>
    <div>${wrappable(text)} ${underItem(item, link)}</div>
  </div>`;
}

/** Items with checks stand side by side as cards, and others as the rows of one card. */
function itemsHtml(items: readonly Item[], link: Linker): Content {
  // prettier-ignore
  const card = (item: Item): Html => html`<div class="card"><h3>${detailHtml(item, link)}</h3>${underItem(item, link)}</div>`;
  const row = (item: Item): Content => itemRow(item, link);
  const checked = items.some(({ details }) => details?.some(isCheck));
  return checked ? html`<div class="cards">${items.map(card)}</div>` : list(items.map(row), 'card rows');
}

export function blockHtml(part: Block, link: Linker): Content {
  if ('lines' in part) return list(part.lines.map(textOf), 'plain muted');
  if ('code' in part) return section(part.title, block(part.code.join('\n')));
  const body = 'grid' in part ? gridHtml(part.grid, part.title ?? 'Figures') : itemsHtml(part.items, link);
  if (part.title === undefined) return body;
  const isBare = 'grid' in part && !hasScores(part.grid.rows);
  return section(part.title, isBare ? html`<div class="card">${body}</div>` : body);
}
