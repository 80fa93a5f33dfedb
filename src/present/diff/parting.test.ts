import { expect, it } from 'vitest';
import { exchange } from '../report/fixtures/showcase.js';
import { partingOf } from './parting.js';
import { textDiff } from './text-diff.js';

const user = (content) => ({ role: 'user', content });
const round = (id) => [
  { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name: 'read', arguments: '{}' } }] },
  { role: 'tool', tool_call_id: id, content: 'ok' },
];
const ask = (messages, content = 'Yes.', more = {}) => exchange(0, messages, { content }, more);

it('takes no notice of call ids', () => {
  expect(partingOf([ask(round('a'))], [ask(round('b'))])).toEqual({
    request: null,
    messages: null,
    answer: null,
    note: 'Every model request is the same.',
  });
});

it('tells a model that answered otherwise from a loop that asked otherwise', () => {
  const [a, b] = ['Yes.', 'No.'].map((answer) => [
    ask([user('Well?')], answer),
    ask([user('Well?'), user(answer)]),
  ]);
  expect(partingOf(a, b)).toMatchObject({
    answer: { a: 1, lines: ['@@ line 1', '-Yes.', '+No.'] },
    request: { a: 2, b: 2, lines: expect.arrayContaining(['-Yes.', '+No.']) },
  });
});

it('shows a field that the words leave out, and a request that only one run makes', () => {
  const named = partingOf([ask([user('Hi')])], [ask([{ ...user('Hi'), name: 'ann' }])]);
  expect(named.request.lines).toContainEqual(expect.stringMatching(/^\+.*"ann"/));
  const first = ask([user('Hi')]);
  expect(partingOf([first], [first, ask([user('More')])]).request).toMatchObject({ a: null, b: 2 });
});

it('goes on past a change of model, to the first answer and the first messages that differ', () => {
  const [a, b] = ['Yes.', 'No.'].map((answer) => [ask([user('Well?')], answer), ask([user(answer)])]);
  for (const one of b)
    Object.assign(one, { key: 'other', request: { ...one.request, settings: { model: 'n' } } });
  expect(partingOf(a, b)).toMatchObject({
    request: { a: 1, lines: expect.arrayContaining(['+ "model": "n"']) },
    answer: { a: 1 },
    messages: { a: 2, lines: ['@@ line 1', ' [user]', '-Yes.', '+No.'] },
  });
});

it('claims no sameness where nothing was recorded', () => {
  expect(partingOf([ask([user('Hi')])], [ask([], '', { request: null })]).note).toContain(
    'recording was full',
  );
  expect(partingOf([], []).note).toBe('Neither episode has a recorded model request.');
});

it('narrows a long line to its change', () => {
  const [, was, is] = textDiff(
    ...['12', '13'].map((price) => `${'a'.repeat(5000)}${price}${'z'.repeat(5000)}`),
  );
  expect([was, is]).toEqual([
    expect.stringMatching(/^-…a{69}12z{70}…$/),
    expect.stringMatching(/^\+…a{69}13z{70}…$/),
  ]);
});
