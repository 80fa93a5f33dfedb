import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

test('every item was saved, in order', () => {
  const sku = (i) => createHash('sha256').update(`item ${i}`).digest('hex').slice(0, 8);
  const items = Array.from({ length: 57 }, (_, i) => ({ sku: sku(i), count: (i * 37) % 50 }));
  assert.deepEqual(JSON.parse(readFileSync('/app/items.json', 'utf8')), items);
});
