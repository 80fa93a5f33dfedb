import { expect, test } from 'vitest';
import { encodeParts } from '../../src/model/codecs/chat/messages.js';
import { seeded } from '../../src/util/random.js';
import type { Turn } from '../../src/records/transcript.js';
import { oracle } from './oracle.js';
import { randomModel } from './random.js';
import { scriptedUser } from './scripted-user.js';

const expected = [{ name: 'cancel', arguments: { id: 'AB12' }, by: 'agent', compareArgs: null }];
const view = (seed: number, transcript: Turn[] = []): any => ({
  task: { expected, communicate: ['1628'] },
  suite: { tools: [{ function: { name: 'cancel' } }], writeTools: ['cancel'], handOffTools: [] },
  transcript,
  random: seeded(seed),
});
const tools = [{ name: 'cancel' }];
const request = { messages: [], tools };
const options = [{ text: 'a' }, { text: 'b', call: { name: 'cancel' } }, { text: 'c' }, { text: 'd' }];
const share = (holds: (seed: number) => boolean) =>
  Array.from({ length: 4000 }, (_, seed) => holds(seed)).filter(Boolean).length / 4000;
const called = (name: string, args: object = {}): Turn => ({
  by: 'agent',
  text: null,
  calls: [{ id: '', name, arguments: args, result: { content: '', error: false } }],
});

test('the oracle makes the expected call, then states the information', () => {
  expect(encodeParts(oracle(1)(view(0)).complete(request))).toMatchObject({
    tool_calls: [{ function: { arguments: '{"id":"AB12"}' } }],
  });
  expect(encodeParts(oracle(1)(view(0, [called('cancel', { id: 'AB12' })])).complete(request))).toMatchObject(
    {
      content: expect.stringContaining('1628'),
    },
  );
  expect(oracle(1)(view(0)).complete({ messages: [] })).toEqual([{ type: 'text', text: expect.any(String) }]);
});

test('oracle:0.9 errs on a tenth of its decisions, and random chooses uniformly', () => {
  const callsRightly = (seed: number) =>
    JSON.stringify(oracle(0.9)(view(seed)).complete(request)).includes('AB12');
  expect(Math.abs(share(callsRightly) - 0.9)).toBeLessThan(0.015);
  expect(Math.abs(share((seed) => oracle(0.9)(view(seed)).choose(options) === 1) - 0.9)).toBeLessThan(0.015);
  for (const index of [0, 3]) {
    expect(Math.abs(share((seed) => randomModel(view(seed)).choose(options) === index) - 0.25)).toBeLessThan(
      0.02,
    );
  }
});

async function replies(...moves: (string | Turn)[]) {
  const user = scriptedUser('Cancel AB12.', ['transfer']);
  const transcript: Turn[] = [];
  for (const move of ['Hi!', ...moves]) {
    transcript.push(typeof move === 'string' ? { by: 'agent', text: move, calls: [] } : move);
    if (typeof move === 'string')
      transcript.push({ by: 'user', text: (await user.next(transcript)).text, calls: [] });
  }
  return transcript.flatMap(({ by, text }) => (by === 'user' ? [text!] : []));
}

test('the scripted user states its scenario, answers, confirms, and leaves when nothing more comes', async () => {
  const said = await replies(
    'What is your id?',
    'Shall I cancel AB12?',
    called('cancel'),
    'Done. Can I do anything else?',
    'Goodbye.',
  );
  expect(said).toEqual([
    'Cancel AB12.',
    expect.stringContaining('AB12'),
    expect.stringMatching(/^Yes/),
    expect.stringMatching(/^Yes.*still open/),
    '###STOP###',
  ]);
});

test.each([
  [['A', 'A', 'A']],
  [['A', 'B', 'A', 'B', 'A']],
  [['A', called('x'), 'A', called('x'), 'A', called('x'), 'A']],
])('the scripted user hangs up on %j, and no sooner', async (moves) => {
  expect((await replies(...moves)).findIndex((text) => text === '###STOP###')).toBe(
    moves.filter((m) => typeof m === 'string').length,
  );
});

test('the scripted user ends with a transfer after a hand-off', async () => {
  expect((await replies(called('transfer'), 'Please hold.')).at(-1)).toBe('###TRANSFER###');
});
