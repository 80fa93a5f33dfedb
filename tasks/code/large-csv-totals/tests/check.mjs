import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

test('the totals', () => {
  assert.deepEqual(JSON.parse(readFileSync('/app/totals.json', 'utf8')), {
    east: 20935546,
    north: 20056762,
    west: 20034037,
    south: 19583613,
  });
});
