/** Whole runs on tau2's environments, through the real CLI. */
import { describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../../src/util/paths.js';
import { STOP } from '../../../src/records/suite.js';
import { cli } from '../../../src/testing/cli.js';
import { sharedData, tau2Python } from '../../../src/testing/outside.js';
import { call, startProvider } from '../../../src/testing/provider.js';

const LIBRARY = `tau2:${packagePath('adapters/tau2/python/fixtures/library.py')}`;
const run = (...args: string[]) => cli(args, { env: { TAU2_PYTHON: tau2Python! } });
const compare = async (...args: string[]) =>
  (await run('compare', '--harness', 'reference', '--json', ...args)).json.cells[0];

describe.skipIf(!tau2Python)('tau2:DOMAIN', () => {
  it.skipIf(!sharedData)("scores an erring model's episodes as our own airline does", async () => {
    const flags = ['--data', sharedData!.tau2, '--tasks', '1,3,7,11,14,20,40', '--model', 'oracle:0.7'];
    const theirs = await compare('--suite', 'tau2:airline', ...flags);
    const ours = await compare('--suite', 'tau2-airline', ...flags);
    const scores = ({ episodes }: any) => episodes.map((e: any) => [e.task, e.ending, e.reward, e.matched]);
    expect(scores(theirs)).toEqual(scores(ours));
    expect(new Set(ours.episodes.map(({ reward }: any) => reward))).toEqual(new Set([0, 1]));
  });

  it('lets a model-played user call its own tools', async () => {
    const provider = await startProvider(({ role, index, body }) => {
      if (role !== 'user') return { content: 'OK' };
      const offered = body.tools?.some((tool) => tool.function.name === 'toggle_data');
      const moves = [
        { content: 'I have no data.' },
        { tool_calls: offered ? [call('toggle_data', {})] : [] },
      ];
      return moves[index] ?? { content: STOP };
    });
    onTestFinished(provider.close);
    const task = '[mobile_data_issue]data_mode_off[PERSONA:None]';
    const cell = await compare(
      '--suite',
      'tau2:telecom',
      '--tasks',
      task,
      '--user-model',
      'test',
      '--base-url',
      provider.url,
    );
    expect(cell).toMatchObject({ pass1: 1, actions: { matched: 1, expected: 1 } });
  });

  it('meters the grader', async () => {
    const provider = await startProvider(() => ({ content: '{"results": [{"metExpectation": true}]}' }));
    onTestFinished(provider.close);
    const cell = await compare(
      '--suite',
      LIBRARY,
      '--tasks',
      'polite',
      '--grader-model',
      'judge',
      '--base-url',
      provider.url,
    );
    // One request judges the task's assertion, and one reads the episode for its conduct.
    expect(cell).toMatchObject({ pass1: 1, requests: { grader: 2 } });
    expect(provider.seen.filter(({ role }) => role !== 'check')).toHaveLength(2);
  });

  it('lists expected actions that fail', async () => {
    expect((await run('tasks', '--suite', LIBRARY)).stdout).toMatch(/fail when played: 1 .*broken/);
  });
});
