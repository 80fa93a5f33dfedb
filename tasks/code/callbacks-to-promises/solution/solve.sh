#!/bin/bash
set -euo pipefail
sed '/^export/,$d' lib/store.mjs >edited
cat edited - >lib/store.mjs <<'JS'
export async function read(item) {
  if (!stock.has(item)) throw Object.assign(new Error(`unknown item: ${item}`), { code: 'UNKNOWN' });
  return stock.get(item);
}

export async function write(item, count) {
  stock.set(item, count);
  return count;
}
JS
sed '/^export/,$d' lib/stock.mjs >edited
cat edited - >lib/stock.mjs <<'JS'
export async function take(item, count) {
  const left = await read(item);
  if (left < count) throw new Error(`only ${left} of ${item}`);
  return write(item, left - count);
}

export async function restock(item, count) {
  const left = await read(item).catch((error) => (error.code === 'UNKNOWN' ? 0 : Promise.reject(error)));
  return write(item, left + count);
}
JS
sed '/^export/,$d' lib/orders.mjs >edited
cat edited - >lib/orders.mjs <<'JS'
export async function order(lines) {
  if (lines.length === 0) return [];
  const [[item, count], ...rest] = lines;
  const left = await take(item, count);
  try {
    return [left, ...(await order(rest))];
  } catch (error) {
    await restock(item, count);
    throw error;
  }
}
JS
sed '/^order/,$d' main.mjs >edited
cat edited - >main.mjs <<'JS'
try {
  console.log(`left: ${(await order(lines)).join(' ')}`);
} catch (error) {
  console.log(`refused: ${error.message}`);
  process.exitCode = 3;
}
JS
rm edited
