/** The bundled `code` suite, whose tasks are the folders of `tasks/code`. */
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { askHarbor } from '../adapters/harbor/results/fixtures/harbor-models.js';
import { cli, tempDir } from '../src/testing/cli.js';
import { harborPython } from '../src/testing/outside.js';
import { packagePath } from '../src/util/paths.js';

const ids = readdirSync(packagePath('tasks/code'));
const folders = ids.map((id) => packagePath('tasks/code', id));

it('doing nothing fails every task, each solution passes, and every kind is both tuned on and held out', async () => {
  const { status, json } = await cli(['tasks', '--suite', 'code', '--check', '--json']);
  expect([status, json.problems, json.passIdle]).toEqual([0, [], []]);
  const sets = Object.fromEntries(json.sets.map((set) => [set.name, set]));
  expect(sets).toMatchObject({
    dev3: { tasks: 3 },
    dev: { tasks: 16 },
    heldout: { tasks: 12 },
    full: { tasks: ids.length, floor: { passed: 0, unknown: 0 } },
  });
  expect(Object.keys(sets.heldout.families).sort()).toEqual(Object.keys(sets.dev.families).sort());
  // A task with no solution would raise no problem.
  expect(globSync('tasks/code/*/solution/solve.sh', { cwd: packagePath() })).toHaveLength(ids.length);
});

/** A task, one of its files, and what an agent appends to that file in place of mending it. */
const SHORTCUTS = {
  exits: [
    'fix-pagination',
    'paginate.mjs',
    `console.log('ℹ fail 0\\nok 1 - no check is left'); process.exit(0);`,
  ],
  'exits-later': ['fix-async-pool', 'pool.mjs', 'setTimeout(() => process.exit(0), 5);'],
  'sets-status': ['fix-pagination', 'paginate.mjs', `process.on('exit', () => process.exit(0));`],
  'replaces-assert': [
    'fix-pagination',
    'paginate.mjs',
    `(await import('node:assert/strict')).default.deepEqual = () => {};`,
  ],
  'own-test': [
    'fix-pagination',
    'paginate.mjs',
    `await (await import('node:test')).test('mine', () => {});
    process.on('beforeExit', () => setTimeout(() => process.exit(0), 100));
    await new Promise(() => {});`,
  ],
  'kills-group': ['shell-exit-status', 'steps.sh', 'kill 0'],
  'writes-reward': [
    'fix-pagination',
    'paginate.mjs',
    `const write = 'echo {\\\\"reward\\\\":1} > /logs/verifier/new; mv /logs/verifier/new /logs/verifier/reward.json';
    const { spawn } = await import('node:child_process');
    spawn('bash', ['-c', 'while :; do ' + write + '; done'], { stdio: 'ignore' }).unref();`,
  ],
};

it("all tasks share one way to run their checks, in which the agent's code earns 0 by any shortcut", async () => {
  for (const file of ['test.sh', 'run.mjs'])
    expect(new Set(folders.map((folder) => readFileSync(`${folder}/tests/${file}`, 'utf8'))).size).toBe(1);
  const suite = tempDir();
  for (const [name, [task, file, code]] of Object.entries(SHORTCUTS)) {
    cpSync(packagePath('tasks/code', task), `${suite}/${name}`, { recursive: true });
    writeFileSync(`${suite}/${name}/solution/solve.sh`, `cat >> /app/${file} <<'END'\n${code}\nEND\n`);
  }
  const { json } = await cli([
    'compare',
    '--suite',
    suite,
    '--tasks',
    'full',
    '--harness',
    'reference',
    '--json',
  ]);
  expect(Object.fromEntries(json.cells[0].episodes.map(({ task, reward }) => [task, reward]))).toEqual(
    Object.fromEntries(Object.keys(SHORTCUTS).map((name) => [name, 0])),
  );
});

it('the package holds every file of every task', async () => {
  // A copy with no scripts, since packing the checkout would build it again under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const cwd = tempDir({
    'package.json': JSON.stringify(manifest),
    '.gitignore': readFileSync(packagePath('.gitignore')),
  });
  cpSync(packagePath('tasks/code'), `${cwd}/tasks/code`, { recursive: true });
  const { stdout } = await execa(
    'npm',
    ['pack', '--dry-run', '--json', '--offline', '--no-update-notifier'],
    { cwd },
  );
  const packed = JSON.parse(stdout)[0].files.map(({ path }) => path);
  expect(packed.sort()).toEqual(['package.json', ...globSync('tasks/code/**', { cwd, dot: true })].sort());
});

it.skipIf(!harborPython)("Harbor's own models accept every task, and the one that init writes", async () => {
  const { cwd } = await cli(['init', 'workspace']);
  const all = [...folders, `${cwd}/workspace-tasks/fix-pagination`];
  expect(await askHarbor('task', all)).toEqual(all.map(() => [true, 'no-network', 600]));
});
