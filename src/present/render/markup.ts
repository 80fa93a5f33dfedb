/** The one way that the report makes markup, in Node and in the page: every value is escaped unless it is markup. */
import { printable } from '../../util/text.js';

export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content == null || content === false) return '';
  if (typeof content === 'object') return content.map(render).join('');
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Line breaks in the template are the formatter's, so each becomes one space. Values keep theirs. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(
    parts.map((part, index) => part.replace(/\s*\n\s*/g, ' ') + render(values[index])).join(''),
  );
}

/** Nothing when there are no items. */
export function list(items: readonly Content[], style: string): Content {
  // prettier-ignore
  return items.length > 0 && html`<ul class="${style}">${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

/** Text whose long runs, such as JSON or a path, may wrap at their punctuation and so not inside a name. */
export function wrappable(text: string): Content {
  return text
    .split(/(\S{28,})/)
    .map((part, index) =>
      index % 2 === 0
        ? part
        : part.split(/(?<=[,:.(/])(?=[^\d.])/).map((piece, at) => [at > 0 && html`<wbr />`, piece]),
    );
}

export const muted = (text: string): Html => html`<p class="muted">${text}</p>`;

export const badge = (style: string | undefined, text: string | undefined): Html =>
  html`<span class="badge ${style}">${text}</span>`;

// prettier-ignore
export const block = (text: string): Html => html`<pre tabindex="0">${text}</pre>`;

// prettier-ignore
export const folded = (summary: Content, content: Content, style = '', open = false): Html =>
  html`<details class="${style}" ${open && 'open'}><summary>${summary}</summary>${content}</details>`;

// prettier-ignore
export const section = (title: string, ...content: Content[]): Html =>
  html`<section><h2>${title}</h2>${content}</section>`;

/** The place of a chart that the page's script draws. */
export function canvas(id: string, description: string, height: number): Html {
  return html`<div class="chart" style="height: ${height}px">
    <canvas id="${id}" role="img" aria-label="${description}"></canvas>
  </div>`;
}
