/** The runner's own records, through the CLI: which run is meant, which code was admitted, and what may go on. */
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { listRuns, openRun } from '../store/runs.js';
import { cli, tempDir } from '../testing/cli.js';
import { playing } from '../testing/provider.js';
import { bundledTasks, fixture, loop, plainData, provider } from '../testing/runs.js';
import { digestOf } from '../util/json.js';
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

describe('an admission', () => {
  const project = (harness: string, files = {}) => {
    const cwd = tempDir({
      'twoloop.yaml': `gate: { policy: classic }\nharnesses:\n  mine: ${harness}\n`,
      'package.json': '{ "scripts": { "start": "node a.mjs" } }',
      'a.mjs': `import { appendFileSync } from 'node:fs';\nappendFileSync('agent.log', 'x');\nawait import('./b.mjs');\n`,
      'b.mjs': TOOL_LOOP,
      ...files,
    });
    const run = (args: string[], env = {}) =>
      cli([...args, ...data, '--harness', 'mine'], {
        cwd,
        env: { MODE: 'a', HF_TOKEN: 'first-token', ...env },
      });
    // A shard is as wide as its plan, and plays one task.
    const wide = async (env = {}) => (await run(['compare', '--tasks', 'dev', '--shard', '1/6'], env)).stderr;
    /** Starts a wide run, which must finish. Returns the kinds of the runs that this made, and its notices. */
    const newRuns = async (env = {}) => {
      const before = listRuns(join(cwd, 'results'));
      const { status, stderr } = await run(['compare', '--tasks', 'dev', '--shard', '1/6'], env);
      expect(status, stderr).toBe(0);
      const made = listRuns(join(cwd, 'results')).filter((dir) => !before.includes(dir));
      return { kinds: made.map((dir) => openRun(dir).manifest.kind), stderr };
    };
    return { cwd, run, wide, newRuns };
  };

  test('outlives a log and a new key, but not an edited import or another value of a variable', async () => {
    const { cwd, wide, newRuns } = project(
      "{ command: node a.mjs --log agent.log, env: { MODE: '${MODE}', HUB: '${HF_TOKEN}' } }",
    );
    expect(await wide()).toContain('Admitted');
    expect((await newRuns({ HF_TOKEN: 'second-token' })).kinds).toEqual(['compare']);
    expect(await wide({ MODE: 'b' })).toContain('void: environment changed.');
    appendFileSync(join(cwd, 'b.mjs'), '// edited\n');
    expect(await wide({ MODE: 'b' })).toContain('void: loaded file b.mjs changed.');
  });

  test('covers what npm start runs, and the gate says when it covers no code', async () => {
    const covered = await project('npm start').run(['gate', '--json']);
    expect(Object.keys(covered.json.cells[0].fingerprintParts)).toContain('loaded file b.mjs');
    expect(codes(covered)).not.toContain('no_code_covered');
    expect(codes(await project('node "$(echo a).mjs"').run(['gate', '--json']))).toContain('no_code_covered');
  });

  test.for(['--debug config.json', '--history examples.jsonl', 'output/schema.json'])(
    'outlives what the loop writes, but not what it reads: %s',
    async (words) => {
      const name = words.split(' ').at(-1)!;
      const { cwd, wide, newRuns } = project(`node a.mjs --log errors.log --trace calls.json ${words}`, {
        [name]: '{}',
        'errors.log': '',
        'calls.json': '',
        'b.mjs': `(await import('node:fs')).appendFileSync('calls.json', 'x');\n${TOOL_LOOP}`,
      });
      expect(await wide()).toContain('Admitted');
      appendFileSync(join(cwd, 'errors.log'), 'x');
      expect((await newRuns()).kinds).toEqual(['compare']);
      appendFileSync(join(cwd, name), '\n');
      expect(await wide()).toContain(`void: source ${name} changed.`);
    },
  );

  test.for(['make -s', 'make -s -f Makefile SETTINGS=config.json', 'sh run.sh', 'sh .venv/bin/agent'])(
    'that covers no code says so, also ahead of a wide run: %s',
    async (command) => {
      const { cwd, wide } = project(command, {
        Makefile: 'run:\n\tnode a.mjs\n',
        'config.json': '{}',
        'run.sh': 'exec make -s\n',
        '.venv/bin/agent': 'exec node a.mjs\n',
      });
      expect(await wide()).toContain("No file of mine's code is in its fingerprint");
      expect(codes(await cli(['report', 'latest~1', '--json'], { cwd }))).toContain('no_code_covered');
    },
  );

  test('covers a shell script alone, with no warning, when what it starts cannot be followed', async () => {
    const { run } = project('sh run.sh', { 'run.sh': 'exec node "$(echo a).mjs"\n' });
    const result = await run(['gate', '--json']);
    const files = Object.keys(result.json.cells[0].fingerprintParts).filter((key) => /\.(sh|mjs)$/.test(key));
    expect(files).toEqual(['source run.sh']);
    expect(codes(result)).not.toContain('no_code_covered');
  });

  test("covers an npm workspace's script, and not the root's of that name", async () => {
    const { run } = project('npm start -w agent', {
      'package.json': '{ "workspaces": ["packages/*"], "scripts": { "start": "node a.mjs" } }',
      'packages/x/package.json': '{ "name": "agent", "scripts": { "start": "node loop.mjs" } }',
      'packages/x/loop.mjs': TOOL_LOOP,
    });
    const { status, json } = await run(['gate', '--json']);
    const loaded = Object.keys(json.cells[0].fingerprintParts).filter((key) => /^loaded file \w/.test(key));
    expect([status, loaded]).toEqual([
      0,
      ['loaded file packages/x/loop.mjs', 'loaded file packages/x/package.json'],
    ]);
  });

  test('of the first release holds while what it covered is unchanged', async () => {
    const { cwd, run, wide, newRuns } = project(
      "{ command: node a.mjs --log agent.log, env: { MODE: '${MODE}' } }",
    );
    await run(['gate']);
    edit(join(cwd, 'results/admissions.jsonl'), (line) => {
      const { fingerprintVersion: _, fingerprintParts: parts, ...verdict } = JSON.parse(line);
      const kept = Object.entries(parts).filter(([key]) => !key.startsWith('loaded'));
      const then = {
        ...Object.fromEntries(kept),
        'source agent.log': 'old',
        environment: digestOf({ MODE: '${MODE}' }),
      };
      return `${JSON.stringify({ ...verdict, fingerprint: digestOf(then), fingerprintParts: then })}\n`;
    });
    const { kinds, stderr } = await newRuns();
    expect(kinds).toEqual(['compare']);
    expect(stderr).toContain('did not watch');
    appendFileSync(join(cwd, 'a.mjs'), '// edited\n');
    expect(await wide()).toContain('void: source a.mjs changed.');
  });

  test.for([
    ['"admitted":false', '"admitted":flase'],
    ['"fingerprint":"', '"fingerprint":"x'],
  ])('is not revived by a typo in a later refusal: %s', async ([right, wrong]) => {
    const { cwd, run, wide } = project('node a.mjs');
    await run(['gate']);
    edit(
      join(cwd, 'results/admissions.jsonl'),
      (line) => line + line.replace('"admitted":true', '"admitted":false').replace(right, wrong),
    );
    expect(await wide()).toContain('admissions.jsonl, line 2 is not');
  });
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
