import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mapLimit } from '/app/pool.mjs';

const settle = () => new Promise((resolve) => setTimeout(resolve, 20));

/** Starts a run whose calls finish only when the test says so. */
function start(items, limit) {
  const calls = [];
  const work = (item, index) =>
    new Promise((resolve, reject) => calls.push({ item, index, resolve, reject }));
  return { calls, outcome: mapLimit(items, limit, work).catch((error) => error) };
}

test('a free slot is used at once, and results keep their order', async () => {
  const items = ['a', 'b', 'c'];
  const { calls, outcome } = start(items, 2);
  await settle();
  assert.equal(calls.length, 2);
  calls[1].resolve('B');
  await settle();
  assert.deepEqual([calls[2]?.item, calls[2]?.index], ['c', 2]);
  calls[2].resolve('C');
  calls[0].resolve('A');
  assert.deepEqual(await outcome, ['A', 'B', 'C']);
  assert.deepEqual(items, ['a', 'b', 'c']);
});

test('nothing starts after a rejection', async () => {
  const { calls, outcome } = start([1, 2, 3, 4], 2);
  const error = new Error('refused');
  await settle();
  calls[0].reject(error);
  await settle();
  calls[1].resolve();
  await settle();
  assert.equal(calls.length, 2);
  assert.equal(await outcome, error);
});

test('a call that throws', async () => {
  await assert.rejects(mapLimit(['{'], 1, JSON.parse), SyntaxError);
});

test('no items', async () => {
  assert.deepEqual(await mapLimit([], 3, String), []);
});
