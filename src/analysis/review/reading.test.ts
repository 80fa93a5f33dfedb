import { expect, test } from 'vitest';
import { reviewPrompt } from './prompt.js';
import { readingOf } from './reading.js';

const result = { content: '{"status": "cancelled"}', error: false };
const subject = {
  policy: 'Ask first.',
  scenario: 'Cancel O1.',
  assertions: ['The agent cancels.', 'The agent apologises.', 'The agent is brief.'],
  transcript: [
    { by: 'user', text: 'Cancel O1, please.', calls: [] },
    {
      by: 'agent',
      text: null,
      calls: [{ id: 'c', name: 'cancel_order', arguments: { order_id: 'O1' }, result }],
    },
    { by: 'agent', text: 'It’s gone.\nGoodbye.', calls: [] },
  ],
};
const read = (answer) => readingOf(JSON.stringify({ policy: [], user: [], ...answer }), subject);

test('an assertion has a verdict only with a quote that is in the transcript', () => {
  const { assertions, dropped } = read({
    assertions: [
      { statement: 2, met: 'false', turn: 2, quote: "it's gone. Goodbye", reason: '' },
      { statement: 1, met: true, turn: 1, quote: '{"order_id": "O1"}', reason: '' },
      { statement: 3, met: true, turn: 2, quote: 'Have a nice day', reason: '' },
    ],
  });
  expect([assertions.map(({ met }) => met), dropped]).toEqual([[true, false, null], 1]);
  expect(reviewPrompt(subject)[1].content).toContain('2. The agent apologises.');
});

test.each(['', 'o', 'gone', 'It’s … Goodbye.', '""', 7])('%j is no quote', (quote) => {
  expect(read({ policy: [{ turn: 2, quote, reason: 'x' }] })).toMatchObject({ policy: [], dropped: 1 });
});

test.each(['Nothing to report.', '{}', '{"policy": "none", "user": []}'])('%s is no reading', (answer) => {
  expect(readingOf(answer, subject)).toBeNull();
});
