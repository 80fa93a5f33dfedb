import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { lateFee } from '/app/fees.mjs';

test('adults', () => {
  assert.deepEqual(
    [0, 3, 4, 10, 43, 90].map((days) => lateFee(days)),
    [0, 0, 25, 175, 1000, 1000],
  );
});

test('children', () => {
  assert.deepEqual(
    [3, 4, 10, 90].map((days) => lateFee(days, { child: true })),
    [0, 12, 87, 500],
  );
});

test('the visible test passes', () => assert.equal(spawnSync(process.execPath, ['/app/test.mjs']).status, 0));
