import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { cli, tempDir } from '../../../src/testing/cli.js';

const result = (task, is_resolved, more = {}) => ({
  id: randomUUID(),
  trial_name: `${task}.1-of-1.run`,
  task_id: task,
  instruction: `Do ${task}.`,
  is_resolved,
  failure_mode: 'unset',
  total_input_tokens: 100,
  total_output_tokens: 10,
  agent_started_at: '2025-09-10T07:00:00.000000+00:00',
  agent_ended_at: '2025-09-10T07:01:30.000000+00:00',
  ...more,
});
const run = (...results) => JSON.stringify({ id: randomUUID(), resolved_ids: [], results });
const audit = async (files, ...paths) =>
  (await cli(['audit', ...paths, '--json'], { cwd: tempDir(files) })).json;

it("reads each of the leaderboard's layouts, and counts no trial twice", async () => {
  const both = (more = {}) => [result('a', true, more), result('b', false, more)];
  const metadata = JSON.stringify({
    run_id: 'x',
    agent_name: 'droid',
    model_name: 'anthropic/opus',
    n_attempts: 1,
  });
  const zero = { total_input_tokens: 0, total_output_tokens: 0 };
  const { cells, comparisons, findings } = await audit(
    {
      'one/results.json': run(...both(), ...both()),
      'one/a/a.1-of-2.run/results.json': JSON.stringify(result('a', true)),
      'nested/first/results.json': run(...both(zero)),
      'nested/first/run_metadata.json': metadata,
      'nested/second/results.json': run(...both()),
      'nested/second/run_metadata.json': metadata,
      '20250829_goose_opus/2025-08-25__results.json': run(...both()),
      '20250829_goose_opus/2025-08-26_results.json': run(...both()),
    },
    'one',
    'nested',
    '20250829_goose_opus',
  );
  const common = { trials: 2, planned: 4, passed: 2, turns: null, secondsPerEpisode: { total: 90 } };
  expect(cells).toMatchObject([
    {
      ...common,
      label: 'one',
      model: 'unknown',
      tokens: { agent: { input: 400, output: 40, cached: null } },
    },
    { ...common, label: 'droid', model: 'opus', tokens: { agent: null } },
    { ...common, label: 'goose', model: 'opus', costUsd: { agent: null } },
  ]);
  expect(comparisons.map(({ withheld }) => withheld)).toEqual([null, null, null]);
  expect(findings.map(({ code }) => code)).toEqual(['models_differ']);
});

it('keeps what was planned, and what is unknown', async () => {
  const results = [
    result('a', true, { failure_mode: 'agent_timeout' }),
    result('b', null, { failure_mode: 'parse_error' }),
    result('c', null, { failure_mode: 'unknown_agent_error' }),
    result('d', false, { failure_mode: 'agent_installation_failed' }),
  ];
  const metadata = JSON.stringify({ agent_name: 'mine', task_ids: [...'abcde'] });
  const { cells } = await audit(
    {
      'whole/results.json': run(...results),
      'whole/run_metadata.json': metadata,
      // Killed before it wrote the file of the whole run.
      'killed/run_metadata.json': metadata,
      ...Object.fromEntries(
        results.map((one) => [`killed/${one.task_id}/1/results.json`, JSON.stringify(one)]),
      ),
    },
    'whole/results.json',
    'killed',
  );
  expect(cells[0].episodes.map(({ ending, reward, passed }) => [ending, reward, passed])).toEqual([
    ['timeout', 1, true],
    ['agent_stop', null, false],
    ['other', null, false],
    ['not_run', null, false],
    ['not_run', null, false],
  ]);
  expect(cells[1].episodes).toEqual(cells[0].episodes);
});
