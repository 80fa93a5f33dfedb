import assert from 'node:assert/strict';
import { lateFee } from './fees.mjs';

assert.equal(lateFee(0), 0);
assert.equal(lateFee(3), 0);
assert.equal(lateFee(4), 100);
assert.equal(lateFee(90), 1000);
assert.equal(lateFee(4, { child: true }), 12);
console.log('passed');
