/** The order of overlapping moves and the moment of a limit, where a test must control the timing. */
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { partsOf } from '../model/request.js';
import type { CallOrder } from '../records/episode.js';
import type { Environment } from '../records/suite.js';
import { Conversation, openingOf } from './conversation.js';
import { ConversationMoves } from './conversation-moves.js';
import { EpisodeState } from './ending.js';
import { ORDER_GRACE_MS } from './move-queue.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** The model has answered with these calls, such as `write 1`. */
function answered(names: string[], maxSteps = 200, recorded?: CallOrder[]) {
  const ran: string[] = [];
  const environment = {
    async call(name: string, { n }: { n: number }) {
      ran.push(`${name} ${n}`);
      return { content: `result ${n}`, error: false };
    },
  } as unknown as Environment;
  const user = { next: async () => ({ text: `${ran.length} ran` }) };
  const transcript = openingOf(environment);
  const conversation = new Conversation(transcript, environment, user, maxSteps);
  const brief = { policy: '', tools: [], writeTools: ['write'] };
  const state = new EpisodeState();
  const moves = new ConversationMoves(state, conversation, brief, recorded);
  const sent = (text: string) => ({
    id: null,
    name: text.split(' ')[0],
    arguments: `{"n": ${text.split(' ')[1]}}`,
  });
  moves.answers.note(
    partsOf(
      'Aside',
      names.map((text) => ({ ...sent(text), id: text })),
    ),
    { messages: [] },
  );
  const turns = () => transcript.slice(2).map(({ text, calls }) => [text, ...calls.map(({ id }) => id)]);
  return { moves, state, ran, turns, sent, call: (text: string) => moves.call(sent(text)) };
}

test("writes run in the model's order, whichever arrives first", async () => {
  const order = ['write 1', 'read 2', 'write 3'];
  const { call, ran, turns } = answered(order);
  const results = await Promise.all(order.toReversed().map(call));
  expect(results.map(({ content }) => content)).toEqual(['result 3', 'result 2', 'result 1']);
  expect([ran, turns()]).toEqual([order, [['Aside', ...order]]]);
});

test("reads wait for no read, and are listed in the model's order", async () => {
  const { call, turns } = answered(['read 1', 'read 2', 'read 3']);
  for (const name of ['read 3', 'read 1', 'read 2']) await call(name);
  expect(turns()).toEqual([['Aside', 'read 1', 'read 2', 'read 3']]);
});

test('a call that never comes holds the rest up only briefly, and speech waits for them', async () => {
  const { moves, call, ran, turns } = answered(['write 1', 'write 2', 'write 3']);
  const replies = Promise.all([call('write 3'), call('write 2'), moves.say('Done')]);
  await vi.advanceTimersByTimeAsync(ORDER_GRACE_MS);
  expect((await replies)[2].content).toBe('2 ran');
  expect(ran).toEqual(['write 2', 'write 3']);
  expect(turns()[0]).toEqual(['Aside', 'write 2', 'write 3']);
  expect(moves.queue).toMatchObject({ heldMs: ORDER_GRACE_MS, callOrders: [{ answer: 0, order: [1, 2] }] });
});

test("a replay keeps the model's order when a call comes later than it did in the recording", async () => {
  const { call, ran } = answered(['write 1', 'write 2'], 200, []);
  const second = call('write 2');
  await vi.advanceTimersByTimeAsync(5 * ORDER_GRACE_MS);
  await Promise.all([call('write 1'), second]);
  expect(ran).toEqual(['write 1', 'write 2']);
});

test('a replay does not wait for a call that the recorded loop left out', async () => {
  const { call, ran } = answered(['write 1', 'write 2'], 200, [{ answer: 0, order: [1] }]);
  await call('write 2');
  expect(ran).toEqual(['write 2']);
});

test('overlapping /act requests are queued', async () => {
  const { moves, sent, turns } = answered([]);
  const act = (name: string) => moves.act({ text: null, calls: [sent(name)] });
  await Promise.all([act('read 1'), act('read 2')]);
  expect(turns()).toEqual([
    [null, 'call_1'],
    [null, 'call_2'],
  ]);
});

test("a repeated call is the loop's own, and text that was said is not counted again", async () => {
  const { moves, call, turns } = answered(['read 1']);
  await moves.say('Aside');
  await call('read 1');
  await call('read 1');
  expect(turns()).toEqual([['Aside'], ['0 ran'], [null, 'read 1'], [null, 'call_1']]);
});

test.each<[string, (moves: ConversationMoves) => unknown]>([
  ['asks the model', (moves) => moves.beforeRequest(null)],
  ['speaks', (moves) => moves.say('Hello')],
  ['makes a call of its own', (moves) => moves.call({ id: null, name: 'other', arguments: '{}' })],
])('a limit holds when the loop leaves out a call and then %s', async (_, next) => {
  const { moves, state, call, turns } = answered(['read 1', 'read 2'], 3);
  expect((await call('read 1')).done).toBe(false);
  expect(moves.turns.pendingEnd?.ending).toBe('max_steps');
  await next(moves);
  expect((await state.ended).ending).toBe('max_steps');
  expect(turns()).toEqual([['Aside', 'read 1']]);
});
