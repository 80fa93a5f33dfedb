import { appendFileSync, chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { scoringHash } from '../../src/records/task.js';
import { cli, startCli, tempDir } from '../../src/testing/cli.js';
import { episodesIn } from '../../src/testing/runs.js';
import { taskFiles } from '../../src/testing/workspaces.js';
import { openWorkspaceSuite } from './suite.js';
import { readTask } from './task.js';

const OPTIONS = { isolation: 'sandbox', out: 'results', maxRss: 4096, notice() {} } as const;
const open = (files: Record<string, string>, path = 'tasks') =>
  openWorkspaceSuite(join(tempDir(files), path), OPTIONS);
const read = (files: Record<string, string>) => readTask(join(tempDir(taskFiles('a', files)), 'tasks/a'));
const inSplit = (id: string, split: string) =>
  taskFiles(id, { 'task.toml': `[metadata]\nsplit = "${split}"` });

test('sets come from split, and one task is a suite too', async () => {
  const suite = open({
    ...taskFiles('a'),
    ...inSplit('b', 'dev3'),
    ...inSplit('c', 'Heldout'),
    'tasks/README.md': '',
  });
  const idsOf = async (set: string) =>
    (await suite.select(set)).tasks.map(({ id, heldout }) => id + (heldout ? '!' : ''));
  expect(await Promise.all(suite.sets.map(idsOf))).toEqual([['b'], ['a', 'b'], ['c!'], ['a', 'b', 'c!']]);
  expect((await open(taskFiles('a'), 'tasks/a').select('dev3')).tasks).toMatchObject([{ id: 'a' }]);
});

test('files with a BOM and CRLF read like clean ones, without the canary', () => {
  const { task } = read({
    'task.toml': '\ufeff[metadata]\r\ncategory = "fix"\r\n[agent]\r\ntimeout_sec = "90.0"\r\n',
    'instruction.md': '\ufeff<!-- a CANARY string -->\r\n\r\n# Title\r\nDo it.\r\n',
  });
  expect(task).toMatchObject({ scenario: '# Title\nDo it.', family: 'fix', timeoutS: 90 });
});

test('a task is another when its files or tests change, and the same when only its solution does', () => {
  const hashOf = (files: Record<string, string>) => scoringHash(read(files).task);
  expect(hashOf({ 'solution/solve.sh': ':' })).toBe(hashOf({}));
  const changes = [
    {},
    { 'tests/more.txt': '' },
    { 'environment/notes.txt': '' },
    { 'task.toml': '[agent]\ntimeout_sec = 1' },
  ];
  expect(new Set(changes.map(hashOf)).size).toBe(4);
});

test('a task is also another when a file becomes executable, or a test that it links to changes', () => {
  const cwd = tempDir({ ...taskFiles('a'), 'common.sh': '' });
  const folder = join(cwd, 'tasks/a');
  symlinkSync('../../../common.sh', join(folder, 'tests/common.sh'));
  const before = readTask(folder);
  appendFileSync(join(cwd, 'common.sh'), 'exit');
  expect(readTask(folder).task.filesHash).not.toBe(before.task.filesHash);
  chmodSync(join(folder, 'environment/notes.txt'), 0o755);
  expect(readTask(folder).environmentHash).not.toBe(before.environmentHash);
});

test.each([
  ['a compose file', { 'environment/docker-compose.yaml': '' }],
  ['steps', { 'task.toml': '[[steps]]\nname = "one"' }],
  ['GPUs', { 'task.toml': '[environment]\ngpus = 1' }],
  ['MCP servers', { 'task.toml': '[[environment.mcp_servers]]\nname = "m"' }],
  ['a health check', { 'task.toml': '[environment.healthcheck]\ncommand = "true"' }],
  ['a separate environment for its tests', { 'task.toml': '[verifier]\nenvironment_mode = "separate"' }],
  ['a list of allowed hosts', { 'task.toml': '[agent]\nnetwork_mode = "allowlist"' }],
  ['a user other than root', { 'task.toml': '[agent]\nuser = "dev"' }],
  ['a user other than root', { 'environment/Dockerfile': 'FROM a\nUSER root\nUSER dev:dev\n' }],
  ['an ENTRYPOINT', { 'environment/Dockerfile': 'FROM a\r\nENTRYPOINT ["/start.sh"]\r\n' }],
  ['an ENTRYPOINT', { 'environment/Dockerfile': 'from a\n  entrypoint\t["/start.sh"]\n' }],
  [
    'a user other than root',
    {
      'environment/Dockerfile':
        'from a\nUser dev\nrun python <<EOF\nfrom os import path\nEOF\nrun echo \\\n user root',
    },
  ],
  ['the system windows', { 'task.toml': '[environment]\nos = "Windows"' }],
])('%s is not supported', (need, files) => {
  expect(read(files).unsupported).toEqual([need]);
});

test('settings that ask for nothing are no reason to refuse', () => {
  const toml = '[agent]\nuser = "root"\n[environment]\ngpus = 0\nmcp_servers = []\ncpus = 2';
  const Dockerfile = 'FROM a AS build\nENTRYPOINT x\nFROM b\nUSER dev\nUSER root\n';
  expect(read({ 'task.toml': toml, 'environment/Dockerfile': Dockerfile }).unsupported).toEqual([]);
});

test.each([
  [{ 'task.toml': '[agent' }, /task\.toml is not valid TOML/],
  [{ 'task.toml': '[agent]\ntimeout_sec = "soon"' }, /agent\.timeout_sec/],
  [{ 'task.toml': '[environment]\nnetwork_mode = "none"' }, /no-network/],
  [{ 'instruction.md': '\n' }, /instruction\.md is empty/],
])('a faulty task names its cause: %j', (files, message) => {
  expect(() => read(files)).toThrow(message);
});

test('a task that lacks its settings or its tests is not skipped', () => {
  expect(() => open({ ...taskFiles('a'), 'tasks/b/instruction.md': 'Do it.' })).toThrow(
    /b\/task\.toml.*may be empty/,
  );
  const folder = join(tempDir(taskFiles('a')), 'tasks/a');
  rmSync(join(folder, 'tests/test.sh'));
  expect(() => readTask(folder)).toThrow(/tests\/test\.sh/);
});

test('a task that is edited during a run is named', () => {
  const cwd = tempDir({ ...taskFiles('a'), ...taskFiles('b') });
  const suite = openWorkspaceSuite(join(cwd, 'tasks'), OPTIONS);
  appendFileSync(join(cwd, 'tasks/b/tests/test.sh'), '\n');
  expect(suite.editedFiles!()).toEqual(['b']);
});

test('a task gets only the variables that the user hands over, and the network that it names', async () => {
  const toml =
    '[environment]\nallow_internet = false\nenv = { A = "${PATH:-none}" }\n[verifier]\nenv = { B = "${JUDGE}" }';
  const worldOf = async () => {
    const suite = open(taskFiles('a', { 'task.toml': toml }));
    return suite.workspaceOf!((await suite.select('a')).tasks[0]!);
  };
  await expect(worldOf()).rejects.toThrow(/TWOLOOP_TASK_JUDGE/);
  vi.stubEnv('TWOLOOP_TASK_JUDGE', 'given');
  expect(await worldOf()).toMatchObject({
    env: { A: 'none' },
    hasNetwork: false,
    tests: { env: { B: 'given' }, hasNetwork: false },
  });
  vi.unstubAllEnvs();
});

test('tasks --check finds each fault, and a run refuses an unsupported task before it starts', async () => {
  const cwd = tempDir({
    ...taskFiles('sound'),
    ...taskFiles('free', { 'environment/done': '' }),
    ...taskFiles('unsolved', { 'solution/solve.sh': 'echo broken; exit 1' }),
    ...taskFiles('slow', { 'task.toml': '[agent]\ntimeout_sec = 0.2', 'solution/solve.sh': 'sleep 60' }),
    ...taskFiles('silent', { 'tests/test.sh': ':' }),
    ...taskFiles('gpu', { 'task.toml': '[environment]\ngpus = 1' }),
  });
  const check = await cli(['tasks', '--suite', 'tasks', '--check', '--json'], { cwd });
  expect(check.status).toBe(2);
  expect(check.json.problems.map(({ task, code }: any) => `${task} ${code}`).sort()).toEqual([
    'free passes_idle',
    'gpu unsupported',
    'silent no_reward',
    'silent solution_fails',
    'slow solution_fails',
    'unsolved solution_fails',
  ]);
  expect(check.json.problems.find(({ task }: any) => task === 'slow').message).toContain('after 0.2 s');
  const run = await cli(['compare', '--suite', 'tasks', '--tasks', 'full'], { cwd });
  expect(run).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/gpu needs GPUs[^]*--tasks supported/),
  });
});

test('a run that is interrupted while its tasks are played learns its floor and faults on resume', async () => {
  const cwd = tempDir({
    ...taskFiles('early', { 'environment/done': '' }),
    ...taskFiles('free', {
      'task.toml': '[verifier]\nenv = { SIGNS = "${SIGNS}" }',
      'tests/test.sh': 'mkdir "$SIGNS/played" && sleep 60; echo 1 > /logs/verifier/reward.txt',
    }),
  });
  const where = { cwd, env: { TWOLOOP_TASK_SIGNS: cwd } };
  const running = startCli(
    'compare --suite tasks --harness reference --isolation folders --shard 1/1 --json'.split(' '),
    where,
  );
  await vi.waitUntil(() => existsSync(join(cwd, 'played')), 60_000);
  running.kill('SIGINT');
  const stopped = JSON.parse((await running).stdout);
  const { json } = await cli(['compare', '--resume', stopped.runDir, '--json'], where);
  const { json: merged } = await cli(['merge', stopped.runDir, '--json'], where);
  expect([stopped, json, merged].map(({ doNothingFloor }) => doNothingFloor)).toEqual([null, 1, 1]);
  const faulty = ({ findings }: any) =>
    findings.flatMap(({ code, task }: any) => (code === 'faulty_task' && task) || []);
  expect([stopped, json].map(faulty)).toEqual([['early'], ['early', 'free']]);
});

test('a task whose check is killed with the job is not called faulty once the run is resumed', async () => {
  const cwd = tempDir(
    taskFiles('a', {
      'task.toml': '[verifier]\nenv = { SIGNS = "${SIGNS}" }',
      'tests/test.sh': 'mkdir "$SIGNS/played" && kill -TERM $$; echo 0 > /logs/verifier/reward.txt',
    }),
  );
  const where = { cwd, env: { TWOLOOP_TASK_SIGNS: cwd } };
  const running = startCli('compare --suite tasks --harness noop --isolation folders'.split(' '), where);
  await vi.waitUntil(() => existsSync(join(cwd, 'played')), 60_000);
  await sleep(200);
  running.kill('SIGTERM');
  expect((await running).exitCode).toBe(130);
  const { json } = await cli(['compare', '--resume', 'latest', '--json'], where);
  expect(json).toMatchObject({ doNothingFloor: 0, cells: [{ complete: true }] });
  expect(json.findings.map(({ code }) => code)).not.toContain('faulty_task');
});

test('episodes that share ports do not overlap, unless that is asked for', async () => {
  const offline = '[environment]\nnetwork_mode = "no-network"\n';
  const tomls = ['', offline, `${offline}[verifier]\nnetwork_mode = "public"`];
  expect(tomls.map((toml) => open(taskFiles('a', { 'task.toml': toml })).sharesPorts)).toEqual([
    true,
    false,
    true,
  ]);

  const flags = ['compare', '--suite', 'tasks', '--harness', 'noop', '--trials', '2', '--json'];
  const run = (...more: string[]) => cli([...flags, ...more], { cwd: tempDir(taskFiles('a')) });
  const [plain, asked] = await Promise.all([run(), run('--concurrency', '2')]);
  const [first, second] = episodesIn(plain.json).sort((a, b) => a.trial - b.trial);
  expect(Date.parse(second.startedAt!)).toBeGreaterThanOrEqual(
    Date.parse(first.startedAt!) + first.durationMs! - 1,
  );
  expect([plain, asked].map(({ stderr }) => stderr.split('one at a time').length - 1)).toEqual([1, 0]);
});
