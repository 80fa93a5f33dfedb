import { read, write } from './store.mjs';

export function take(item, count, callback) {
  read(item, (error, left) => {
    if (error) return callback(error);
    if (left < count) return callback(new Error(`only ${left} of ${item}`));
    write(item, left - count, callback);
  });
}

export function restock(item, count, callback) {
  read(item, (error, left = 0) => {
    if (error && error.code !== 'UNKNOWN') return callback(error);
    write(item, left + count, callback);
  });
}
