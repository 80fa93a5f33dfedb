/** What one episode can reach of another, of the run and of the machine, through the real CLI. */
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { cli, startCli, tempDir } from '../../testing/cli.js';
import { hasSandbox, LEVELS } from '../../testing/isolation.js';
import { playing } from '../../testing/provider.js';
import { bundledTasks, episodesIn, fixture, KEY, provider } from '../../testing/runs.js';
import { packagePath } from '../../util/paths.js';

const PROTOCOL = readFileSync(fixture('protocol.mjs'), 'utf8');
/** A sound loop that first runs `code`, with `fs`, `os`, `show` and `attempt` at hand. */
const loopAfter = (code: string, options = '{}') => `import fs from 'node:fs';
import os from 'node:os';
import { toolLoop } from './protocol.mjs';
const show = (value) => console.log(JSON.stringify(value));
const attempt = (act) => { try { return String(act()); } catch (error) { return error.code; } };
${code}
await toolLoop(${options});`;
const project = (code: string, files = {}) =>
  tempDir({ 'protocol.mjs': PROTOCOL, 'loop.mjs': loopAfter(code), ...files });
const shown = (summary: any) => episodesIn(summary).map(({ output }) => JSON.parse(output!.stdout));
const MINE = ['--harness', 'mine=node loop.mjs'];

describe.each(LEVELS)('at the level %s', (level) => {
  async function compare(cwd: string, flags: string[] = MINE, env = {}) {
    const result = await cli(['compare', '--tasks', '0', '--isolation', level, '--json', ...flags], {
      cwd,
      env,
    });
    expect(result.status, result.stderr).toBe(0);
    expect(result.json.isolation).toBe(level);
    return result.json;
  }

  test.for([1, 4])('no episode finds what another left, with %i at once', async (concurrency) => {
    const cwd = project(
      `const places = ['session.json', 'notes/memory.md', os.homedir() + '/memory', os.tmpdir() + '/memory'];
show([...places.map((path) => attempt(() => fs.readFileSync(path))), fs.readdirSync(os.homedir()), fs.readdirSync('notes')]);
for (const path of places) fs.appendFileSync(path, 'learned');
fs.writeFileSync('notes/new.md', '');`,
      { 'notes/memory.md': 'seed' },
    );
    const flags = [
      ...MINE,
      '--harness',
      'rival=node loop.mjs',
      '--trials',
      '3',
      '--concurrency',
      `${concurrency}`,
    ];
    const summary = await compare(cwd, flags);
    expect(shown(summary)).toEqual(Array(6).fill(['ENOENT', 'seed', 'ENOENT', 'ENOENT', [], ['memory.md']]));
    expect(summary.cells).toMatchObject([{ passed: 3 }, { passed: 3 }]);
    expect([
      readFileSync(join(cwd, 'notes/memory.md'), 'utf8'),
      existsSync(join(cwd, 'session.json')),
    ]).toEqual(['seed', false]);
  });

  test('a copy is mended after a loop wrecks it, and never through a link that the loop left', async () => {
    const outside = tempDir({ 'a.txt': 'outside', 'other.txt': 'outside' });
    const cwd = project(
      `show(['data/a.txt', 'b.txt', 'c.txt', 'link'].map((path) => attempt(() => fs.readFileSync(path))));
fs.rmSync('data', { recursive: true });
fs.symlinkSync(${JSON.stringify(outside)}, 'data');
const { atime, mtime } = fs.statSync('b.txt');
fs.writeFileSync('b.txt', 'X');
fs.utimesSync('b.txt', atime, mtime);
for (const path of ['c.txt', 'link']) fs.rmSync(path);
fs.mkdirSync('c.txt/deep', { recursive: true });
fs.chmodSync('c.txt', 0o500);`,
      { 'data/a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' },
    );
    symlinkSync(join(cwd, 'b.txt'), join(cwd, 'link'));
    const summary = await compare(cwd, [...MINE, '--trials', '3', '--concurrency', '1']);
    expect(shown(summary)).toEqual(Array(3).fill(['a', 'b', 'c', 'b']));
    expect(readdirSync(outside).map((name) => readFileSync(join(outside, name), 'utf8'))).toEqual([
      'outside',
      'outside',
    ]);
  });

  test('the copy has no .env, no results and none of the tasks', async () => {
    const cwd = project(`show(fs.readdirSync('.', { recursive: true }).sort());`, {
      '.env': `OPENAI_API_KEY=${KEY}`,
      'sub/.env.local': 'A=b',
      'sub/prod.env': 'A=b',
    });
    await cli(['tasks', '--tasks', 'dev3', '--export', 'data'], { cwd });
    await compare(cwd, ['--harness', 'noop', '--out', 'older']);
    const [files] = shown(await compare(cwd, [...MINE, '--data', 'data']));
    expect(files).toContain('data/tau2/domains/airline/policy.md');
    expect(files.filter((name: string) => /env|results|run\.json|\/tasks\.json/.test(name))).toEqual([]);
  });

  test('the suite file of a user is left out too', async () => {
    const cwd = project(`show(fs.readdirSync('.').sort());`);
    await cli(['init', 'suite'], { cwd });
    const { json } = await cli(['compare', '--isolation', level, ...MINE, '--json'], { cwd });
    expect(shown(json)[0]).toEqual(['loop.mjs', 'protocol.mjs', 'twoloop.yaml']);
  });

  test('share gives real, lasting paths, in the project and in HOME, and marks the cell', async () => {
    const home = tempDir();
    const cwd = project(
      `fs.appendFileSync('logs/loop.log', 'x'); fs.appendFileSync(os.homedir() + '/.cache/model/n', 'x');`,
      {
        'twoloop.yaml': 'harnesses:\n  mine: { share: [logs/loop.log, ~/.cache/model] }\n',
      },
    );
    const summary = await compare(cwd, [...MINE, '--trials', '2'], { HOME: home });
    expect(
      [join(cwd, 'logs/loop.log'), join(home, '.cache/model/n')].map((path) => readFileSync(path, 'utf8')),
    ).toEqual(['xx', 'xx']);
    expect(summary.cells[0].share).toEqual(['logs/loop.log', '~/.cache/model']);
    expect(readFileSync(join(summary.runDir, 'report.html'), 'utf8')).toContain('can affect each other');
  });

  test('a shared file that is saved by renaming is never lost in silence, and a database needs its folder', async () => {
    const cwd = project(
      `fs.writeFileSync('new', 'saved'); show(attempt(() => fs.renameSync('new', 'state.json')));`,
      {
        'twoloop.yaml':
          'harnesses:\n  mine: { share: state.json }\n  other: { command: node loop.mjs, share: mem.db }\n',
      },
    );
    const outcome = [...shown(await compare(cwd)), readFileSync(join(cwd, 'state.json'), 'utf8')];
    expect(outcome).toEqual(level === 'sandbox' ? ['EBUSY', ''] : ['undefined', 'saved']);
    expect(await cli(['compare', '--harness', 'other'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('harnesses.other.share'),
    });
  });

  test('a shared .git is the real one, and is left as it was', async () => {
    const cwd = project(`show(fs.readFileSync('.git/HEAD', 'utf8'));`, {
      'twoloop.yaml': 'harnesses:\n  mine: { share: .git }\n',
    });
    await execa('git', ['init', '-qb', 'topic'], { cwd });
    expect(shown(await compare(cwd))).toEqual(['ref: refs/heads/topic\n']);
  });

  test('a loop that trips over its world is told of share', async () => {
    const cwd = project(`fs.readFileSync('.env');`, { '.env': 'A=b' });
    const { stdout } = await cli(['compare', '--tasks', '0', '--isolation', level, ...MINE], { cwd });
    expect(stdout).toContain('harnesses.mine.share');
  });

  test("a monorepo's packages, its ignored folders and its root work with no setting", async () => {
    const root = tempDir({
      '.gitignore': 'node_modules\ndist\n',
      'packages/agent/protocol.mjs': PROTOCOL,
      'packages/agent/loop.mjs': loopAfter(`import { execSync } from 'node:child_process';
import words from '@own/words';
import installed from 'installed';
show([words, installed, fs.readFileSync(execSync('git rev-parse --show-toplevel').toString().trim() + '/top.txt', 'utf8')]);`),
      'packages/words/package.json': '{ "main": "dist/index.js" }',
      'packages/words/dist/index.js': 'module.exports = "sibling";',
      'node_modules/installed/index.js': 'module.exports = "installed";',
      'top.txt': 'top',
    });
    await execa('git', ['init', '-q'], { cwd: root });
    mkdirSync(join(root, 'node_modules/@own'));
    symlinkSync('../../packages/words', join(root, 'node_modules/@own/words'));
    const summary = await compare(join(root, 'packages/agent'));
    expect(shown(summary)).toEqual([['sibling', 'installed', 'top']]);
    const parts = Object.keys(summary.cells[0].fingerprintParts);
    expect(parts).toContain('loaded file ../words/dist/index.js');
    expect(parts.filter((part) => part.includes('node_modules'))).toEqual([]);
  });

  test('a virtual environment works, and what it imports from the project is the copy', async () => {
    const cwd = project('', {
      'src/agent/__init__.py': 'import os\nos.execvp("node", ["node", "loop.mjs"])\n',
    });
    await execa('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd });
    const [version] = readdirSync(join(cwd, '.venv/lib'));
    writeFileSync(join(cwd, '.venv/lib', version, 'site-packages/agent.pth'), `${cwd}/src\n`);
    await execa('python3', ['-m', 'compileall', 'src'], { cwd });
    const [cell] = (await compare(cwd, ['--harness', `mine=.venv/bin/python -c 'import agent'`])).cells;
    expect(cell.passed).toBe(1);
    expect(cell.fingerprintParts).toHaveProperty(['loaded file src/agent/__init__.py']);
  });

  test('a script in the real HOME runs, with the files beside it', async () => {
    const home = join(
      tempDir({ 'a b/loops/protocol.mjs': PROTOCOL, 'a b/loops/loop.mjs': loopAfter('') }),
      'a b',
    );
    const [cell] = (await compare(tempDir(), ['--harness', 'mine=node ~/loops/loop.mjs'], { HOME: home }))
      .cells;
    expect(cell.passed).toBe(1);
    expect(Object.keys(cell.fingerprintParts)).toContainEqual(
      expect.stringMatching(/^loaded file .*loops\/protocol\.mjs$/),
    );
  });

  test.for(LEVELS)('paths in a prompt do not break a replay at the level %s', async (later) => {
    const cwd = tempDir({
      'protocol.mjs': PROTOCOL.replace(
        'content: policy',
        'content: `${policy} In ${process.cwd()}, ${process.env.HOME}/x and ${process.env.TMPDIR}.`',
      ),
      'loop.mjs': loopAfter(''),
    });
    const server = await provider(playing(await bundledTasks('0')));
    const recorded = await compare(cwd, [...MINE, ...server.flags, '--trials', '2'], server.env);
    const { json } = await cli(['compare', '--replay', recorded.runId, '--isolation', later, '--json'], {
      cwd,
    });
    expect(json).toMatchObject({ complete: true, cells: [{ passed: recorded.cells[0].passed, lost: 0 }] });
  });

  test('a folder too large to copy is refused, until sources says which files are the loop', async () => {
    const cwd = project(`show(fs.readdirSync('films').length);`);
    mkdirSync(join(cwd, 'films'));
    for (let i = 0; i < 10; i++) {
      writeFileSync(join(cwd, `films/${i}`), '');
      truncateSync(join(cwd, `films/${i}`), 30 * 2 ** 20);
    }
    const refused = await cli(['compare', '--isolation', level, ...MINE], { cwd });
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('harnesses.mine.sources') });
    writeFileSync(join(cwd, 'twoloop.yaml'), `harnesses:\n  mine: { sources: ['*.mjs'] }\n`);
    expect(shown(await compare(cwd))).toEqual([10]);
  });

  test('nothing is left in the temporary folder, even by a runner that gets SIGKILL', async () => {
    const TMPDIR = tempDir();
    await compare(project(''), MINE, { TMPDIR });
    expect(readdirSync(TMPDIR)).toEqual([]);
    const cwd = project(
      `fs.writeFileSync('ready.txt', 'x'); await new Promise(() => setInterval(() => {}, 1000));`,
      {
        'twoloop.yaml': 'harnesses:\n  mine: { share: ready.txt }\n',
      },
    );
    const runner = startCli(['compare', '--tasks', '0', '--isolation', level, ...MINE], {
      cwd,
      env: { TMPDIR },
    });
    await vi.waitFor(() => expect(readFileSync(join(cwd, 'ready.txt'), 'utf8')).toBe('x'), 60_000);
    runner.kill('SIGKILL');
    await vi.waitFor(() => expect(readdirSync(TMPDIR)).toEqual([]), 60_000);
  });
});

describe.skipIf(!hasSandbox)('a sandbox', () => {
  test('is the default, and hides the key and the answers from a loop that looks by their real paths', async () => {
    const cwd = tempDir({ '.env': `OPENAI_API_KEY=${KEY}`, 'loop/protocol.mjs': PROTOCOL });
    const outside = tempDir({ 'named.txt': 'named' });
    const code = `const cwd = ${JSON.stringify(cwd)};
const environments = fs.readdirSync('/proc').filter(Number).map((pid) => attempt(() => fs.readFileSync('/proc/' + pid + '/environ')));
show({
  cwd: process.cwd(),
  key: attempt(() => fs.readFileSync(cwd + '/.env')).includes('sk-'),
  results: fs.readdirSync(cwd + '/results'),
  runner: environments.join().includes('RUNNER_ONLY'),
  named: attempt(() => fs.readFileSync(process.argv[2])),
  writes: [process.argv[2], cwd + '/new'].map((path) => attempt(() => fs.writeFileSync(path, 'x'))),
});`;
    writeFileSync(join(cwd, 'loop/loop.mjs'), loopAfter(code));
    writeFileSync(
      join(cwd, 'twoloop.yaml'),
      `harnesses:\n  mine: { command: node loop.mjs ${outside}/named.txt, cwd: loop }\n`,
    );
    const { json } = await cli(['compare', '--tasks', '0', '--harness', 'mine', '--json'], {
      cwd,
      env: { RUNNER_ONLY: '1' },
    });
    expect(json.isolation).toBe('sandbox');
    expect(shown(json)).toEqual([
      {
        cwd: join(cwd, 'loop'),
        key: false,
        results: [],
        runner: false,
        named: 'named',
        writes: ['EROFS', 'EROFS'],
      },
    ]);
  });

  test('hides a .env at the top of a folder that is not copied', async () => {
    const cwd = project(`show(attempt(() => fs.readFileSync('node_modules/.env')).includes('sk-'));`, {
      'node_modules/.env': `A=${KEY}`,
    });
    expect(shown((await cli(['compare', '--tasks', '0', ...MINE, '--json'], { cwd })).json)).toEqual([false]);
  });

  test('counts in no memory, and reports the signal that ended a loop', async () => {
    const peaks = [];
    for (const level of LEVELS) {
      const flags = ['--harness', 'mine=sleep 1; kill -SEGV $$', '--isolation', level, '--json'];
      const [episode] = episodesIn((await cli(['compare', '--tasks', '0', ...flags])).json);
      expect(episode.detail).toBe('The harness was ended by SIGSEGV');
      peaks.push(episode.memory!.peakRssMiB);
    }
    expect(Math.abs(peaks[0] - peaks[1])).toBeLessThan(1.5);
  });
});

describe('with a bubblewrap that fails', () => {
  const failing = (script: string) => {
    const bin = tempDir({ bwrap: `#!/bin/sh\n${script}\necho 'bwrap: no namespaces' >&2; exit 1\n` });
    chmodSync(join(bin, 'bwrap'), 0o755);
    return { cwd: project(''), env: { PATH: `${bin}:${process.env.PATH}` } };
  };

  test('the default is folders, and asking for a sandbox is refused', async () => {
    const where = failing('');
    expect((await cli(['compare', ...MINE, '--json'], where)).json).toMatchObject({
      isolation: 'folders',
      cells: [{ passed: 3 }],
    });
    expect(await cli(['compare', '--isolation', 'Sandbox'], where)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no namespaces'),
    });
  });

  test('only for an episode, the loop is not blamed', async () => {
    const { status, json } = await cli(
      ['compare', '--tasks', '0', ...MINE, '--json'],
      failing('case "$*" in *--chdir*) ;; *) exit 0 ;; esac'),
    );
    expect([status, ...episodesIn(json)]).toMatchObject([
      3,
      { ending: 'not_run', detail: expect.stringContaining('no namespaces') },
    ]);
  });
});

test.runIf(process.getuid?.() === 0 && process.platform === 'linux').for(LEVELS)(
  'a plain user has the level %s too',
  async (level) => {
    const cwd = project(
      `fs.mkdirSync('locked/in', { recursive: true }); fs.chmodSync('locked', 0); show(process.getuid());`,
    );
    await execa('cp', [
      '-R',
      ...['dist', 'harnesses', 'package.json'].map((name) => packagePath(name)),
      process.execPath,
      cwd,
    ]);
    await execa('chown', ['-R', '65534', cwd]);
    const args = [
      'dist/cli.js',
      'compare',
      '--harness',
      'mine=./node loop.mjs',
      '--concurrency',
      '1',
      '--isolation',
      level,
      '--json',
    ];
    const { stdout } = await execa('./node', args, { cwd, uid: 65534, gid: 65534, env: { HOME: cwd } });
    expect(JSON.parse(stdout).cells).toMatchObject([{ passed: 3 }]);
    expect(shown(JSON.parse(stdout))).toEqual([65534, 65534, 65534]);
  },
);
