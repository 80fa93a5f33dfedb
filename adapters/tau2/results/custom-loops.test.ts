import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli } from '../../../src/testing/cli.js';
import { sharedData } from '../../../src/testing/outside.js';
import { audit, call, dataFolder, results, say, simulation } from './fixtures/results.js';

const codes = (json: any) => [...new Set(json.findings.map(({ code }: any) => code))];

describe.skipIf(!sharedData)('the shared cases', () => {
  const path = (name: string) => join(sharedData!.tau2, '../cases', name);
  const data = () => ['--data', sharedData!.tau2];
  const one = { matched: 1, expected: 1 };

  it.for<[string, object, string[]]>([
    ['guard-refused-write', { regradedPassed: 1 }, []],
    ['calls-inside-code-tool', { actions: one, regradedPassed: 1 }, []],
    ['json-in-a-string', { actions: one }, []],
    [
      'context-overflow-no-reward',
      { complete: true, episodes: [{ ending: 'context_window_exceeded', reward: 0 }] },
      ['no_better_than_noop'],
    ],
    ['consent-without-yes', { passed: 0 }, ['no_better_than_noop', 'early_hangup']],
    ['expected-write-that-fails', { passed: 1 }, ['expected_write_failed']],
    ['older-tau-bench-list', { planned: 1, passed: 1, actions: one }, []],
  ])('%s', async ([name, cell, found]) => {
    const { json } = await cli(['audit', ...data(), path(`${name}.json`), '--json']);
    expect(json.cells).toMatchObject([cell]);
    expect(codes(json)).toEqual(found);
  });

  it('a code tool whose calls are not listed leaves actions and the regrading unknown, in every view', async () => {
    const text = readFileSync(path('calls-inside-code-tool.json'), 'utf8').replace(
      'implied_tool_calls',
      'other',
    );
    const { json, cwd } = await audit({ 'a.json': text }, data());
    expect(json.cells).toMatchObject([
      { passed: 1, actions: { matched: null, expected: 1 }, writes: { matched: null }, regradedPassed: null },
    ]);
    expect(codes(json)).toEqual(['hidden_calls', 'regrade_unknown']);
    for (const args of [
      ['audit', 'a.json', ...data()],
      ['report', 'latest', '--task', 'a'],
    ]) {
      const { stdout } = await cli(args, { cwd });
      expect(stdout).toContain('unknown');
      if (args[0] === 'audit') expect(stdout).toMatch(/^llm_agent +1\.000 +- +- /m);
      expect(stdout).not.toMatch(/0\/1|0 of 1 expected|null|MISSED| matched {2}/);
    }
  });

  it('an Inspect log is refused by name', async () => {
    const { status, stderr } = await cli(['audit', path('inspect-log.eval')]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('is an Inspect log')]);
  });
});

it('a write answered in prose is regraded only when the verdict does not hang on it', async () => {
  const messages = [
    say('user', 'I am ada_moss_1001.'),
    ...call('cancel_reservation', { reservation_id: 'QX41AB' }, 'Held for review.'),
    say('user', '###STOP###'),
  ];
  const file = results({ simulations: [simulation(0, { messages }), simulation(1)] });
  const { json } = await audit({ 'a.json': file }, ['--data', dataFolder()]);
  expect(json.cells[0].episodes.map(({ regradedReward }: any) => regradedReward)).toEqual([null, 1]);
  expect(json.cells[0].regradedPassed).toBeNull();
});

it('conversations that do not fit their task ids come first', async () => {
  const simulations = [simulation(0, { task_id: '1' }), simulation(1, { task_id: '0' })];
  const { json, cwd } = await audit({ 'a.json': results({ simulations }) });
  expect(json.findings[0].code).toBe('task_id_mismatch');
  expect((await cli(['audit', 'a.json'], { cwd })).stdout).toMatch(/^These figures are unreliable/);
});

it('a setting in llm_args that is named like a key changes no figure', async () => {
  const llm_args = { cache_key: 'cancel_reservation', sort_key: 'reservation_id' };
  const { json } = await audit({ 'a.json': results({ agent: { llm_args } }) }, ['--data', dataFolder()]);
  expect(json.cells).toMatchObject([{ writes: { matched: 2, expected: 2 }, regradedPassed: 2 }]);
});

it("tau-bench's runs that write calls as text, or that raised, are read", async () => {
  const kwargs = { order_id: '#W1', reason: 'no longer needed' };
  const task = { instruction: 'Cancel.', actions: [{ name: 'cancel_pending_order', kwargs }], outputs: [] };
  const act = (name: string, args: object) =>
    say('assistant', `Thought:\nSo.\nAction:\n${JSON.stringify({ name, arguments: args })}`);
  const traj = [
    say('user', 'Cancel.'),
    act('cancel_pending_order', kwargs),
    say('user', 'API output: {}'),
    act('respond', { content: 'Done.' }),
    say('user', '###STOP###'),
  ];
  const crash = {
    error: "'name'",
    traceback: 'Traceback (most recent call last):\n  File "a.py"\nKeyError: \'name\'\n',
  };
  const { json } = await audit({
    'react-gpt-4o-0.0_range_0--1_user-gpt-4-llm_0101120000.json': [
      { task_id: 0, trial: 0, reward: 0, info: crash, traj: [] },
      { task_id: 0, trial: 1, reward: 1, info: { task }, traj },
    ],
  });
  expect(json).toMatchObject({ suite: 'tau-bench-retail', user: { model: 'gpt-4' } });
  expect(json.cells).toMatchObject([
    {
      harness: 'react',
      model: 'gpt-4o',
      actions: { matched: 1, expected: 2 },
      episodes: [{ ending: 'harness_exit' }, { turns: 2 }],
    },
  ]);
});
