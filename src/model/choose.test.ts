import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../util/random.js';
import { parseLabel, readChoice } from './choose.js';
import { partsOf } from './request.js';

const texts = ['Cancel it', 'Keep it', 'Ask the user', ...Array.from({ length: 9 }, (_, i) => `Other ${i}`)];
const request = { context: '', question: 'Which?', options: texts.map((text) => ({ text })) };
const read = (content: string | null, tokens?: any[]) =>
  readChoice({ parts: partsOf(content), finish: 'stop', tokens: null, logprobs: tokens }, request, seeded(1));

test.each([
  ['B', 1],
  [' b.\n', 1],
  ['**B**', 1],
  ['(C) Ask the user', 2],
  ['B. Keep it', 1],
  ['2 (because the fare is basic)', 1],
  ['12', 11],
  ['The answer is **C**.', 2],
  ['I think option B fits', 1],
  ['A customer wants a refund, so the answer is C', 2],
  ['A is right', 0],
  ['C is right', 2],
  ['<think>A or B?</think>\n\nC', 2],
  ['Let me see.\nB', 1],
  ['{"answer": "B"}', 1],
  ['keep it!', 1],
  ['', null],
  ['I cannot tell', null],
  ["I'm not sure", null],
  ['A difficult question', null],
  ['Z', null],
  ['0', null],
  ['2.5 hours', null],
  ['<think>A', null],
])('%j names option %j', (text, index) => {
  expect(parseLabel(text, texts)?.index ?? null).toBe(index);
});

test('the label is scored where it stands, not at the first token', () => {
  const token = (text: string, odds: Record<string, number>) => ({
    token: text,
    alternatives: Object.entries(odds).map(([token, p]) => ({ token, logprob: Math.log(p) })),
  });
  const tokens = [token('I', { I: 0.9, A: 0.1 }), token(' pick', {}), token(' C', { ' C': 0.6, ' A': 0.2 })];
  const { probabilities, choice } = read('I pick C', tokens);
  expect([choice, probabilities[0], probabilities[2]]).toEqual([
    2,
    expect.closeTo(0.25),
    expect.closeTo(0.75),
  ]);
});

test('any answer at all gives a valid choice and probabilities that sum to 1', () => {
  const alternative = fc.record({
    token: fc.constantFrom('A', 'B', 'Z', ' ', 'x'),
    logprob: fc.oneof(fc.double(), fc.constant(null)),
  });
  const tokens = fc.array(fc.record({ token: fc.string(), alternatives: fc.array(alternative) }));
  const property = fc.property(fc.option(fc.string()), tokens, (content, logprobs) => {
    const { probabilities, choice } = read(content, logprobs);
    expect(probabilities.reduce((a, b) => a + b)).toBeCloseTo(1);
    expect(probabilities[choice]).toBe(Math.max(...probabilities));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
