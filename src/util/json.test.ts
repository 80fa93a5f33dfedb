import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical, nestsDeeperThan, sameJson } from './json.js';

// Few leaves and keys, so that equal pairs are common.
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(0, '0', null),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('a', 'constructor'), fc.oneof(tie('value'), fc.constant(undefined))),
  ),
}));

test('sameJson agrees with comparing canonical text', () => {
  const agrees = fc.property(value, value, (a, b) => {
    expect(sameJson(a, b)).toBe(canonical(a) === canonical(b));
    expect(sameJson(a, JSON.parse(canonical(a)))).toBe(true);
  });
  fc.assert(agrees, { seed: 1, numRuns: 3000 });
});

test('nesting is counted through lists and objects', () => {
  expect([2, 3].map((limit) => nestsDeeperThan({ a: [{ b: 1 }] }, limit))).toEqual([true, false]);
});
