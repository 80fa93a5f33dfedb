import { expect, test } from 'vitest';
import type { Environment, Move } from '../records/suite.js';
import { Conversation, openingOf } from './conversation.js';

const say = (text: string): Move => ({ text });
const calls = (...names: string[]): Move => ({
  text: 'aside',
  calls: names.map((name) => ({ id: name, name, arguments: '' })),
});

async function start(maxSteps: number, userMoves: Move[], history?: Environment['history']) {
  const environment = {
    history,
    call: async (name: string, _: unknown, by: string) => ({
      content: `${name} by ${by}`,
      error: name === 'bad',
    }),
  } as unknown as Environment;
  const conversation = new Conversation(
    openingOf(environment),
    environment,
    { next: async () => userMoves.shift()! },
    maxSteps,
  );
  expect(await conversation.open()).toBeNull();
  return conversation;
}

test('the greeting is no step, and a stop on the step that reaches the limit comes too late', async () => {
  const moves = () => [say('Hello'), say('Bye ###STOP###')];
  expect(await (await start(4, moves())).act(say('Done'))).toMatchObject({ ending: 'user_stop' });
  expect(await (await start(3, moves())).act(say('Done'))).toMatchObject({ ending: 'max_steps' });
});

test('calls get their results before a limit is checked, and a message does not get its reply', async () => {
  const calling = await start(2, [say('Hello')]);
  expect(await calling.act(calls('a', 'b'))).toMatchObject({ ending: 'max_steps' });
  expect(calling.transcript[2].calls.map(({ result }) => result?.content)).toEqual([
    'a by agent',
    'b by agent',
  ]);
  const speaking = await start(2, [say('Hello'), say('unheard')]);
  expect(await speaking.act(say('Hi'))).toMatchObject({ ending: 'max_steps' });
  expect(speaking.transcript).toHaveLength(3);
});

test("the tenth failed call ends it, the user's own included", async () => {
  const conversation = await start(200, [calls('bad'), say('Hello')]);
  expect(conversation.transcript[1].calls[0].result?.content).toBe('bad by user');
  expect(await conversation.act(calls(...Array<string>(8).fill('bad')))).toBeNull();
  expect(await conversation.act(calls('bad'))).toMatchObject({ ending: 'too_many_errors' });
});

test("a history that ends with the user's message goes straight to the agent", async () => {
  const conversation = await start(200, [], [{ by: 'user', text: 'As I was saying', calls: [] }]);
  expect(conversation.transcript).toEqual([{ by: 'user', text: 'As I was saying', calls: [], given: true }]);
});
