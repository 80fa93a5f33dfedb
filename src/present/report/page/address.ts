/** What the page shows lives in its address, so that a link or the Back button brings it all back. */
import type { PageData, Target } from '../view.js';

/** The grid's filter and search, which go along from task to task. */
export interface Query {
  filter: string;
  text: string;
}

export const currentAddress = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

/** A filter that no task of this page passes is no filter. */
export function queryOf(address: URLSearchParams, { tasks }: PageData): Query {
  const filter = address.get('filter') ?? '';
  return {
    filter: tasks.some(({ fits }) => Object.hasOwn(fits, filter)) ? filter : '',
    text: address.get('q') ?? '',
  };
}

export function withQuery(link: string, { filter, text }: Query): string {
  const address = new URLSearchParams(link.slice(1));
  for (const [name, value] of Object.entries({ filter, q: text })) {
    if (value === '') address.delete(name);
    else address.set(name, value);
  }
  return `#${address}`;
}

/** The cells to show, where they are not the usual ones. */
export const sidesOf = (cells: readonly number[], { pair }: PageData): Target =>
  String(cells) === String(pair) ? {} : { left: cells[0], right: cells[1] };
