import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../util/random.js';
import { answerText, choicePrompt, parseLabel, parseLabels, readChoices } from './choose.js';
import { partsOf } from './request.js';

const texts = ['Cancel it', 'Keep it', 'Ask the user', ...Array.from({ length: 9 }, (_, i) => `Other ${i}`)];
const request = { context: '', question: 'Which?', options: texts.map((text) => ({ text })) };
const read = (content: string | null, tokens?: any[]) => readAll(content, tokens, 1)[0];
const readAll = (content, logprobs, count) =>
  readChoices(
    { parts: partsOf(content), finish: 'stop', tokens: null, logprobs },
    Array(count).fill(request),
    seeded(1),
  );
const token = (text: string, odds: Record<string, number> = {}) => ({
  token: text,
  alternatives: Object.entries(odds).map(([token, p]) => ({ token, logprob: Math.log(p) })),
});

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
  const count = fc.integer({ min: 1, max: 3 });
  const property = fc.property(fc.option(fc.string()), tokens, count, (content, logprobs, questions) => {
    const results = readAll(content, logprobs, questions);
    expect(results).toHaveLength(questions);
    for (const { probabilities, choice } of results) {
      expect(probabilities.reduce((a, b) => a + b)).toBeCloseTo(1);
      expect(probabilities[choice]).toBe(Math.max(...probabilities));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['1: B\n2: A\n3: C', [1, 0, 2]],
  ['1. b\r\n2) a\r\n3 - c\r\n', [1, 0, 2]],
  ['**Question 1:** B\n**Question 2:** A (it fits)\n**Question 3:** C. Ask the user', [1, 0, 2]],
  ['1: B, 2: A, 3: C', [1, 0, 2]],
  ['1B 2A 3C', [1, 0, 2]],
  ['{"1": "B", "2": "A", "3": "C"}', [1, 0, 2]],
  ['3: C\n1: B\n2: Cancel it', [1, 0, 2]],
  ['B\nA\nC', [1, 0, 2]],
  ['<think>1: C</think>1: B\n2: A\n3: C', [1, 0, 2]],
  ['1: C seems likely.\nOn reflection:\n1: B\n2: A\n3: C', [1, 0, 2]],
  ['1: B\n3: C', [1, null, 2]],
  ['1: B\n2:\n3: C', [1, null, 2]],
  ['1: B\n2: Z\n3: I cannot tell\n4: A', [1, null, null]],
  ['B\nA', [null, null, null]],
  ['<think>1: B', [null, null, null]],
])('%j names options %j of three questions', (text, indices) => {
  expect(parseLabels(text, [texts, texts, texts]).map((named) => named?.index ?? null)).toEqual(indices);
});

test('what a built-in model writes for any number of questions is read back', () => {
  const choices = fc.array(fc.nat(texts.length - 1), { minLength: 1, maxLength: 64, size: 'max' });
  const property = fc.property(choices, (taken) => {
    expect(readAll(answerText(taken), [], taken.length).map(({ choice }) => choice)).toEqual(taken);
  });
  fc.assert(property, { seed: 1 });
});

test('each of several questions is scored at its own label, and a skipped one is unparsed', () => {
  const line = (number, label, odds) => [
    token(number, { A: 1 }),
    token(':'),
    token(label, odds),
    token('\n'),
  ];
  const tokens = [...line('1', ' B', { ' B': 0.9, ' A': 0.1 }), ...line('3', ' A', { ' A': 0.6, ' C': 0.4 })];
  const results = readAll('1: B\n3: A\n', tokens, 3);
  expect(results.map(({ method }) => method)).toEqual(['logprobs', 'unparsed', 'logprobs']);
  expect(results[0].probabilities.slice(0, 3)).toEqual([expect.closeTo(0.1), expect.closeTo(0.9), 0]);
  expect(results[2].probabilities.slice(0, 3)).toEqual([expect.closeTo(0.6), 0, expect.closeTo(0.4)]);
});

test('a lone question keeps the prompt that recordings hold, and several share its system message', () => {
  const question = { question: 'Which?', options: [{ text: 'x' }, { text: 'y' }] };
  const [one, two] = [1, 2].map((n) => choicePrompt({ context: 'c', questions: Array(n).fill(question) }));
  expect(one[1]).toEqual({
    role: 'user',
    text: 'Which?\n\nA. x\nB. y\n\nAnswer with the letter of the best option only.',
  });
  expect(two[0]).toEqual(one[0]);
});
