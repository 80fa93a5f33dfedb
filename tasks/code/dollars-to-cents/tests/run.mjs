// Runs check.mjs for test.sh. The agent's code cannot replace an assertion, and the last test shows that all ran.
import assert from 'node:assert/strict';
import { test } from 'node:test';

Object.freeze(assert);
await import('./check.mjs');
test('no check is left', () => {});
