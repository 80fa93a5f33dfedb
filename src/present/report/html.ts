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

export const when = (condition: unknown, content: () => Content): Content => (condition ? content() : null);
