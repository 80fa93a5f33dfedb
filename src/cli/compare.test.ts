import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../util/paths.js';
import { summarySchema } from '../records/summary.js';
import { openRun } from '../store/runs.js';
import { cli, tempDir } from '../testing/cli.js';
import { sharedData } from '../testing/outside.js';
import { cellOf, episodesIn } from '../testing/runs.js';

test('with no key, data or settings it prints the table for reference, elm and noop', async () => {
  const { status, stdout, stderr, cwd } = await cli(['compare', '--tasks', 'dev3']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/built.in[^]*reference[^]*elm[^]*noop[^]*Report: /);
  const lines = stdout.split('\n').filter((line) => !line.startsWith('Report: '));
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(100);
  expect(stderr.split('\n')).toHaveLength(9);
  expect(stderr).not.toContain('\x1b');
  expect(stdout.split('\n').length).toBeLessThanOrEqual(24);
  expect(stdout).toContain('\nNext: twoloop compare --tasks dev\n');

  const more = /^More.*: twoloop (.*)$/m.exec(stdout)![1]!.split(' ');
  const whole = await cli(more, { cwd });
  for (const part of ['Admission checks', 'Statistics', 'Seconds an episode'])
    expect([stdout.includes(part), whole.stdout.includes(part)]).toEqual([false, true]);
});

test('loops that crash every time get one traceback, in 40 lines, and a command that shows the episode', async () => {
  const cwd = tempDir({ 'crash.mjs': 'const down = (n) => (n ? down(n - 1) : null.field); down(30);' });
  const loops = ['a', 'b'].flatMap((name) => ['--harness', `${name}=node crash.mjs`]);
  const { stdout } = await cli(['compare', ...loops], { cwd });
  expect(stdout.split('\n').length).toBeLessThanOrEqual(40);
  expect(stdout.match(/TypeError/g)).toHaveLength(1);
  const next = await cli(/^Next: twoloop (.*)$/m.exec(stdout)![1]!.split(' '), { cwd });
  expect([next.status, next.stdout]).toEqual([0, expect.stringContaining('TypeError')]);
});

test('--json is the stored summary, and each episode is saved with all that was measured', async () => {
  const { json } = await cli(['compare', '--concurrency', '1', '--json']);
  expect(summarySchema.parse(json)).toEqual(
    JSON.parse(readFileSync(join(json.runDir, 'summary.json'), 'utf8')),
  );
  expect(json.cells.map(({ harness, passed }: any) => [harness, passed])).toEqual([
    ['reference', 3],
    ['elm', 3],
    ['noop', 0],
  ]);
  expect(json.gates).toMatchObject([{ harness: 'elm', admitted: true }]);

  const episodes = episodesIn(json);
  for (const { transcript, traffic, memory, output, cell } of episodes) {
    expect([transcript.length > 2, memory!.samples.length > 0, traffic.length > 0]).toEqual([
      true,
      true,
      cell !== 2,
    ]);
    expect(output).toEqual({ stdout: '', stderr: '' });
  }
  const order = episodes
    .sort((a, b) => a.startedAt!.localeCompare(b.startedAt!))
    .map(({ cell, task }) => `${task}.${cell}`);
  expect(order).toEqual(['0.0', '0.1', '0.2', '1.1', '1.2', '1.0', '2.2', '2.0', '2.1']);
  const log = readFileSync(join(json.runDir, 'run.log'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(log.filter(({ msg }) => msg === 'episode')).toHaveLength(9);
});

test('a run records its commit, and its own results do not make the tree dirty', async () => {
  const cwd = tempDir({ 'agent.txt': 'one' });
  const git = (...args: string[]) =>
    execa('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd });
  const state = async () =>
    openRun((await cli(['compare', '--harness', 'noop', '--tasks', '0', '--json'], { cwd })).json.runDir)
      .manifest.git;
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) await git(...args);
  const commit = (await git('rev-parse', 'HEAD')).stdout;
  expect([await state(), await state()]).toEqual(Array.from({ length: 2 }, () => ({ commit, dirty: false })));
  writeFileSync(join(cwd, 'agent.txt'), 'two');
  expect(await state()).toEqual({ commit, dirty: true });
});

test('the packed package runs outside the checkout, as a command and as a library', async () => {
  // Packing a copy, since npm rebuilds dist/ as it packs and other tests are running it.
  const [copy, cwd] = [tempDir(), tempDir()];
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  await execa('cp', ['-R', ...['dist', 'harnesses', 'adapters'].map((name) => packagePath(name)), copy]);
  const packed = await execa('npm', ['pack', '--offline', '--silent', '--pack-destination', cwd], {
    cwd: copy,
  });
  await execa('tar', ['xzf', packed.stdout], { cwd });
  mkdirSync(join(cwd, 'node_modules'));
  renameSync(join(cwd, 'package'), join(cwd, 'node_modules/twoloop'));

  const command = await execa(
    'node',
    [join('node_modules/twoloop', manifest.bin.twoloop), 'compare', '--json'],
    { cwd },
  );
  expect(cellOf(JSON.parse(command.stdout), 'elm').passed).toBe(3);
  const program = `
    import { audit, compare, NotAdmittedError, summarySchema } from 'twoloop';
    import { connect } from 'twoloop/client';
    const summary = summarySchema.parse(await compare({ tasks: [0, 1], harness: 'reference' }));
    const refused = await compare({ tasks: 'dev', harness: 'quits=true' }).catch((e) => e instanceof NotAdmittedError);
    console.log(JSON.stringify([summary.cells[0].passed, refused, typeof audit, typeof connect]));`;
  const library = await execa('node', ['--input-type=module', '-e', program], { cwd });
  expect([library.stdout, library.stderr]).toEqual(['[2,true,"function","function"]', '']);
});

describe.skipIf(!sharedData)('on tau2-airline with the oracle', () => {
  const figures = async (...flags: string[]) => {
    const { json } = await cli(['compare', '--suite', 'tau2-airline', '--json', ...flags], {
      env: { TAU2_DATA_DIR: sharedData!.tau2 },
    });
    return json.cells.map(({ harness, passed, actions }: any) => [
      harness,
      passed,
      actions.matched,
      actions.expected,
    ]);
  };

  test('dev3', async () => {
    expect(await figures('--tasks', 'dev3')).toEqual([
      ['reference', 3, 5, 5],
      ['elm', 3, 5, 5],
      ['noop', 3, 0, 5],
    ]);
  });

  test('full', async () => {
    const cells = await figures('--tasks', 'full', '--harness', 'reference', '--harness', 'noop');
    expect(cells).toEqual([
      ['reference', 50, 142, 142],
      ['noop', 23, 0, 142],
    ]);
  });
});
