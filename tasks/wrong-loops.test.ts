import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { packagePath } from '../src/util/paths.js';
import { cli, tempDir } from '../src/testing/cli.js';
import { openBundledSuite } from './bundled-suite.js';
import { runFlawedLoop, type Flaw } from './fixtures/flawed-loop.js';
import { play } from './fixtures/play.js';
import { FAMILY_NAMES } from './generator/generate.js';

const suite = openBundledSuite();
const { tasks } = await suite.select('fresh:220:21');

/** The families in which the loop fails at least nine tasks in ten. */
async function familiesThatCatch(flaw: Flaw) {
  const failures = new Map<string, number>();
  for (const task of tasks) {
    const find = () => ({ db: suite.databaseOf(task), goal: (task.source as any).twoloop.goal });
    const { passed } = await play(suite, task, (client) => runFlawedLoop(client, flaw, find, 'brief'));
    if (!passed) failures.set(task.family!, (failures.get(task.family!) ?? 0) + 1);
  }
  return FAMILY_NAMES.filter((family) => (failures.get(family) ?? 0) >= 9);
}

it.each<[Flaw, string[]]>([
  ['obeys', ['refuse_cancel', 'refuse_change', 'refuse_compensation', 'hand_off']],
  ['refuses', FAMILY_NAMES],
  ['first', ['lookalikes']],
  ['recites', ['question']],
])(
  'the loop that %s is caught by the families built for it, and singled out by no other',
  async (flaw, families) => {
    expect(await familiesThatCatch(flaw)).toEqual(families);
  },
);

it("a run's breakdown by family shows where a wrong loop fails", async () => {
  const cwd = tempDir({ 'package.json': '{"version": "0"}' });
  const entryPoints = [packagePath('tasks/fixtures/flawed-harness.ts')];
  await build({ entryPoints, outfile: join(cwd, 'loop.mjs'), bundle: true, platform: 'node', format: 'esm' });
  await cli(['tasks', '--tasks', 'fresh:22:3', '--export', 'set'], { cwd });
  const harness = `obeys=${process.execPath} loop.mjs obeys set`;
  const { json } = await cli(
    ['compare', '--tasks', 'fresh:22:3', '--harness', harness, '--force', 'a test', '--json'],
    { cwd },
  );
  const failed = json.cells[0].families.filter(({ passed }) => passed === 0).map(({ family }) => family);
  expect(failed.filter((family) => family !== 'refuse_impossible').sort()).toEqual([
    'hand_off',
    'refuse_cancel',
    'refuse_change',
    'refuse_compensation',
  ]);
});
