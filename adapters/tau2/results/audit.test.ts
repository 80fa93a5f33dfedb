import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadEpisode, openRun } from '../../../src/store/runs.js';
import { cli } from '../../../src/testing/cli.js';
import { sharedData } from '../../../src/testing/outside.js';
import { audit, call, dataFolder, results, say, simulation, task } from './fixtures/results.js';

const codes = ({ findings }) => findings.map(({ code }) => code);
const failed = { reward_info: { reward: 0 } };
const crashed = (info) => ({
  termination_reason: 'infrastructure_error',
  reward_info: null,
  messages: [],
  info,
});

describe('audit', () => {
  it('keeps lost episodes in the denominator, and shows what tau2 would print', async () => {
    const simulations = [
      simulation(0),
      simulation(0, { trial: 1, ...crashed({ error_type: 'KeyError', error: "'choice'" }) }),
      simulation(0, { trial: 2, ...crashed({ error_type: 'RateLimitError' }) }),
      simulation(0, { trial: 3, termination_reason: 'timeout', ...failed }),
      simulation(1, { trial: 2, termination_reason: 'user_error', ...failed }),
      simulation(1, { trial: 0, reward_info: null }),
    ];
    const { json, status } = await audit({ 'a.json': results({ simulations, info: { num_trials: 4 } }) });
    expect(status).toBe(0);
    expect(json.cells[0]).toMatchObject({ planned: 8, passed: 1, lost: 6, complete: false, pass1: 0.125 });
    expect(json.cells[0].episodes.map(({ ending }) => ending).join(' ')).toBe(
      'user_stop harness_exit provider_error timeout not_run not_run other not_run',
    );
    expect(openRun(json.runDir).manifest.cells[0].file.tau2Pass1).toBe(0.25);
    expect(json.findings.map(({ message }) => message).join('\n')).toMatch(/tau2 .*0\.25/);
  });

  it('reads a cost of 0 and an absent count as unknown', async () => {
    const { json } = await audit({ 'a.json': results() });
    expect(json.cells[0]).toMatchObject({
      costUsd: { agent: 0.5, user: null },
      requests: { agent: null },
      tokens: { agent: null },
      peakRssMiB: null,
    });
    expect(json.doNothingFloor).toBe(0);
  });

  it('loses no simulation to a repeated trial number, and counts a copy or a rerun once', async () => {
    const simulations = [
      simulation(0),
      simulation(0),
      simulation(0, { id: 'again', ...failed }),
      simulation(1, { id: 'first', ...crashed(null) }),
      simulation(1),
      simulation(1, { id: 'unnumbered', trial: null }),
    ];
    const { json } = await audit({ 'a.json': results({ simulations }) });
    expect(json.cells[0]).toMatchObject({ planned: 4, passed: 3, lost: 0 });
    expect(codes(json).filter((code) => code === 'irregular_trials')).toHaveLength(3);
  });

  it("pairs results by order, and credits neither the task's history nor the wrong party", async () => {
    const args = { reservation_id: 'QX41AB' };
    const history = [say('user', 'Hi'), ...call('get_reservation_details', args, 'given')];
    const [first, second] = [call('a', {}, 'one'), call('b', {}, 'Error: two', { error: true })];
    const messages = [
      ...history,
      { ...first[0], tool_calls: [...first[0].tool_calls, ...second[0].tool_calls] },
      { role: 'tool', tool_messages: [first[1], second[1]] },
      ...call('cancel_reservation', args, 'done', { role: 'user' }),
    ];
    const tasks = [{ ...task(0), initial_state: { message_history: history } }];
    const { json } = await audit({
      'a.json': results({ tasks, simulations: [simulation(0, { messages })] }),
    });
    expect(json.cells[0]).toMatchObject({ toolCalls: 2, actions: { matched: 0 } });
    const { transcript } = loadEpisode(json.runDir, { cell: 0, task: '0', trial: 0 });
    expect(transcript[2].calls.map(({ result }) => result)).toEqual([
      { content: 'one', error: false },
      { content: 'Error: two', error: true },
    ]);
  });

  it("lets a solo agent make the user's actions", async () => {
    const solo = task(0);
    solo.evaluation_criteria.actions[1].requestor = 'user';
    const simulations = [simulation(0, { messages: simulation(0).messages.slice(2, 6) })];
    const file = (user) => results({ tasks: [solo], simulations, user });
    const { json } = await audit({ 'a.json': file({ implementation: 'dummy_user' }), 'b.json': file({}) });
    expect(json.cells.map(({ actions }) => actions.matched)).toEqual([2, 1]);
  });

  it('flags conversations that are filed under the wrong task', async () => {
    const simulations = [simulation(0, { task_id: '1' }), simulation(1, { task_id: '0' })];
    const { json } = await audit({ 'swapped.json': results({ simulations }), 'sound.json': results() });
    expect(json.findings.filter(({ code }) => code === 'task_id_mismatch')).toMatchObject([
      { harness: 'swapped', message: expect.stringContaining('2 conversations') },
    ]);
  });

  it('compares every pair, and warns only of what differs', async () => {
    const mine = results({ agent: { implementation: 'mine' } });
    const same = await audit({ 'a.json': mine, 'b.json': results() });
    expect(same.json.cells.map(({ harness }) => harness)).toEqual(['mine', 'llm_agent']);
    expect(codes(same.json).filter((code) => code.endsWith('_differ'))).toEqual([]);

    const other = results({
      agent: { llm: 'model-b' },
      user: { llm: 'model-v' },
      tasks: [task(0)],
      simulations: [simulation(0)],
    });
    const { json } = await audit({ 'a.json': mine, 'b.json': results(), 'c.json': other });
    expect(json.comparisons).toHaveLength(3);
    expect(codes(json)).toEqual(expect.arrayContaining(['models_differ', 'users_differ', 'tasks_differ']));

    const warmer = await audit({
      'a.json': mine,
      'b.json': results({ agent: { llm_args: { temperature: 1 } } }),
    });
    expect(codes(warmer.json)).toContain('model_settings_differ');
  });
});

describe('regrading', () => {
  it('reports the rewards and tool results that differ, but not the wording of errors', async () => {
    const messages = [
      ...simulation(1).messages.slice(0, 2),
      ...call('get_reservation_details', { reservation_id: 'NONE' }, 'Error: worded otherwise', {
        error: true,
      }),
      ...call('get_reservation_details', { reservation_id: 'ZR77CD' }, '{"cabin": "economy"}'),
    ];
    const file = results({ simulations: [simulation(0), simulation(1, { messages })] });
    const { json } = await audit({ 'a.json': file }, ['--data', dataFolder()]);
    expect(json.cells[0]).toMatchObject({
      passed: 2,
      regradedPassed: 1,
      episodes: [
        { reward: 1, regradedReward: 1, toolMismatches: 0 },
        { reward: 1, regradedReward: 0, toolMismatches: 1 },
      ],
    });
    const { grade } = loadEpisode(json.runDir, { cell: 0, task: '1', trial: 0 });
    expect(grade.stateDiff).toContainEqual({
      path: 'reservations.ZR77CD.status',
      expected: 'cancelled',
      actual: null,
    });
  });

  it('stops replaying a reservation that is cancelled for ever', async () => {
    const cancel = call('cancel_reservation', { reservation_id: 'QX41AB' }, '{}');
    const messages = Array.from({ length: 60 }, () => cancel).flat();
    const { json } = await audit({ 'a.json': results({ simulations: [simulation(0, { messages })] }) }, [
      '--data',
      dataFolder(),
    ]);
    expect(json.cells[0].episodes[0].regradedReward).toBe(0);
    expect(json.cells[0].episodes[0].toolMismatches).toBeLessThan(20);
  });

  it.each([
    ['twoloop data', () => []],
    ['records that the database at hand lacks', () => ['--data', dataFolder([])]],
  ])('is left out, saying why: %s', async (why, flags) => {
    const { json } = await audit({ 'a.json': results() }, flags());
    expect(json.cells[0].regradedPassed ?? null).toBeNull();
    expect(openRun(json.runDir).manifest.suite.notes.join()).toContain(why);
  });
});

describe.skipIf(!sharedData)('recorded result files', () => {
  const expected = sharedData
    ? JSON.parse(readFileSync(join(sharedData.recorded, 'expected.json'), 'utf8'))
    : {};
  const run = (...names) =>
    cli([
      'audit',
      '--json',
      '--data',
      sharedData.tau2,
      ...names.map((name) => join(sharedData.recorded, name)),
    ]);
  const FINDINGS = {
    'telecom-v0-gpt41-tuned.json': /420/,
    'airline-v1-deepseek-5-tasks.json': /5\/5.*10\/13|5 of 5.*10 of 13/,
  };

  it.each(Object.keys(expected))('%s gives the expected figures', async (name) => {
    const { json } = await run(name);
    const { planned, passed, actions, toolCalls, repeats, lost, regradedPassed, episodes } = json.cells[0];
    const { domain } = openRun(json.runDir).manifest.suite;
    const differs = episodes.filter(
      (e) => e.toolMismatches > 0 || (e.regradedReward ?? e.reward) !== e.reward,
    );
    const regrading =
      domain === 'airline' ? { regradedPassed, regradeDiffersOn: differs.map((e) => e.task) } : {};
    expect({ domain, planned, passed, ...actions, toolCalls, repeats, lost, ...regrading }).toEqual(
      expected[name],
    );
    expect(codes(json)).not.toContain('task_id_mismatch');
    if (name in FINDINGS)
      expect(json.findings.some(({ message }) => FINDINGS[name].test(message))).toBe(true);
  });

  it('gives one model in two loops no verdict, since one run is incomplete', async () => {
    const { json } = await run('airline-v0-opus-custom-loop.json', 'airline-v0-opus-reference-loop.json');
    expect(json.cells.map(({ complete }) => complete)).toEqual([true, false]);
    expect(json.comparisons).toMatchObject([{ verdict: null, difference: expect.any(Number) }]);
    expect(codes(json)).not.toContain('models_differ');
  });

  it('refuses the file with no simulations', async () => {
    expect(await run('unusable/no-simulations.json')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no simulations'),
    });
  });
});
