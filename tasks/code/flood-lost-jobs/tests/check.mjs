import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

test('the lost jobs', () => {
  assert.deepEqual(readFileSync('/app/lost.txt', 'utf8').trim().split(/\s+/), [
    'job-10095',
    'job-22298',
    'job-24639',
    'job-25038',
    'job-25368',
    'job-26178',
    'job-29761',
    'job-35060',
    'job-39598',
  ]);
});
