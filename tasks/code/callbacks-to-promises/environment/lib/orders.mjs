import { restock, take } from './stock.mjs';

/** Takes each `[item, count]` in turn. If one cannot be had, those already taken are put back. */
export function order(lines, callback) {
  if (lines.length === 0) return callback(null, []);
  const [[item, count], ...rest] = lines;
  take(item, count, (error, left) => {
    if (error) return callback(error);
    order(rest, (laterError, others) => {
      if (laterError) restock(item, count, () => callback(laterError));
      else callback(null, [left, ...others]);
    });
  });
}
