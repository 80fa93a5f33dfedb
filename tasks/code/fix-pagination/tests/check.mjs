import assert from 'node:assert/strict';
import { test } from 'node:test';
import { paginate } from '/app/paginate.mjs';

const letters = [...'abcdefg'];

test('the first page', () => {
  assert.deepEqual(paginate(letters, 1, 3), { items: ['a', 'b', 'c'], page: 1, pages: 3, hasNext: true });
});

test('a short last page', () => {
  assert.deepEqual(paginate(letters, 3, 3), { items: ['g'], page: 3, pages: 3, hasNext: false });
});

test('a full last page', () => {
  assert.deepEqual(paginate(letters, 1, 7), { items: letters, page: 1, pages: 1, hasNext: false });
});

test('a page that does not exist', () => {
  assert.deepEqual(paginate(letters, 9, 3), paginate(letters, 3, 3));
  assert.deepEqual(paginate(letters, 0, 3), paginate(letters, 1, 3));
  assert.deepEqual(paginate(letters, -2, 3), paginate(letters, 1, 3));
});

test('an empty list', () => {
  assert.deepEqual(paginate([], 1), { items: [], page: 1, pages: 1, hasNext: false });
});
