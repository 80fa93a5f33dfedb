import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { packagePath } from '../util/paths.js';
import type { Summary } from '../records/summary.js';
import { cli, tempDir } from '../testing/cli.js';

const cwd = tempDir();
const twoloop = (...args: string[]) => cli(args, { cwd });
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
let good: Summary, bad: Summary, wide: Summary;

beforeAll(async () => {
  const compare = async (script: string, ...more: string[]) =>
    (await twoloop('compare', '--json', '--harness', `mine=node "${packagePath(script)}"`, ...more)).json;
  good = await compare('dist/harnesses/reference.cjs', '--harness', 'noop');
  wide = await compare('dist/harnesses/noop.cjs', '--tasks', '0,1,2,3,4,5', '--force', 'just looking');
  bad = await compare('dist/harnesses/noop.cjs', '--harness', 'noop');
});

describe('twoloop regress', () => {
  it('exits 1 for a loop that got worse, and names the tasks that flipped', async () => {
    const { status, stdout } = await twoloop(
      'regress',
      good.runId,
      'latest',
      '--junit',
      'r/r.xml',
      '--markdown',
      'r/r.md',
    );
    expect(status).toBe(1);
    expect(stdout).toMatch(/^REGRESSION\n[^]*Lost its admission[^]*flipped to worse: 0, 1, 2\./);
    expect(stdout).toContain('built-in model');
    expect(read('r/r.xml')).toContain('tests="7" failures="3" errors="0"');
    expect(read('r/r.md')).toContain('| mine | regressed | 1.000 → 0.000 |');
  });

  it('exits 0 for one that did not, and applies the tolerances of the settings', async () => {
    const { status, json } = await twoloop('regress', bad.runDir, good.runDir, '--json');
    expect([status, json.verdict, json.cells[0].flipped.better]).toEqual([0, 'ok', ['0', '1', '2']]);
    writeFileSync(
      join(cwd, 'light.json'),
      JSON.stringify({ ...good, cells: good.cells.map((cell) => ({ ...cell, peakRssMiB: 10 })) }),
    );
    writeFileSync(join(cwd, 'strict.yaml'), 'regress: {memory: 0.5}');
    const strict = await twoloop('regress', 'light.json', good.runId, '--config', 'strict.yaml');
    expect(strict.status).toBe(1);
    expect(strict.stdout).toContain('past the tolerance of 50%');
  });

  it('says when a run is judged against itself', async () => {
    expect((await twoloop('regress', bad.runDir, 'latest')).stdout).toContain('SAME RUN');
    expect((await twoloop('regress', good.runDir, 'latest')).stdout).not.toContain('SAME RUN');
  });

  it('takes a committed summary, however it was saved', async () => {
    mkdirSync(join(cwd, 'kept'));
    const text = JSON.stringify(good, null, 2).replaceAll('\n', '\r\n');
    writeFileSync(join(cwd, 'kept/summary.json'), Buffer.from(`\ufeff${text}`, 'utf16le'));
    expect((await twoloop('regress', 'kept/summary.json', good.runId)).status).toBe(0);
    expect((await twoloop('regress', 'kept', bad.runId)).status).toBe(1);
  });

  it('exits 2 for other tasks, or for a file that is no summary', async () => {
    writeFileSync(join(cwd, 'other.json'), '{"simulations": []}');
    writeFileSync(join(cwd, 'newer.json'), JSON.stringify({ ...good, formatVersion: 99 }));
    for (const [baseline, message] of [
      [wide.runId, 'different task data'],
      ['other.json', 'is not a twoloop summary'],
      ['newer.json', 'Upgrade twoloop'],
      ['absent.json', 'no such file'],
    ]) {
      expect(await twoloop('regress', baseline, good.runId)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(message),
      });
    }
  });

  it('exits 3 for a run that did not finish', async () => {
    mkdirSync(join(cwd, 'killed'));
    copyFileSync(join(good.runDir, 'run.json'), join(cwd, 'killed/run.json'));
    expect(await twoloop('regress', good.runId, 'killed')).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('Inconclusive'),
    });
  });
});

describe('twoloop history', () => {
  it("lists a harness's runs oldest first, and marks a forced one", async () => {
    const { json } = await twoloop('history', 'MINE', '--json');
    expect(json.probes).toMatchObject([
      { runId: good.runId, harness: 'mine', pass1: 1, admitted: true, forced: null },
      { runId: wide.runId, forced: 'just looking' },
      { runId: bad.runId, actions: { matched: 0 }, admitted: false },
    ]);
    const { stdout } = await twoloop('history');
    expect(stdout).toMatch(new RegExp(`${wide.runId} .* forced\n`));
    expect(stdout).toContain('noop with oracle (built in) and the scripted user');
  });

  it('names the harnesses that there are, or says that there is none', async () => {
    expect(await twoloop('history', 'nobody')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('mine, noop'),
    });
    expect(await cli(['history'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('holds no runs to list'),
    });
  });

  it('does without a summary, and says which run it cannot read', async () => {
    rmSync(join(good.runDir, 'summary.json'));
    for (const name of ['summary.json', 'run.json']) writeFileSync(join(wide.runDir, name), '{');
    const { json, stderr } = await twoloop('history', '--harness', 'mine', '--json');
    expect(json.probes).toMatchObject([{ runId: good.runId, pass1: 1 }, { runId: bad.runId }]);
    expect(stderr).toContain(wide.runId);
  });
});
