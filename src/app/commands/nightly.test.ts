import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { listRuns, openRun } from '../../store/runs.js';
import { cli, tempDir } from '../../testing/cli.js';
import { plainData } from '../../testing/runs.js';
import { packagePath } from '../../util/paths.js';

const mine = (loop: string) => ['--harness', `mine=node "${packagePath(`dist/harnesses/${loop}.cjs`)}"`];

async function nightly(cwd: string, ...args: string[]) {
  const { status } = await cli(['nightly', ...args], { cwd });
  const read = (name: string) => readFileSync(join(cwd, 'results/nightly', name), 'utf8');
  return { status, junit: read('junit.xml'), markdown: read('summary.md') };
}

it('records a baseline, passes an unchanged loop and fails a broken one', async () => {
  const cwd = tempDir();
  const kept = ['--baseline', 'kept.json'];
  expect((await nightly(cwd, ...kept, ...mine('reference'), '--tasks', 'dev3', '--update')).status).toBe(0);
  expect(readFileSync(join(cwd, 'kept.json'), 'utf8')).not.toContain(cwd);

  const same = await nightly(cwd, ...kept, ...mine('reference'));
  expect(same).toMatchObject({ status: 0, junit: expect.stringContaining('failures="0" errors="0"') });
  expect(same.markdown).toMatch(/^# No regression\n[^]*\| mine \| 1\.000 \|/);

  const broken = await nightly(cwd, ...kept, ...mine('noop'));
  expect(broken).toMatchObject({
    status: 1,
    junit: expect.stringContaining('<failure message="Lost its admission'),
  });
  expect(broken.markdown).toContain('Tasks that flipped to worse: 0, 1, 2.');
});

it('takes a committed baseline for the admission of the loops in it, and of no other', async () => {
  const [recorded, fresh, data] = [tempDir(), tempDir(), await plainData()];
  const kinds = (cwd: string) => listRuns(join(cwd, 'results')).map((dir) => openRun(dir).manifest.kind);
  expect((await nightly(recorded, ...data, ...mine('reference'), '--update')).status).toBe(0);
  expect(kinds(recorded)).toEqual(['gate', 'compare']);

  cpSync(join(recorded, 'results/baseline'), join(fresh, 'results/baseline'), { recursive: true });
  expect((await nightly(fresh, ...data, ...mine('reference'))).status).toBe(0);
  expect(kinds(fresh)).toEqual(['compare']);
  expect((await nightly(fresh, ...data, ...mine('reference'), '--harness', 'new=true')).status).toBe(1);
  expect(kinds(fresh)).toEqual(['compare', 'gate']);

  // Neither a night that reuses answers nor one on other tasks pays for a gate, and the second runs nothing.
  const [night] = listRuns(join(fresh, 'results'));
  expect((await nightly(fresh, ...data, ...mine('reference'), '--reuse', night!)).status).toBe(0);
  const other = await nightly(fresh, ...data, ...mine('reference'), '--tasks', 'dev3');
  expect(other).toMatchObject({ status: 2, junit: expect.stringContaining('in only one of the baseline') });
  expect(kinds(fresh)).toEqual(['compare', 'gate', 'compare']);
});

it('reports a refusal by the gate, and records no baseline from it', async () => {
  const cwd = tempDir();
  const refused = await nightly(cwd, ...mine('noop'), '--update', '--baseline', 'none.json');
  expect(refused).toMatchObject({ status: 1, markdown: expect.stringContaining('mine is refused') });
  expect(refused.junit).toContain('failures="1"');
  expect(() => readFileSync(join(cwd, 'none.json'))).toThrow();
});

it.each([
  ['held-out tasks', 'tasks: heldout', ['--update'], 'are held out'],
  ['a missing baseline', '', [], 'Record one with twoloop nightly --update'],
  ['settings that cannot be read', 'trails: 2', ['--update'], 'Unknown key'],
])('refuses %s, and still writes its JUnit file', async (_, settings, flags, reason) => {
  const cwd = tempDir();
  writeFileSync(join(cwd, 'twoloop.yaml'), settings);
  expect(await nightly(cwd, ...flags)).toMatchObject({ status: 2, junit: expect.stringContaining(reason) });
});

it('ships a baseline that holds no path of the machine that recorded it', () => {
  expect(readFileSync(packagePath('results/baseline/summary.json'), 'utf8')).not.toMatch(/["\s=]\/\w+\//);
});
