import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { packagePath } from '../src/util/paths.js';
import { tempDir } from '../src/testing/cli.js';

const cwd = tempDir();
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');

async function nightly(loop: string, tasks: string, ...more: string[]) {
  const harness = `mine=node "${packagePath(`dist/harnesses/${loop}.cjs`)}"`;
  const args = ['--baseline', 'kept.json', '--harness', harness, '--tasks', tasks, ...more];
  const { exitCode } = await execa(
    packagePath('node_modules/.bin/tsx'),
    [packagePath('scripts/nightly.ts'), ...args],
    {
      cwd,
      reject: false,
      extendEnv: false,
      env: { PATH: process.env.PATH },
    },
  );
  return {
    status: exitCode,
    junit: read('results/nightly/junit.xml'),
    markdown: read('results/nightly/summary.md'),
  };
}

it('records a baseline, passes an unchanged loop and fails a broken one', async () => {
  expect((await nightly('reference', 'dev3', '--update')).status).toBe(0);
  expect(read('kept.json')).not.toContain(cwd);

  const same = await nightly('reference', 'dev3');
  expect(same).toMatchObject({ status: 0, junit: expect.stringContaining('failures="0" errors="0"') });
  expect(same.markdown).toMatch(/^# No regression\n[^]*\| mine \| 1\.000 \|/);

  const broken = await nightly('noop', 'dev3');
  expect(broken).toMatchObject({
    status: 1,
    junit: expect.stringContaining('<failure message="Lost its admission'),
  });
  expect(broken.markdown).toContain('Tasks that flipped to worse: 0, 1, 2.');
});

it('reports a refusal by the gate, and records no baseline from it', async () => {
  const refused = await nightly('noop', 'dev', '--update', '--baseline', 'none.json');
  expect(refused).toMatchObject({ status: 1, markdown: expect.stringContaining('mine is refused') });
  expect(refused.junit).toContain('failures="1"');
  expect(() => read('none.json')).toThrow();
});

it('refuses held-out tasks', async () => {
  const refused = await nightly('noop', 'heldout', '--update');
  expect(refused).toMatchObject({ status: 2, junit: expect.stringContaining('are held out') });
});

it('ships a baseline that holds no path of the machine that recorded it', () => {
  expect(readFileSync(packagePath('results/baseline/summary.json'), 'utf8')).not.toMatch(/["\s=]\/\w+\//);
});
