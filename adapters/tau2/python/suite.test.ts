import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packagePath } from '../../../src/util/paths.js';
import type { Grader, Suite } from '../../../src/records/suite.js';
import type { Task } from '../../../src/records/task.js';
import type { Turn } from '../../../src/records/transcript.js';
import { tau2Python } from '../../../src/testing/outside.js';
import { openPythonSuite } from './suite.js';

type Step = Pick<Task['expected'][number], 'name' | 'arguments'> & { by?: 'agent' | 'user' };

function opened(domain: string) {
  const held = {} as { suite: Suite };
  beforeAll(async () => void (held.suite = await openPythonSuite(domain, undefined)));
  afterAll(() => held.suite.close());
  return held;
}

/** Plays the steps, or else the expected actions, then says the text. */
async function play(
  suite: Suite,
  id: string,
  given: { steps?: Step[]; text?: string; grader?: Grader } = {},
) {
  const task = (await suite.select(id)).tasks[0]!;
  const environment = await suite.open(task);
  const transcript: Turn[] = [...(environment.history ?? [])];
  for (const { name, arguments: args, by = 'agent' } of given.steps ?? task.expected) {
    const result = await environment.call(name, args, by);
    transcript.push({ by, text: null, calls: [{ id: 'call', name, arguments: args, result }] });
  }
  const unsent = { id: 'bad', name: 'lend', arguments: '{"title', result: { content: 'Error', error: true } };
  transcript.push({ by: 'agent', text: null, calls: [unsent] });
  transcript.push({ by: 'agent', text: given.text ?? task.communicate.join(' '), calls: [] });
  const grade = await environment.grade(transcript, given.grader ?? null);
  await environment.close();
  return { ...grade, environment, task };
}

describe.skipIf(!tau2Python)("a user's own domain", () => {
  const held = opened(packagePath('adapters/tau2/python/fixtures/library.py'));
  const lend = (...titles: string[]) => titles.map((title) => ({ name: 'lend', arguments: { title } }));

  it('has its tools, its sets and its do-nothing floor', async () => {
    expect(held.suite).toMatchObject({ domain: 'library', writeTools: ['lend', 'set_fine'], pinned: null });
    const { tasks } = await held.suite.select('full');
    expect(tasks.map(({ id, heldout, passesIdle }) => [id, heldout, passesIdle])).toEqual([
      ['two', false, false],
      ['fine', false, false],
      ['polite', false, null],
      ['broken', true, true],
    ]);
    expect((await held.suite.select('first:2')).tasks.map(({ id }) => id)).toEqual(['two', 'fine']);
  });

  it('says where the end state differs, and when only in order', async () => {
    expect(await play(held.suite, 'two')).toMatchObject({ reward: 1, stateDiff: [] });
    expect(await play(held.suite, 'two', { steps: lend('Ulysses', 'Emma') })).toMatchObject({
      reward: 0,
      orderOnly: true,
    });
    expect(await play(held.suite, 'two', { steps: lend('Emma', 'Kim') })).toMatchObject({
      reward: 0,
      orderOnly: false,
      stateDiff: [{ path: 'loans.1', expected: 'Ulysses', actual: 'Kim' }],
    });
  });

  it('takes 2 for 2.0, and needs the information to be said', async () => {
    expect((await play(held.suite, 'fine')).reward).toBe(1);
    expect((await play(held.suite, 'fine', { text: 'Bye.' })).reward).toBe(0);
  });

  it('passes an assertion only when a grader does', async () => {
    expect((await play(held.suite, 'polite')).reward).toBeNull();
    expect((await play(held.suite, 'polite', { steps: lend('Emma') })).reward).toBe(0);
    const grader: Grader = async ([, prompt]) => {
      expect(prompt?.content).toContain('The agent is polite.');
      return JSON.stringify({ results: [{ metExpectation: prompt?.content?.includes('Thank you') }] });
    };
    expect((await play(held.suite, 'polite', { grader, text: 'Thank you' })).reward).toBe(1);
    expect((await play(held.suite, 'polite', { grader, text: 'Go away' })).reward).toBe(0);
  });
});

describe.skipIf(!tau2Python)('tau2:mock', () => {
  const held = opened('Mock');

  it('starts from a history, from data and from actions', async () => {
    const { environment, reward } = await play(held.suite, 'update_task_with_message_history');
    expect(reward).toBe(1);
    expect(environment.history?.map(({ by, given, calls }) => [by, given, calls[0]?.result?.error])).toEqual([
      ['user', true, undefined],
      ['agent', true, false],
      ['agent', true, undefined],
    ]);
    for (const id of ['update_task_with_initialization_data', 'update_task_with_initialization_actions']) {
      expect((await play(held.suite, id)).reward).toBe(1);
      expect((await play(held.suite, id, { steps: [] })).reward).toBe(0);
    }
  });
});

describe.skipIf(!tau2Python)('tau2:telecom', () => {
  const held = opened('telecom');

  it("runs the user's tools, and grades by the environment's assertions", async () => {
    const id = '[service_issue]overdue_bill_suspension[PERSONA:Easy]';
    const { reward, environment, task } = await play(held.suite, id);
    expect([reward, task.passesIdle]).toEqual([1, false]);
    expect(environment.userTools?.map((tool) => tool.function.name)).toContain('make_payment');
    expect(held.suite.tools.map((tool) => tool.function.name)).not.toContain('make_payment');
    const alone = await play(held.suite, id, { steps: task.expected.filter(({ by }) => by === 'agent') });
    expect(alone).toMatchObject({ reward: 0, checks: [{ name: 'ENV_ASSERTION', ok: false }] });
  });
});
