const stock = new Map([
  ['bolt', 10],
  ['nut', 4],
]);

export function read(item, callback) {
  setImmediate(() => {
    if (stock.has(item)) callback(null, stock.get(item));
    else callback(Object.assign(new Error(`unknown item: ${item}`), { code: 'UNKNOWN' }));
  });
}

export function write(item, count, callback) {
  setImmediate(() => {
    stock.set(item, count);
    callback(null, count);
  });
}
