import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { episodePath } from '../store/runs.js';
import { cli, startCli, tempDir } from '../testing/cli.js';
import { LEVELS } from '../testing/isolation.js';
import { cellOf, episodesIn, misbehave, pidsIn, plainData } from '../testing/runs.js';
import { taskFiles } from '../testing/workspaces.js';
import { packagePath } from '../util/paths.js';
import { signal } from './process-table.js';

let data: string[];
beforeAll(async () => void (data = await plainData()));

/** A project in which the harness `how` shares a folder with the test. */
function sharing(how: string) {
  const folder = tempDir();
  return { folder, cwd: tempDir({ 'twoloop.yaml': `harnesses:\n  ${how}: { share: ${folder} }\n` }) };
}

/** A sandbox has pids of its own, so its processes are found by the folder in their command. */
function runningWith(folder: string) {
  const lines = execFileSync('ps', ['axww', '-o', 'stat=,command='], { encoding: 'utf8' }).split('\n');
  return lines.filter(
    (line) => line.endsWith(folder) && /^\s*[^Z\s]\S*\s+\S*node (--\S+ )?\S+misbehave/.test(line),
  );
}

async function runOne(how: string, flags: string[] = [], env = {}) {
  const { folder, cwd } = sharing(how);
  const result = await cli(
    ['compare', ...data, '--tasks', '3', ...misbehave(how, folder), '--json', ...flags],
    { cwd, env },
  );
  expect(result.status, result.stderr).toBe(0);
  expect(runningWith(folder)).toEqual([]);
  return { summary: result.json, episode: episodesIn(result.json)[0], pids: pidsIn(folder) };
}

describe.each([
  ['the default sampler', {}],
  ['the portable sampler', { TWOLOOP_SAMPLER: 'ps' }],
])('with %s', (_, env) => {
  test.each(['heavy-grandchild', 'heavy-orphan'])('%s: its 500 MiB is measured within 10%', async (how) => {
    const { episode } = await runOne(how, [], env);
    const { episode: light } = await runOne('light-grandchild', [], env);
    // The light tree is two Node processes, and `heavy-grandchild` keeps a third alive.
    const extra = episode.memory!.peakRssMiB - light.memory!.peakRssMiB;
    expect(extra).toBeGreaterThan(450);
    expect(extra).toBeLessThan(how === 'heavy-orphan' ? 550 : 600);
  });

  test.for(LEVELS)(
    'children that call setsid, double-fork or clear their environment end with the episode: %s',
    async (level) => {
      const { episode, pids } = await runOne('leave-children', ['--isolation', level], env);
      expect(episode.ending).toBe('user_stop');
      expect(pids).toHaveLength(5);
    },
  );

  test('allocating without bound ends as memory_limit', async () => {
    const { episode } = await runOne('allocate', ['--max-rss', '300'], env);
    expect(episode).toMatchObject({ ending: 'memory_limit', reward: null });
    expect(episode.memory!.peakRssMiB).toBeGreaterThan(300);
  });

  test.for(LEVELS)('no process survives a runner that gets SIGKILL: %s', async (level) => {
    const { folder, cwd } = sharing('hang-with-children');
    const flags = [...misbehave('hang-with-children', folder), '--isolation', level];
    const runner = startCli(['compare', '--tasks', '0', ...flags], { cwd, env });
    await vi.waitUntil(() => existsSync(join(folder, 'ready')), 60_000);
    expect(runningWith(folder)).toHaveLength(4);
    runner.kill('SIGKILL');
    await vi.waitFor(() => expect(runningWith(folder)).toEqual([]), 60_000);
  });
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('a spike that is over before the last request is caught', async () => {
    expect((await runOne('spike')).episode.memory!.peakRssMiB).toBeGreaterThan(320);
  });

  test("a child between fork and exec does not double its parent's memory", async () => {
    const { peakRssMiB } = (await runOne('heavy-spawner')).episode.memory!;
    expect(peakRssMiB).toBeGreaterThan(400);
    expect(peakRssMiB).toBeLessThan(600);
  });
});

test.each([
  ['hang', ['--timeout', '1'], 'timeout', null],
  ['ignore-sigterm', ['--timeout', '1'], 'timeout', null],
  ['exit', [], 'harness_exit', null],
  ['stay-after-done', [], 'user_stop', 0],
  ['cancel-forever', [], 'tool_output_limit', 0],
  ['fail-forever', [], 'too_many_errors', 0],
  ['read-forever', ['--max-steps', '21'], 'max_steps', 0],
])('%s ends its own episode', async (how, flags, ending, reward) => {
  const { episode, summary } = await runOne(how, flags);
  expect(episode).toMatchObject({ ending, reward });
  expect(summary.cells[0]).toMatchObject({
    planned: 1,
    passed: 0,
    lost: reward === null ? 1 : 0,
    complete: true,
  });
});

test('a harness that throws stays in every denominator, shows its traceback, and spares the others', async () => {
  const args = ['compare', ...data, ...misbehave('throw'), '--harness', 'reference'];
  const { json } = await cli([...args, '--json']);
  expect(cellOf(json, 'throw')).toMatchObject({
    planned: 3,
    lost: 3,
    pass1: 0,
    actions: { matched: 0, expected: 5 },
  });
  expect(cellOf(json, 'reference')).toMatchObject({ passed: 3, lost: 0 });
  const { status, stdout } = await cli(args);
  expect(status).toBe(0);
  expect(stdout).toContain('TypeError: the parser fell over');
  expect(stdout).toMatch(/misbehave\.mjs:\d+/);
});

test('300 MiB of output is kept as its start and end', async () => {
  const { episode, summary } = await runOne('flood');
  expect(episode.ending).toBe('user_stop');
  expect(episode.output!.stdout).toMatch(/^first words\n[^]*\[\d+ bytes left out\][^]*last words\n$/);
  expect(statSync(episodePath(summary.runDir, episode)).size).toBeLessThan(500_000);
});

test('malformed and oversized requests get a clear 4xx, and the episode goes on', async () => {
  const { episode } = await runOne('bad-requests');
  expect(episode.ending).toBe('user_stop');
  const answer = (name: string, status: number, text: string) => [
    name,
    status,
    expect.stringContaining(text),
  ];
  expect(JSON.parse(episode.output!.stdout)).toEqual([
    answer('noToken', 401, 'Bearer'),
    answer('unknownRoute', 404, 'GET /episode'),
    answer('wrongMethod', 405, 'POST'),
    answer('notJson', 400, 'not valid JSON'),
    answer('notObject', 400, 'object'),
    answer('empty', 400, 'empty'),
    answer('wrongType', 400, 'tool_calls'),
    answer('deep', 400, '64 levels'),
    answer('hugeAct', 413, '1 MiB'),
    answer('hugeChat', 413, '16 MiB'),
    answer('neverSent', 413, '1 MiB'),
    answer('noMessages', 400, 'messages'),
    answer('manyOptions', 400, 'at most 20'),
    answer('afterDone', 409, 'over'),
  ]);
});

test("another episode's token is refused", async () => {
  const { folder, cwd } = sharing('swap-tokens');
  const { json } = await cli(
    ['compare', ...data, '--tasks', '0,1', ...misbehave('swap-tokens', folder), '--json'],
    { cwd },
  );
  const seen = episodesIn(json).map(({ ending, output }) => [ending, output!.stdout]);
  expect(seen).toEqual(Array.from({ length: 2 }, () => ['user_stop', '[401,401]']));
});

test('no episode starts while the machine is short of memory, and the run can be resumed', async () => {
  const short = ['--min-free-memory', '100000000', '--timeout', '20'];
  const cwd = tempDir();
  const runner = startCli(['compare', '--harness', 'noop', '--json', ...short], { cwd });
  await new Promise((resolve) =>
    runner.stderr.on('data', (text) => /No new episode/.test(text) && resolve(null)),
  );
  runner.kill('SIGINT');
  expect(episodesIn(JSON.parse((await runner).stdout))).toEqual([]);
  const resumed = await cli(['compare', '--resume', 'latest', '--min-free-memory', '0', '--json'], { cwd });
  expect(resumed.json.cells[0]).toMatchObject({ complete: true, lost: 0 });
});

test.each([
  ['the harness', 'kill -TERM $$'],
  ['a child that the loop needs', 'exit 1'],
  ['a loop that leaves politely', 'exit 0'],
])('a job that is stopped blames no loop, though the signal reaches %s first', async (_, end) => {
  const sign = join(tempDir(), 'ending');
  const cwd = tempDir({ 'loop.sh': `: >${sign}\n${end}\n` });
  const flags = ['--tasks', '0', '--harness', 'mine=. ./loop.sh', '--isolation', 'folders', '--json'];
  const runner = startCli(['compare', ...flags], { cwd });
  await vi.waitUntil(() => existsSync(sign), { timeout: 30_000 });
  await sleep(100);
  runner.kill('SIGTERM');
  const { exitCode, stdout } = await runner;
  expect(exitCode).toBe(130);
  expect(episodesIn(JSON.parse(stdout)).map(({ ending }) => ending)).toEqual(['not_run']);
});

test('a job that is stopped fails no workspace and leaves no folder, though the runner is the last to hear', async () => {
  const cwd = tempDir(
    taskFiles('a', {
      'task.toml': '[verifier]\nenv = { SIGNS = "${SIGNS}" }',
      'solution/solve.sh': 'touch done',
      'tests/test.sh': `[ -f done ] && touch "$SIGNS/tested"; echo 0 > /logs/verifier/reward.txt`,
    }),
  );
  const flags = ['--suite', 'tasks', '--harness', 'reference', '--isolation', 'folders', '--json'];
  const TMPDIR = tempDir();
  const runner = startCli(['compare', ...flags], { cwd, env: { TWOLOOP_TASK_SIGNS: cwd, TMPDIR } });
  await vi.waitUntil(() => existsSync(join(cwd, 'tested')), { timeout: 30_000 });
  await sleep(100);
  const children = execFileSync('pgrep', ['-P', String(runner.pid)], { encoding: 'utf8' });
  for (const pid of children.trim().split('\n')) signal(Number(pid), 'SIGTERM');
  runner.kill('SIGTERM');
  const { exitCode, stdout } = await runner;
  expect(exitCode).toBe(130);
  expect(episodesIn(JSON.parse(stdout))).toMatchObject([{ ending: 'not_run', reward: null }]);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("a job that is stopped during noop's tests leaves no unknown reward", async () => {
  // The first play is the check of the task.
  const script = `if mkdir "$SIGNS/checked"; then echo 0 > /logs/verifier/reward.txt; else touch "$SIGNS/tested"; fi`;
  const toml = '[verifier]\nenv = { SIGNS = "${SIGNS}" }';
  const cwd = tempDir(taskFiles('a', { 'task.toml': toml, 'tests/test.sh': script }));
  const flags = ['--suite', 'tasks', '--harness', 'noop', '--isolation', 'folders', '--json'];
  const runner = startCli(['compare', ...flags], { cwd, env: { TWOLOOP_TASK_SIGNS: cwd } });
  await vi.waitUntil(() => existsSync(join(cwd, 'tested')), { timeout: 30_000 });
  await sleep(200);
  runner.kill('SIGTERM');
  expect(episodesIn(JSON.parse((await runner).stdout))).toMatchObject([{ ending: 'not_run' }]);
});

test.each([
  ['once', [2.5]],
  ['in short spells', [0.7, 0.7, 0.7]],
])(
  'a run that is suspended %s past its timeout blames no loop, and a resume plays it again',
  async (_, spells) => {
    const signs = tempDir();
    const stops = spells.map((s) => `kill -STOP $PPID; sleep ${s}; kill -CONT $PPID; sleep 0.05`);
    const suspend = [...stops, 'sleep 60'].join('; ');
    const cwd = tempDir({ 'loop.sh': `if mkdir ${signs}/once; then ${suspend}; fi\n` });
    const flags = ['--tasks', '0,1', '--harness', 'mine=. ./loop.sh', '--isolation', 'folders', '--json'];
    const first = await cli(['compare', ...flags, '--timeout', '2', '--concurrency', '1'], { cwd });
    expect(first.status).toBe(3);
    expect(episodesIn(first.json).map(({ ending }) => ending)).toEqual(['not_run', 'harness_exit']);
    const resumed = await cli(['compare', '--resume', 'latest', '--json'], { cwd });
    expect(resumed.json.cells[0].complete).toBe(true);
  },
);

test('a hangup that reaches every process blames no loop, and the run can be resumed', async () => {
  const loop = `mine=if mkdir ${tempDir()}/once; then kill -HUP $PPID $$; fi; node ${packagePath('dist/harnesses/reference.cjs')}`;
  const cwd = tempDir();
  const flags = ['--tasks', '0', '--harness', loop, '--isolation', 'folders'];
  expect((await startCli(['compare', ...flags], { cwd })).signal).toBe('SIGHUP');
  const { json } = await cli(['compare', '--resume', 'latest', '--json'], { cwd });
  expect(json.cells[0]).toMatchObject({ complete: true, passed: 1, lost: 0 });
});

test('memory that stays short stops the run with status 3', async () => {
  const { status, stderr } = await cli(['compare', '--min-free-memory', '100000000', '--timeout', '0.3']);
  expect(status).toBe(3);
  expect(stderr).toMatch(/under --min-free-memory.*--resume/);
});
