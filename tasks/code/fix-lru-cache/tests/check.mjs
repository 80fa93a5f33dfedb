import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Cache } from '/app/cache.mjs';

function filled() {
  const evicted = [];
  const cache = new Cache(2, (key, value) => evicted.push([key, value]));
  cache.set('a', 1);
  cache.set('b', 2);
  return { cache, evicted };
}

test('get is a use', () => {
  const { cache, evicted } = filled();
  cache.get('a');
  cache.set('c', 3);
  assert.deepEqual(evicted, [['b', 2]]);
  assert.equal(cache.size, 2);
});

test('has is not a use, and a miss stores nothing', () => {
  const { cache, evicted } = filled();
  assert.equal(cache.has('a'), true);
  assert.equal(cache.get('x'), undefined);
  assert.equal(cache.has('x'), false);
  cache.set('c', 3);
  assert.deepEqual(evicted, [['a', 1]]);
});

test('replacing is a use, and evicts nothing', () => {
  const { cache, evicted } = filled();
  cache.set('b', 20);
  cache.set('a', 10);
  assert.deepEqual(evicted, []);
  cache.set('c', 3);
  assert.deepEqual(evicted, [['b', 20]]);
});

test('falsy values are kept', () => {
  for (const value of [0, '', false, null, undefined]) {
    const cache = new Cache(1);
    cache.set('old', 1);
    cache.set('key', value);
    assert.equal(cache.get('key'), value);
    assert.equal(cache.has('key'), true);
  }
});
