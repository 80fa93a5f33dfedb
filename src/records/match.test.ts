import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leadsTo, pairActions, satisfies } from './match.js';

const action = (args: any, compareArgs: string[] | null = null, by: any = 'agent') => ({
  name: 't',
  arguments: args,
  by,
  compareArgs,
});
const call = (args: any, error = false, by: any = 'agent') => ({
  id: '',
  name: 't',
  arguments: args,
  by,
  turn: 0,
  result: { content: '', error },
});

test('key order and 2.0 do not matter; list order, missing keys and the party do', () => {
  const expected = action({ a: 2, b: [1, 2] });
  expect(satisfies(call(JSON.parse('{"b": [1, 2], "a": 2.0}')), expected)).toBe(true);
  for (const args of [{ a: 2, b: [2, 1] }, {}, { a: '2', b: [1, 2] }, '{"a": 2']) {
    expect(satisfies(call(args), expected)).toBe(false);
  }
  expect(satisfies(call({}), action({}, null, 'user'))).toBe(false);
  expect(satisfies(call({}), action({}, null, 'user'), true)).toBe(true);
});

test('a call that worked is paired before one that failed', () => {
  expect(pairActions([action({})], [call({}, true), call({})])).toEqual([1]);
});

test('the pairing is as large as the best one found by trying them all', () => {
  const args = fc.record({ a: fc.nat(1), b: fc.nat(1) });
  const actions = fc.array(fc.tuple(args, fc.option(fc.subarray(['a', 'b']))), { maxLength: 5 });
  const best = (left: any[], calls: any[]): number =>
    left.length === 0
      ? 0
      : Math.max(
          best(left.slice(1), calls),
          ...calls.map((c, i) =>
            satisfies(c, left[0]) ? 1 + best(left.slice(1), calls.toSpliced(i, 1)) : 0,
          ),
        );
  const property = fc.property(actions, fc.array(args, { maxLength: 5 }), (specs, made) => {
    const [expected, calls] = [specs.map(([a, keys]) => action(a, keys)), made.map((a) => call(a))];
    const paired = pairActions(expected, calls).filter((index) => index !== null);
    expect(new Set(paired).size).toBe(paired.length);
    expect(paired).toHaveLength(best(expected, calls));
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('a partial call grows by more keys and by more items at the end', () => {
  const expected = action({ id: 'X', legs: [{ n: 1, day: 2 }, { n: 3 }] });
  expect(leadsTo({ name: 't', arguments: { legs: [{ n: 1 }] } }, expected)).toBe(true);
  expect(leadsTo({ name: 't', arguments: { legs: [{ n: 3 }] } }, expected)).toBe(false);
});
