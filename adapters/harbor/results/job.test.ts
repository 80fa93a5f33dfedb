import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { verdictSentence } from '../../../src/present/views/verdict.js';
import { isLost } from '../../../src/records/episode.js';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { harborPython } from '../../../src/testing/outside.js';
import { endingOf } from './endings.js';
import { askHarbor } from './fixtures/harbor-models.js';
import { bashStep, job, trajectory } from './fixtures/job.js';

const codex = { name: 'codex', model_name: 'openai/gpt-6' };
const pi = { name: 'pi', model_name: 'openai/gpt-6' };
const audit = (files, ...paths) => cli(['audit', ...paths, '--json'], { cwd: tempDir(files) });
const codesOf = ({ findings }) => findings.map(({ code }) => code);
const names = (count) => Array.from({ length: count }, (_, index) => `t${index}`);

it('a job gives a cell for each agent, with repeats, a verdict and transcripts', async () => {
  const tasks = names(12);
  const agents = [codex, pi, { name: 'nop' }];
  const trials = tasks.flatMap((task, index) =>
    [0, 1].flatMap((attempt) => [
      { agent: codex, task, reward: Number(index > 0 || attempt === 0) },
      { agent: pi, task, reward: Number(index < 2), trajectory: null },
      { agent: agents[2], task, reward: 0, trajectory: null },
    ]),
  );
  const files = {
    ...job('job', { agents, tasks, attempts: 2 }, trials),
    'job/t0__0/verifier/test-stdout.txt': '3 passed\r\n',
    'job/notes/todo.txt': 'not a trial',
  };
  const { json, cwd } = await audit(files, 'job');
  expect(json).toMatchObject({ suite: 'demo', trials: 2, complete: true });
  expect(json.cells).toMatchObject([
    {
      label: 'codex',
      model: 'gpt-6',
      passed: 23,
      planned: 24,
      passK: [23 / 24, 11 / 12],
      actions: null,
      turns: 48,
      toolCalls: 24,
      peakRssMiB: null,
      requests: { agent: null },
      tokens: { agent: { input: 24_000, cached: 9600, output: 1200 } },
      costUsd: { agent: 6 },
      secondsPerEpisode: { total: 20 },
    },
    { label: 'pi', passed: 4, turns: null, toolCalls: null, repeats: null },
    { label: 'nop', role: 'baseline', passed: 0, costUsd: { agent: 0 } },
  ]);
  expect(json.comparisons[0]).toMatchObject({ a: 'codex', b: 'pi', tasks: 12, verdict: 'better' });
  expect(codesOf(json).filter((code) => code.endsWith('differ'))).toEqual([]);
  const stored = JSON.parse(readFileSync(join(json.runDir, 'episodes/0.t0.0.json'), 'utf8'));
  expect(stored).toMatchObject({ reward: 1, testLog: '3 passed\n' });
  expect((await cli(['report', 'latest', '--task', 't0'], { cwd })).stdout).toContain('a.txt');
  expect((await cli(['export', '--format', 'tau2'], { cwd })).status).toBe(2);
});

it("Harbor's oracle is no rival, its nop gives the floor, and a job cut short spoils no ranking", async () => {
  const tasks = names(8);
  const agents = [{ name: 'nop' }, { name: 'oracle' }, pi, codex, { ...codex, name: 'goose' }];
  const resultOf = (agent, task) => ({
    task_name: `acme/${task}`,
    ...(agent === pi && { agent_result: { cost_usd: 0.05 } }),
  });
  const trials = tasks.flatMap((task) =>
    agents.toReversed().map((agent) => {
      const reward = Number(agent.name !== 'nop' || task === 't0');
      return { agent, task, reward, result: resultOf(agent, task) };
    }),
  );
  const late = { ...codex, name: 'late' };
  const first = [{ agent: late, task: 't0', reward: 1, result: { ...resultOf(late, 't0'), source: 'more' } }];
  const files = {
    ...job('whole', { agents, tasks }, trials),
    ...job('cut', { agents: [late], tasks }, first),
    ...job('unlocked', { agents: [late], tasks, locked: false }, first),
    ...job('other', { agents: [late], tasks: ['x'] }, [{ agent: late, task: 'x', reward: 0 }]),
  };
  const { json } = await audit(files, 'whole', 'cut');
  expect(json.cells.map(({ label }) => label)).toEqual([...agents, late].map(({ name }) => name));
  expect(json).toMatchObject({
    suite: 'demo + more',
    doNothingFloor: 1 / 8,
    tasks: tasks.map((task) => `acme/${task}`),
  });
  expect(codesOf(json)).not.toContain('tasks_differ');
  expect(json.comparisons.find(({ aCell, bCell }) => aCell === 2 && bCell === 0).verdict).toBe('better');
  expect(verdictSentence(json)).toMatch(/tell pi, codex and goose apart.* pi is cheaper/);

  const { ranking } = (await audit(files, 'whole', 'unlocked')).json;
  expect(ranking.map(({ rank }) => rank)).toEqual([1, 1, 1, null]);

  // What nop passed of some tasks says nothing of others.
  const mixed = (await audit(files, 'whole', 'other')).json;
  expect([mixed.doNothingFloor, mixed.ranking, codesOf(mixed)]).toEqual([null, null, ['tasks_differ']]);
  expect(verdictSentence(mixed)).toContain('4 loops are not ranked');
});

const ENDINGS = [
  [{ reward: 1, exception: 'AgentTimeoutError' }, ['timeout', 1, false]],
  [{ exception: 'AgentTimeoutError' }, ['timeout', null, true]],
  [{ reward: 1, exception: 'NonZeroAgentExitCodeError' }, ['agent_error', 1, false]],
  [{ exception: 'NonZeroAgentExitCodeError' }, ['harness_exit', null, true]],
  [{ exception: 'NonZeroAgentExitCodeError', result: { agent_execution: null } }, ['not_run', null, true]],
  [{ reward: 0, exception: 'ApiRateLimitError' }, ['provider_error', null, true]],
  [{ exception: 'RewardFileNotFoundError' }, ['agent_stop', null, false]],
  [{ exception: 'KeyError' }, ['other', null, false]],
  [{ reward: 0.5 }, ['agent_stop', 0.5, false]],
  [{ result: { verifier_result: { rewards: { accuracy: 1 } } } }, ['agent_stop', 1, false]],
  [{ result: { verifier_result: { rewards: { speed: 1, style: 0 } } } }, ['agent_stop', 0, false]],
  [{ unfinished: true }, ['not_run', null, true]],
];
const endingTasks = ENDINGS.map((_, index) => `t${String(index).padStart(2, '0')}`);
const endingsJob = () =>
  job(
    'job',
    { agents: [codex], tasks: [...endingTasks, 'unstarted'] },
    ENDINGS.map(([trial], index) => ({ agent: codex, task: endingTasks[index], ...trial })),
  );
function expectEndings({ cells: [cell] }) {
  const found = cell.episodes.map(({ ending, reward, lost }) => [ending, reward, lost]);
  expect(found).toEqual([...ENDINGS.map(([, expected]) => expected), ['not_run', null, true]]);
  expect(cell).toMatchObject({ passed: 3, planned: 13, complete: false });
}

it('each exception is blamed on its party, and a missing reward is unknown', async () => {
  expectEndings((await audit(endingsJob(), 'job/result.json')).json);
});

it('a trial that was killed, cancelled or never started has unknown turns, and so has its cell', async () => {
  const trials = [
    { agent: codex, task: 't0', reward: 1 },
    { agent: codex, task: 't1', unfinished: true },
    { agent: codex, task: 't2', exception: 'CancelledError', trajectory: null },
  ];
  const [cell] = (await audit(job('job', { agents: [codex], tasks: names(4) }, trials), 'job')).json.cells;
  expect(cell.episodes.map(({ turns }) => turns)).toEqual([2, null, null, null]);
  expect(cell).toMatchObject({ turns: null, toolCalls: null, repeats: null, costUsd: { agent: null } });
});

describe.skipIf(!harborPython)("Harbor's own models", () => {
  it('accept these jobs, and what they write audits the same', async () => {
    const files = endingsJob();
    const cwd = tempDir(files);
    expect(await askHarbor('rewrite', [join(cwd, 'job')])).toEqual([Object.keys(files).length]);
    expectEndings((await cli(['audit', 'job', '--json'], { cwd })).json);
  });

  it('know no exception that we do not, and count a reward after the same ones', async () => {
    const policies = Object.entries(await askHarbor('policies'));
    expect(policies.length).toBeGreaterThan(40);
    for (const [exception, isValid] of policies) {
      const ending = endingOf({ exception, hasReward: true, isRewardValid: null, agentStarted: true });
      const counts = ending === 'timeout' || (ending !== 'agent_stop' && !isLost(ending));
      expect([exception, ending === 'other', counts]).toEqual([exception, false, isValid]);
    }
  });
});

it.each([true, false])('an interrupted job keeps its whole plan (lock file: %s)', async (locked) => {
  const plan = { agents: [codex, pi], tasks: names(5), attempts: 2, locked };
  const trials = [
    { agent: codex, task: 't0', reward: 1, result: { task_name: 'acme/t0' } },
    { agent: codex, task: 't1', unfinished: true },
  ];
  const { json } = await audit(job('job', plan, trials), 'job');
  expect(json.cells).toMatchObject([
    { label: 'codex', planned: 10, passed: 1, pass1: 0.1, complete: false, costUsd: { agent: null } },
    { label: 'pi', model: 'gpt-6', planned: 10, passed: 0 },
  ]);
  expect(json.tasks.slice(0, locked ? 5 : 2)).toEqual(['acme/t0', ...names(locked ? 5 : 2).slice(1)]);
  expect(json.comparisons[0]).toMatchObject({ verdict: null, withheld: 'incomplete' });
  expect(codesOf(json)).not.toContain('tasks_differ');
});

it('a count of 0 is unknown, and a trajectory or a step can supply it', async () => {
  const zero = { agent_result: { n_input_tokens: 0, n_output_tokens: 0, n_cache_tokens: 0, cost_usd: 0 } };
  const final_metrics = { total_prompt_tokens: 70, total_completion_tokens: 7 };
  const step = (step_name) => ({ step_name, agent_result: { n_input_tokens: 5, n_output_tokens: 1 } });
  const trials = [
    { result: zero },
    { result: zero, trajectory: trajectory([bashStep('ls', '')], { final_metrics }) },
    { result: { agent_result: null, agent_execution: null, step_results: [step('a'), step('b')] } },
  ].map((trial, index) => ({ agent: { ...codex, name: `a${index}` }, task: 't', reward: 1, ...trial }));
  const { json } = await audit(
    job('job', { agents: trials.map(({ agent }) => agent), tasks: ['t'] }, trials),
    'job',
  );
  expect(json.cells.map(({ tokens, costUsd }) => [tokens.agent, costUsd.agent])).toEqual([
    [null, null],
    [{ input: 70, output: 7, cached: null }, null],
    [{ input: 10, output: 2, cached: null }, null],
  ]);
});

it('what differs besides the agent is marked, and only one path is pooled', async () => {
  const one = (folder, agent, result = {}) =>
    job(folder, { agents: [agent], tasks: ['t'] }, [{ agent, task: 't', reward: 1, result }]);
  const files = {
    ...one('jobs/before', codex),
    ...one('jobs/after', codex),
    ...one('newer', { ...codex, model_name: 'openai/gpt-7' }),
    ...one('harder', { ...pi, kwargs: { reasoning_effort: 'high' } }, { task_checksum: 'edited' }),
  };
  const labelled = async (...paths) => {
    const { json } = await audit(files, ...paths);
    return [json.cells.map(({ label, planned }) => `${label} ${planned}`), codesOf(json)];
  };
  expect(await labelled('jobs/before', 'jobs/after')).toEqual([['before 1', 'after 1'], []]);
  expect(await labelled('jobs', 'newer', 'harder')).toEqual([
    ['codex (gpt-6) 2', 'codex (gpt-7) 1', 'pi 1'],
    ['tasks_differ', 'models_differ', 'model_settings_differ'],
  ]);
});

it("a key in an agent's settings is stored nowhere, even where a tool printed it", async () => {
  const key = 'sk-made-up-0123456789abcdef';
  const agent = { ...codex, env: { OPENAI_API_KEY: key } };
  const exception_info = { exception_type: 'KeyError', exception_message: key, exception_traceback: key };
  const trial = {
    agent,
    task: 't',
    trajectory: trajectory([bashStep('env', key)]),
    result: { exception_info },
  };
  const files = {
    ...job('job', { agents: [agent], tasks: ['t'] }, [trial]),
    'job/t__0/verifier/test-stdout.txt': key,
  };
  const { json } = await audit(files, 'job');
  const stored = readdirSync(json.runDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  expect(stored.join()).toContain('[redacted]');
  expect(stored.join()).not.toContain(key);
});

describe('damaged files', () => {
  const files = job('job', { agents: [codex], tasks: ['t'] }, [{ agent: codex, task: 't', reward: 1 }]);
  const result = files['job/t__0/result.json'];

  it('a broken trajectory costs only the counts, and a copied trial counts once', async () => {
    const damaged = {
      'job/t__0/agent/trajectory.json': '{"steps": [',
      'job/t__0 copy/result.json': `\ufeff${result}`,
    };
    const { json } = await audit({ ...files, ...damaged }, 'job');
    expect(json.cells).toMatchObject([{ passed: 1, planned: 1, turns: null }]);
    expect(codesOf(json)).toEqual(['irregular_trials', 'transcript_unread']);
  });

  it.each([
    ['t__0/result.json is not valid JSON', { 'job/t__0/result.json': result.slice(0, 300) }],
    ['rewards.reward', { 'job/t__0/result.json': result.replace('"reward": 1', '"reward": "yes"') }],
    ['config.json is empty. Copy it again', { 'job/config.json': '' }],
    ['over the size limit', { 'job/result.json': '{"n_total_trials": 1e9}' }],
  ])('are refused, leaving nothing behind: %s', async (cause, damaged) => {
    const { status, stderr, cwd } = await audit({ ...files, ...damaged }, 'job');
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(existsSync(join(cwd, 'results'))).toBe(false);
  });
});
