/** Arithmetic with Python's meaning, by a bounded parser. Python's integers are bigints here. */
import { ToolError } from './state.js';

type Value = bigint | number;

const MAX_LENGTH = 10_000;
const MAX_DEPTH = 200;
/** Far past the largest float, so no answer that could be printed is lost to it. */
const MAX_BITS = 8192;

function fail(message: string): never {
  throw new ToolError(message);
}

const bitsOf = (value: bigint): number => value.toString(16).length * 4;

function toFloat(value: Value): number {
  const float = Number(value);
  return Number.isFinite(float) ? float : fail('The result is too large');
}

function power(base: Value, exponent: Value): Value {
  if (typeof base === 'bigint' && typeof exponent === 'bigint' && exponent >= 0n) {
    if (base >= -1n && base <= 1n) return exponent === 0n ? 1n : base ** (2n - (exponent % 2n));
    if (BigInt(bitsOf(base)) * exponent > BigInt(4 * MAX_BITS)) fail('The result is too large');
    return base ** exponent;
  }
  const [x, y] = [toFloat(base), toFloat(exponent)];
  if (x === 0 && y < 0) fail('division by zero');
  if (x < 0 && !Number.isInteger(y)) fail('The result is not a real number');
  return x ** y;
}

function floorDivide(a: Value, b: Value): Value {
  if (typeof a === 'bigint' && typeof b === 'bigint') {
    return a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);
  }
  // Through the exact remainder, so that 1 // 0.1 is 9 although 1 / 0.1 rounds to 10.
  const [x, y] = [toFloat(a), toFloat(b)];
  const rest = x % y;
  const quotient = Math.round((x - rest) / y) - (rest !== 0 && rest < 0 !== y < 0 ? 1 : 0);
  return quotient !== 0 ? quotient : x === 0 ? x / y : 0;
}

function apply(operator: string, a: Value, b: Value): Value {
  if (operator === '**') return power(a, b);
  if (operator.startsWith('/') && Number(b) === 0) fail('division by zero');
  if (operator === '//') return floorDivide(a, b);
  if (operator === '/') return toFloat(a) / toFloat(b);
  if (typeof a === 'bigint' && typeof b === 'bigint') {
    const exact = operator === '+' ? a + b : operator === '-' ? a - b : a * b;
    return bitsOf(exact) > MAX_BITS ? fail('The result is too large') : exact;
  }
  const [x, y] = [toFloat(a), toFloat(b)];
  return operator === '+' ? x + y : operator === '-' ? x - y : x * y;
}

function literal(token: string | undefined): Value {
  if (token === undefined || !/\d/.test(token) || /^0\d*[1-9]\d*$/.test(token)) fail('invalid syntax');
  return token.includes('.') ? Number(token) : BigInt(token);
}

function evaluate(expression: string): Value {
  const tokens = (expression.match(/\d+\.?\d*|\.\d+|\*\*|\/\/|\S/g) ?? []).reverse();
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens.at(-1) ?? '') ? tokens.pop() : undefined;
  const chain = (operand: () => Value, ...operators: string[]): Value => {
    let value = operand();
    for (let next = take(...operators); next; next = take(...operators))
      value = apply(next, value, operand());
    return value;
  };
  const sum = (depth: number): Value => chain(() => chain(() => factor(depth), '*', '/', '//'), '+', '-');
  const atom = (depth: number): Value => {
    if (!take('(')) return literal(tokens.pop());
    const inner = sum(depth + 1);
    return take(')') ? inner : fail('invalid syntax');
  };
  const factor = (depth: number): Value => {
    if (depth > MAX_DEPTH) fail('The expression nests too deeply');
    const sign = take('+', '-');
    if (sign) return sign === '-' ? -factor(depth + 1) : factor(depth + 1);
    const base = atom(depth);
    return take('**') ? apply('**', base, factor(depth + 1)) : base;
  };
  const value = sum(0);
  return tokens.length === 0 ? value : fail('invalid syntax');
}

/** `toFixed` rounds the exact binary value as Python does, except for true ties, which are odd eighths. */
function roundToCents(value: number): number {
  if (Math.abs((value * 8) % 2) !== 1 || Math.abs(value) > 1e13) return Number(value.toFixed(2));
  return (2 * Math.round(value * 50)) / 100;
}

/** A number as Python prints a float. */
export function floatText(value: number): string {
  if (Math.abs(value) >= 1e16) return value.toExponential();
  if (Object.is(value, -0)) return '-0.0';
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export function calculate(expression: string): string {
  if (/[^\d+\-*/(). ]/.test(expression)) fail('Invalid characters in expression');
  if (expression.length > MAX_LENGTH) fail('The expression is too long');
  const value = toFloat(evaluate(expression));
  return floatText(value === 0 ? value : roundToCents(value));
}
