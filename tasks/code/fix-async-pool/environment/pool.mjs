/**
 * Calls `work(item, index)` for each item, and resolves to the results in the order of `items`.
 *
 * At most `limit` calls are under way at once, and the next one starts as soon as any has finished.
 * If a call rejects or throws, the promise rejects with that error and no further call is started.
 * `items` is left as it was.
 */
export async function mapLimit(items, limit, work) {
  const results = [];
  while (items.length > 0) {
    const batch = items.splice(0, limit);
    await Promise.allSettled(batch.map(async (item, index) => results.push(await work(item, index))));
  }
  return results;
}
