#!/bin/bash
set -euo pipefail
sed '/^export/,$d' pool.mjs >edited
cat >>edited <<'JS'
export async function mapLimit(items, limit, work) {
  const results = [];
  let next = 0;
  async function worker() {
    try {
      while (next < items.length) {
        const index = next++;
        results[index] = await work(items[index], index);
      }
    } catch (error) {
      next = items.length;
      throw error;
    }
  }
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, worker));
  return results;
}
JS
mv edited pool.mjs
