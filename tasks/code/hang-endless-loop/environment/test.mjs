import assert from 'node:assert/strict';
import { wrap } from './wrap.mjs';

assert.deepEqual(wrap('the quick brown fox', 9), ['the quick', 'brown fox']);
assert.deepEqual(wrap('an extraordinary day', 8), ['an', 'extraord', 'inary', 'day']);
console.log('passed');
