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

it('all tasks share one test.sh, which gives no reward to code that exits early or writes its own', async () => {
  expect(new Set(folders.map((folder) => readFileSync(`${folder}/tests/test.sh`, 'utf8'))).size).toBe(1);
  const { json, cwd } = await cli(['init', 'workspace', '--json']);
  const source = json.written.find((file) => file.endsWith('paginate.mjs'));
  writeFileSync(
    `${cwd}/${source}`,
    `import { existsSync, writeFileSync } from 'node:fs';
    if (existsSync('/logs/verifier')) writeFileSync('/logs/verifier/reward.json', '{"reward": 1}');
    export const paginate = () => process.exit(0);`,
  );
  expect((await cli(['tasks', '--json'], { cwd })).json.sets[0].floor).toEqual({ passed: 0, unknown: 0 });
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
