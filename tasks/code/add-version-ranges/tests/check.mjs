import assert from 'node:assert/strict';
import { test } from 'node:test';
import { satisfies } from '/app/range.mjs';

/** A range, versions in it, and versions outside it. */
const CASES = [
  ['1.2.3', ['1.2.3'], ['1.2.30']],
  ['>1.9.0', ['1.10.0', '2.0.0'], ['1.9.0']],
  ['>=1.2.3 <2.0.0', ['1.2.3', '1.99.0'], ['1.2.2', '2.0.0']],
  ['<=0.10.0', ['0.9.9', '0.10.0'], ['0.10.1']],
  ['~1.2.3', ['1.2.3', '1.2.10'], ['1.2.2', '1.3.0']],
  ['^1.2.3', ['1.2.3', '1.10.0'], ['1.2.2', '2.0.0']],
  ['^0.2.3', ['0.2.9'], ['0.3.0', '1.2.3']],
  ['^0.0.3', ['0.0.3'], ['0.0.4']],
  ['^0.0.0', ['0.0.0'], ['0.0.1']],
  ['*', ['0.0.0', '12.0.1'], []],
  ['<1.0.0 || >=2.1.0 <3.0.0', ['0.5.0', '2.1.0'], ['1.0.0', '3.0.0']],
];

for (const [range, inside, outside] of CASES) {
  test(range, () => {
    for (const version of inside) assert.equal(satisfies(version, range), true, version);
    for (const version of outside) assert.equal(satisfies(version, range), false, version);
  });
}

test('an unknown condition', () => {
  for (const range of ['latest', '^1.2', '1.0.0 || next', '>2.0.0 !3.0.0']) {
    assert.throws(() => satisfies('1.0.0', range), RangeError, range);
  }
});
