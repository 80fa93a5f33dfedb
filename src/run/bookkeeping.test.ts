/** The runner's own records, through the CLI: which run is meant, and what may go on. */
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { playing } from '../testing/provider.js';
import { bundledTasks, fixture, loop, plainData, provider } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';

let data: string[];
beforeAll(async () => void (data = await plainData()));

const codes = ({ json }: any) => json.findings.map(({ code }: any) => code);
const edit = (path: string, change: (text: string) => string) =>
  writeFileSync(path, change(readFileSync(path, 'utf8')));
const TOOL_LOOP = `import { toolLoop } from ${JSON.stringify(fixture('protocol.mjs'))};\nawait toolLoop();\n`;

test('latest is the run that began last, whatever its copies are called', async () => {
  const good = await cli(['compare', ...data, ...loop('mine'), '--json']);
  const { cwd } = good;
  cpSync(good.json.runDir, join(cwd, 'results/baseline'), { recursive: true });
  await cli(['compare', ...data, ...loop('mine', { hidden: ['calculate'] })], { cwd });
  expect((await cli(['regress', 'results/baseline', 'latest'], { cwd })).status).toBe(1);
  expect((await cli(['report', 'latest~1', '--json'], { cwd })).json.runDir).toBe(good.json.runDir);
  expect((await cli(['report', 'latest~2'], { cwd })).stderr).toContain('holds 2 runs');
});

test.for([
  ['"noop",', '"noop"'],
  ['"taskHash":"', '"taskHash":"x'],
])('a typo in the exposure record is an error, not an unseen task: %s', async ([right, wrong]) => {
  const args = ['compare', '--tasks', 'fresh:1:5', '--harness', 'noop'];
  const { cwd } = await cli(args);
  edit(join(cwd, 'results/exposure.jsonl'), (text) => text.replace(right, wrong));
  expect(await cli(args, { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exposure.jsonl, line 1'),
  });
});

describe('a resume', () => {
  /** The provider fails after the first tool result, so each lost attempt has cost something. */
  async function interrupted() {
    const script = playing(await bundledTasks('dev3'));
    const server = await provider((seen) =>
      seen.role === 'agent' && seen.body.messages.at(-1)?.role === 'tool'
        ? { status: 500, error: 'down' }
        : script(seen),
    );
    const cwd = tempDir({ 'twoloop.yaml': 'regress: { cost: 0.001 }\n' });
    const run = (...args: string[]) => cli([...args, '--json'], { cwd, env: server.env });
    const flags = [
      '--harness',
      'reference',
      '--tasks',
      '0,1',
      '--retries',
      '0',
      '--price',
      '1,2',
      ...server.flags,
    ];
    const { runDir } = (await run('compare', ...flags)).json;
    server.script = script;
    return { server, run, flags, runDir };
  }

  test("leaves replaced attempts out of regress's cost check", async () => {
    const { run, flags, runDir } = await interrupted();
    const resumed = await run('compare', '--resume', runDir);
    const clean = await run('compare', ...flags);
    expect(resumed.json.cells[0].costUsd.agent).toBeGreaterThan(clean.json.cells[0].costUsd.agent * 1.01);
    expect((await run('regress', 'latest', runDir)).json.cells[0].checks).toContainEqual(
      expect.objectContaining({ name: 'cost', ok: true }),
    );
  });

  test('sends nothing while another holds the lock, and names a misplaced episode file', async () => {
    const { server, run, runDir } = await interrupted();
    const sent = server.seen.length;
    writeFileSync(join(runDir, 'run.lock'), `${process.pid} ${hostname()}\n`);
    expect(await run('compare', '--resume', runDir)).toMatchObject({ status: 2 });
    expect(server.seen).toHaveLength(sent);
    rmSync(join(runDir, 'run.lock'));

    const [own, other] = ['0.0.0.json', '0.1.0.json'].map((name) => join(runDir, 'episodes', name));
    cpSync(own, other);
    expect((await run('compare', '--resume', runDir)).stderr).toContain(`${other} holds another episode`);
    rmSync(other);
    expect((await run('compare', '--resume', runDir)).status).toBe(0);
  });
});

test('a low limit on open files lowers the concurrency', async () => {
  const command = `ulimit -n 96 && exec node ${packagePath('dist/cli.js')} compare --harness noop --trials 8 --concurrency 50 --json`;
  const { stdout, stderr } = await execa('sh', ['-c', command], { cwd: tempDir() });
  expect(stderr).toContain('limit of 96 open files');
  expect(JSON.parse(stdout).cells).toMatchObject([{ planned: 24, lost: 0 }]);
});

test('a faulty task draws a finding, and a tasks.json that is not UTF-8 is refused', async () => {
  const folder = join(tempDir(), 'data');
  cpSync(data[1], folder, { recursive: true });
  const path = join(folder, 'tau2/domains/airline/tasks.json');
  edit(path, (text) => text.replace('list_all_airports', 'list_airports').replace('1 + 1', '1 +'));
  const args = ['compare', '--data', folder, '--harness', 'noop', '--json'];
  const { json } = await cli(args);
  expect(
    json.findings.filter(({ code }: any) => code === 'faulty_task').map(({ task }: any) => task),
  ).toEqual([null, '0', '1']);
  writeFileSync(path, readFileSync(path, 'utf8').replace('Errand', 'Café'), 'latin1');
  expect(await cli(args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('tasks.json is not UTF-8'),
  });
});

describe.skipIf(!existsSync('/proc/self/smaps_rollup'))('memory', () => {
  test('that forked workers share is counted once by the limit and by the gate', async () => {
    const cwd = tempDir({
      'a.mjs': TOOL_LOOP,
      'fork.py': `import os, subprocess, time
held = bytearray(b'x') * (100 << 20)
for _ in range(8):
    if os.fork() == 0:
        time.sleep(600)
time.sleep(0.3)
subprocess.run(['node', 'a.mjs'])
`,
      'twoloop.yaml': 'gate: { policy: classic, maxRssMiB: 500 }\n',
    });
    const run = await cli(
      ['gate', ...data, '--harness', 'mine=python3 fork.py', '--max-rss', '500', '--json'],
      { cwd },
    );
    const [{ lost, peakRssMiB, peakPssMiB }] = run.json.cells;
    expect([run.status, lost]).toEqual([0, 0]);
    expect(peakRssMiB).toBeGreaterThan(900);
    expect(peakPssMiB).toBeGreaterThan(100);
    expect(peakPssMiB).toBeLessThan(500);
    expect(codes(run)).toContain('shared_memory');
  });

  test('of a wrapper is named', async () => {
    const cwd = tempDir({ 'a.mjs': TOOL_LOOP, 'package.json': '{ "scripts": { "start": "node a.mjs" } }' });
    const harnesses = ['--harness', 'wrapped=npm start', '--harness', 'bare=node a.mjs'];
    const { json } = await cli(['compare', '--tasks', '0', ...harnesses, '--json'], { cwd });
    expect(
      json.findings.filter(({ code, task }: any) => code === 'memory_wrapper' && task === null),
    ).toMatchObject([{ harness: 'wrapped', message: expect.stringMatching(/npm held \d+ of \d+ MiB/) }]);
  });
});
