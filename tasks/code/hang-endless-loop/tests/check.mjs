import assert from 'node:assert/strict';
import { test } from 'node:test';
import { wrap } from '/app/wrap.mjs';

// Checked first, so that the unfixed code fails here and does not hang below.
assert.deepEqual(wrap('', 5), []);

test('ordinary words', () => {
  assert.deepEqual(wrap(' the  quick brown\nfox ', 9), ['the quick', 'brown fox']);
  assert.deepEqual(wrap('  ', 9), []);
});

test('long words', () => {
  assert.deepEqual(wrap('an extraordinary day', 8), ['an', 'extraord', 'inary', 'day']);
  assert.deepEqual(wrap('a bcdefghij k', 4), ['a', 'bcde', 'fghi', 'j k']);
  assert.deepEqual(wrap('abcdef', 3), ['abc', 'def']);
});
