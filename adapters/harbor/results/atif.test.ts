import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { calls, cell, episode, hears, manifest, says, task } from '../../../src/analysis/fixtures/records.js';
import { endingSchema, isLost } from '../../../src/records/episode.js';
import { createRun, episodesOf, openRun, saveEpisode } from '../../../src/store/runs.js';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { harborPython } from '../../../src/testing/outside.js';
import { play } from './atif.js';
import { askHarbor } from './fixtures/harbor-models.js';
import { bashStep, trajectory } from './fixtures/job.js';

const folderOf = (files) =>
  tempDir(Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)])));
const used = (total) => ({ final_metrics: { total_prompt_tokens: total, total_completion_tokens: 1 } });

describe('a trajectory', () => {
  const ask = { source: 'user', message: [{ type: 'text', text: 'Look' }, { type: 'image' }] };
  const delegate = {
    source: 'system',
    observation: { results: [{ subagent_trajectory_ref: [{ trajectory_path: 'sub.json' }] }] },
  };
  const files = {
    'main.json': trajectory([ask, bashStep('one', '1'), delegate], {
      ...used(10),
      continued_trajectory_ref: '/logs/next.json',
    }),
    'sub.json': trajectory([{ source: 'user', message: 'Summarise.' }, bashStep('two', '2')]),
    'next.json': trajectory([{ ...bashStep('one', '1'), is_copied_context: true }, bashStep('three', '3')], {
      ...used(30),
    }),
  };

  it('is joined with its continuation and its subagents, and has no reward', async () => {
    const cwd = folderOf({ ...files, 'other.json': trajectory([bashStep('ls', '')], used(5)) });
    const { transcript } = play(join(cwd, 'main.json'));
    expect(transcript.map(({ text, calls: [call] }) => text ?? call.result.content)).toEqual([
      'Look\n[image]',
      '1',
      '2',
      '3',
    ]);
    const { json } = await cli(['audit', ...readdirSync(cwd), '--json'], { cwd });
    expect(json.tasks).toEqual(['main', 'other']);
    expect(json.cells).toMatchObject([
      {
        label: 'codex',
        toolCalls: 4,
        tokens: { agent: { input: 35 } },
        episodes: [{ reward: null }, { reward: null }],
      },
    ]);
  });

  it('with a part missing has unknown totals, and one that names itself ends', () => {
    const cwd = folderOf({
      'main.json': files['main.json'],
      'loop.json': trajectory([ask], { continued_trajectory_ref: 'loop.json' }),
    });
    expect(play(join(cwd, 'main.json'))).toMatchObject({
      unread: expect.stringContaining('sub.json'),
      usage: { tokens: null },
    });
    expect(play(join(cwd, 'loop.json')).transcript).toHaveLength(1);
  });

  it('keeps results that name no call, and sums its steps when it has no totals', () => {
    const metrics = { prompt_tokens: 4, completion_tokens: 2, cached_tokens: 1, cost_usd: 0.5 };
    const screen = {
      source: 'agent',
      message: '<run>ls</run>',
      observation: { results: [{ content: 'screen' }] },
      metrics,
    };
    const tool_calls = ['a', 'b'].map((id) => ({ tool_call_id: id, function_name: 'keys', arguments: {} }));
    const { transcript, usage } = play(
      join(folderOf({ 'a.json': trajectory([screen, { ...screen, tool_calls }]) }), 'a.json'),
    );
    expect(
      transcript.map((turn) => turn.calls.map(({ name, result }) => `${name} ${result.content}`)),
    ).toEqual([['action screen'], ['keys screen', 'keys ']]);
    expect(usage).toEqual({ requests: null, tokens: { input: 8, output: 4, cached: 2 }, costUsd: 1 });
  });

  it.each([
    ["mini-swe-agent's own format", { info: {}, messages: [], trajectory_format: 'mini-swe-agent-1' }],
    ['a SWE-bench report', { total_instances: 1, resolved_ids: [] }],
    ['ATIF-v1 only', trajectory([ask], { schema_version: 'ATIF-v2.0' })],
  ])('in another format is refused by name: %s', async (name, content) => {
    const { status, stderr } = await cli(['audit', 'a.json'], { cwd: folderOf({ 'a.json': content }) });
    expect([status, stderr]).toEqual([2, expect.stringContaining(name)]);
  });
});

// An export holds no recording, so it cannot say what was refused or where the time went.
const ONLY_ONE_HAS = /^(fingerprint|file$|tau2Pass1|refusedRequests)/;
const kept = (key, value) =>
  ONLY_ONE_HAS.test(key) ? undefined : key.startsWith('seconds') ? value.total : value;
const figuresOf = ({ cells }) => JSON.parse(JSON.stringify(cells, kept));

async function exportAndAudit(cwd) {
  const { files } = (await cli(['export', '--format', 'atif', '--json'], { cwd })).json;
  if (harborPython) expect(await askHarbor('trajectory', files)).toHaveLength(files.length);
  return { files, audited: (await cli(['audit', join(files[0], '..'), '--json'], { cwd })).json };
}

describe('an export', () => {
  it.each([
    ['a conversation', ['--model', 'oracle:0.8', '--trials', '2']],
    ['a workspace', ['--suite', 'code', '--harness', 'reference', '--harness', 'noop']],
  ])('of %s audits to the same figures and marks', async (_, flags) => {
    const { json, cwd } = await cli(['compare', ...flags, '--json']);
    const { files, audited } = await exportAndAudit(cwd);
    expect(files).toHaveLength(json.cells.length * json.cells[0].planned);
    expect(figuresOf(audited)).toEqual(figuresOf(json));
    expect(audited.doNothingFloor).toBe(json.doNothingFloor);
    expect(audited).toMatchObject({ suite: json.suite, set: json.set, user: json.user, tasks: json.tasks });
  });

  it("that lacks a file still charges no tool loop with the oracle's conduct", async () => {
    const { cwd } = await cli(['compare', '--harness', 'reference']);
    const { files } = (await cli(['export', '--format', 'atif', '--json'], { cwd })).json;
    rmSync(files[0]);
    const { json } = await cli(['audit', join(files[0], '..'), '--json'], { cwd });
    expect(json.cells).toMatchObject([{ passed: 2, planned: 3, clean: null }]);
  });

  it.each(['atif', 'tau2'])('as %s keeps a cell incomplete whose requests were refused', async (format) => {
    const cwd = tempDir();
    const error = { fault: 'request', status: 400, code: 'unknown', message: 'No.' };
    const refused = {
      caller: 'agent',
      key: 'k',
      request: null,
      response: null,
      error,
      attempts: 1,
      durationMs: 1,
    };
    saveEpisode(createRun(join(cwd, 'results'), manifest()).dir, episode({ traffic: [refused] }));
    const { files } = (await cli(['export', '--format', format, '--json'], { cwd })).json;
    const { json } = await cli(['audit', files[0], '--json'], { cwd });
    expect(json.cells).toMatchObject([{ hardlyAnswered: true, complete: false }]);
  });

  it('keeps every ending and every kind of turn, and a lost file stays in the denominator', async () => {
    const call = { id: 'same', name: 'look', arguments: {}, result: null };
    const staged = { content: 'Busy', error: true, staged: 'ran' };
    const transcript = [
      { ...says('Earlier.'), given: true },
      hears('Help.'),
      calls('look', '{broken', true),
      { by: 'agent', text: 'Both.', calls: [{ ...call, result: staged, rejected: true }], continued: true },
      { by: 'user', text: null, calls: [{ ...call, result: staged }] },
    ];
    const cwd = tempDir();
    const plan = {
      tasks: [task('0'), task('A/b')],
      trials: endingSchema.options.length,
      cells: [cell('mine')],
      forced: 'a deadline',
    };
    const run = createRun(join(cwd, 'results'), manifest(plan));
    const episodes = endingSchema.options.map((ending, trial) =>
      episode({ task: '0', trial, ending, transcript, reward: isLost(ending) ? null : 1 }),
    );
    for (const one of episodes) saveEpisode(run.dir, one);

    const { files, audited } = await exportAndAudit(cwd);
    expect([...episodesOf(openRun(audited.runDir))].slice(0, episodes.length)).toEqual(episodes);
    expect(audited.forced).toBe('a deadline');
    for (const file of files.slice(1)) rmSync(file);
    const { json } = await cli(['audit', files[0], '--json'], { cwd });
    expect(json.cells).toMatchObject([{ passed: 1, planned: files.length, complete: false }]);
  });
});
