import assert from 'node:assert/strict';
import { test } from 'node:test';
import { format, parse } from '/app/duration.mjs';

test('every duration survives a round trip', () => {
  for (let seconds = 0; seconds < 30_000; seconds++) assert.equal(parse(format(seconds)), seconds);
});

test('the format is as its comment says', () => {
  assert.deepEqual([0, 1, 60, 3600, 3601, 3725].map(format), ['0s', '1s', '1m', '1h', '1h 1s', '1h 2m 5s']);
});
