import { expect, test } from 'vitest';
import { cli } from '../../src/testing/cli.js';
import { taskToTell } from '../../src/testing/parallel.js';
import { episodesIn, fixture } from '../../src/testing/runs.js';
import { filled } from './tool-loop.js';

const harnesses = (...ways: string[]) =>
  ways.flatMap((way) => ['--harness', `${way}=node '${fixture('own-ways.mjs')}' ${way}`]);

test('a loop that forces calls, asks on the side or runs scripts is played as the reference is', async () => {
  const { id } = await taskToTell();
  const loops = ['--harness', 'reference', ...harnesses('forced', 'titled', 'script')];
  const { json } = await cli(['compare', ...loops, '--tasks', id, '--json']);
  const [reference, ...others] = episodesIn(json).map(({ reward, transcript }) => ({
    reward,
    turns: transcript.map(({ text, calls }) => [text, calls.map((call) => [call.name, call.arguments])]),
  }));
  expect(reference.reward).toBe(1);
  expect(others).toEqual([reference, reference, reference]);
});

test('a loop that offers it no usable tool is told that, and not that it is no better than noop', async () => {
  const { json, cwd } = await cli([
    'compare',
    ...harnesses('written', 'dead-script'),
    '--tasks',
    '0',
    '--json',
  ]);
  const replayed = await cli(['compare', '--replay', json.runDir, '--json'], { cwd });
  for (const { findings } of [json, replayed.json]) {
    const raised = (wanted: string) =>
      findings.flatMap(({ code, harness, task }: any) => (code === wanted && task === null ? harness : []));
    expect([raised('tools_not_offered'), raised('no_better_than_noop')]).toEqual([
      ['written', 'dead-script'],
      [],
    ]);
  }
});

test('a value is made for each kind of schema', () => {
  const properties = {
    said: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    mood: { enum: ['calm', 'cross'] },
    count: { type: 'integer', minimum: 1 },
    done: { type: ['boolean', 'null'] },
    steps: { type: 'array' },
    extra: { type: 'string' },
  };
  const required = ['said', 'mood', 'count', 'done', 'steps'];
  expect(filled({ properties, required }, 'Hi')).toEqual({
    said: 'Hi',
    mood: 'calm',
    count: 1,
    done: false,
    steps: [],
  });
  expect(JSON.stringify(filled({ properties: { self: { $ref: '#' } } }, 'Hi'))).toContain('Hi');
});
