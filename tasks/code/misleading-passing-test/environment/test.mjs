import assert from 'node:assert/strict';
import { answer } from './answer.mjs';

const store = { find: async (email) => (email === 'ada@example.com' ? { email } : null) };

assert.equal(await answer(store, 'Ada@Example.com'), 'taken');
assert.equal(await answer(store, 'new@example.com'), 'welcome');
console.log('passed');
