import { expect, test } from 'vitest';
import { calibrationOf, markDecisions } from './calibration.js';

const action = (name) => ({ name, arguments: { id: 1 }, by: 'agent', compareArgs: null });
const decision = (name, probabilities, more = {}) => ({
  turn: 2,
  question: 'Which?',
  options: [
    { text: 'one', call: { name, arguments: { id: 1 } } },
    { text: 'two', call: { name, arguments: { id: 2 } } },
    { text: 'none' },
  ],
  probabilities,
  choice: probabilities.indexOf(Math.max(...probabilities)),
  method: 'logprobs',
  ...more,
});

test('counts only the decisions with real probabilities and a known right option', () => {
  const decisions = [
    decision('ship', [0.4, 0.3, 0.3]),
    decision('ship', [0.3, 0.36, 0.34]),
    decision('ship', [0.1, 0.15, 0.75]),
    decision('ship', [1, 0, 0]),
    decision('ship', [1, 0, 0], { method: 'label' }),
    decision('ship', [1, 0, 0], { turn: 6 }),
    decision('look', [0, 0, 1]),
    decision('refund', [0, 1, 0]),
  ];
  const marked = markDecisions(
    decisions as any,
    { expected: [action('ship'), action('look')] } as any,
    { calls: [{ turn: 5 }], pairing: [0, null] } as any,
    ['ship', 'refund'],
  );
  expect(calibrationOf(marked)).toEqual([
    { from: 0, to: 0.5, decisions: 2, right: 1, meanProbability: 0.38 },
    { from: 0.75, to: 0.9, decisions: 1, right: 0, meanProbability: 0.75 },
    { from: 0.9, to: 1, decisions: 1, right: 1, meanProbability: 1 },
  ]);
  expect(calibrationOf([])).toEqual([]);
});
