/** Which pack ELM runs with, through the CLI. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { memorySuite } from '../../adapters/custom/fixtures/memory.js';
import { cli, tempDir } from '../../src/testing/cli.js';
import { episodesIn } from '../../src/testing/runs.js';
import { packagePath } from '../../src/util/paths.js';

const SHOP = packagePath('adapters/custom/example/shop.mjs');
const compare = (flags, options?) => cli(['compare', ...flags, '--force', 'a test', '--json'], options);

test('the general pack passes every task of `init suite`', async () => {
  const { json } = await compare(['--suite', SHOP, '--tasks', 'full', '--harness', 'elm']);
  expect(json.cells[0]).toMatchObject({ passed: 10, writes: { matched: 6, expected: 6, unexpected: 0 } });
});

test('the general pack passes every task of the memory server', async () => {
  const cwd = tempDir(memorySuite());
  const { json } = await compare(['--suite', 'memory/suite.yaml', '--tasks', 'full', '--harness', 'elm'], {
    cwd,
  });
  expect(json.cells[0]).toMatchObject({ passed: 4, writes: { matched: 3, expected: 3, unexpected: 0 } });
});

test("elm:general passes over a suite's own pack", async () => {
  const { json } = await compare(['--tasks', '22', '--harness', 'elm', '--harness', 'elm:general']);
  const asksPolicy = ({ decisions }) =>
    decisions.some(({ question }) => question.includes('policy allows it'));
  expect(json.cells.map(({ harness }) => harness)).toEqual(['elm', 'elm:general']);
  expect([0, 1].map((cell) => asksPolicy(episodesIn(json).find((one) => one.cell === cell)))).toEqual([
    false,
    true,
  ]);
});

test("the manual's own pack is loaded by its path, and a pack that is missing or incomplete is named", async () => {
  const [, pack] = /```js\n([^]*?)```/.exec(readFileSync(new URL('README.md', import.meta.url), 'utf8'))!;
  const cwd = tempDir({
    'pack.mjs': pack!.replace("'O3'", "'O1'"),
    'half.mjs': 'export default () => ({ scope: "" });',
  });
  const flags = ['--suite', SHOP, '--tasks', 'cancel,move'];
  const { json } = await compare(
    [...flags, '--harness', 'elm:./pack.mjs', '--harness', 'half=elm:half.mjs'],
    { cwd },
  );
  const episodes = episodesIn(json);
  const own = episodes.filter(({ cell }) => cell === 0);
  expect(Object.fromEntries(own.map(({ task, reward }) => [task, reward]))).toEqual({ cancel: 0, move: 1 });
  expect(JSON.stringify(own.find(({ task }) => task === 'cancel')!.transcript)).toContain('I cannot');
  expect(episodes.find(({ cell }) => cell === 1)!.output.stderr).toContain('lacks instructions, facts');
  expect((await compare([...flags, '--harness', 'elm:absent.mjs'], { cwd })).status).toBe(2);
});
