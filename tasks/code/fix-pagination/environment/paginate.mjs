/**
 * Returns one page of `items`, as `{ items, page, pages, hasNext }`.
 *
 * Pages count from 1, and the last one may be short. An empty list has one page, with nothing on it.
 * A page number before the first or after the last is moved to the nearest page that exists.
 */
export function paginate(items, page, size = 10) {
  const pages = Math.floor(items.length / size);
  const current = Math.min(page, pages);
  const start = current * size;
  return { items: items.slice(start, start + size), page: current, pages, hasNext: current <= pages };
}
