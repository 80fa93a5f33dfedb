import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { order } from '/app/lib/orders.mjs';
import { restock, take } from '/app/lib/stock.mjs';
import { read, write } from '/app/lib/store.mjs';

test('the store', async () => {
  assert.ok(read('nut') instanceof Promise);
  assert.equal(await write('pin', 6), 6);
  assert.equal(await read('pin'), 6);
  await assert.rejects(read('gear'), { code: 'UNKNOWN' });
});

test('stock', async () => {
  assert.equal(await restock('cog', 5), 5);
  assert.equal(await take('cog', 2), 3);
  await assert.rejects(take('cog', 4), { message: 'only 3 of cog' });
});

test('an order takes its lines in turn, and puts them back if it fails', async () => {
  assert.deepEqual(await order([]), []);
  assert.deepEqual(
    await order([
      ['bolt', 1],
      ['bolt', 2],
    ]),
    [9, 7],
  );
  await assert.rejects(
    order([
      ['bolt', 3],
      ['nut', 5],
    ]),
    { message: 'only 4 of nut' },
  );
  assert.equal(await read('bolt'), 7);
});

test('the command', () => {
  const main = (...args) => {
    const { status, stdout } = spawnSync(process.execPath, ['/app/main.mjs', ...args], { encoding: 'utf8' });
    return [status, stdout];
  };
  assert.deepEqual(main('bolt=2', 'nut=1'), [0, 'left: 8 3\n']);
  assert.deepEqual(main('gear=1'), [3, 'refused: unknown item: gear\n']);
});
