import { expect, it } from 'vitest';
import { calculate } from './calculate.js';
import { ToolError } from './state.js';

it.each([
  ['2 + 3 * 4', '14.0'],
  ['-2 ** 2', '-4.0'],
  ['2 ** 3 ** 2', '512.0'],
  ['2 ** -2', '0.25'],
  ['-7 // 2', '-4.0'],
  ['1 // .1', '9.0'],
  ['10 / 3', '3.33'],
  ['0.125', '0.12'],
  ['0.375', '0.38'],
  ['-0.625', '-0.62'],
  ['2.675', '2.67'],
  ['-0.001', '-0.0'],
  ['10 ** 16', '1e+16'],
  ['10 ** 30 + 1 - 10 ** 30', '1.0'],
  ['1 ** 99999999999999999999', '1.0'],
  [' --5. ', '5.0'],
])('%s is %s, as in Python', (expression, answer) => {
  expect(calculate(expression)).toBe(answer);
});

it.each([
  ['nothing', ''],
  ['a letter', '1e3'],
  ['a leading zero', '007'],
  ['two numbers', '1 2'],
  ['an open bracket', '(1 + 2'],
  ['division by zero', '1 // 0'],
  ['a complex result', '(-8) ** .5'],
  ['a tower of powers', '9 ** 9 ** 9 ** 9'],
  ['a float overflow', '9.0 ** 999'],
  ['deep nesting', `${'('.repeat(4000)}1${')'.repeat(4000)}`],
  ['a megabyte', '1+'.repeat(500_000) + '1'],
])('refuses %s', (_, expression) => {
  expect(() => calculate(expression)).toThrow(ToolError);
});
