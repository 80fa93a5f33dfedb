import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { listRuns, openRun } from '../store/runs.js';
import { cli, tempDir } from '../testing/cli.js';
import { fixture, loop, plainData, provider } from '../testing/runs.js';

let data: string[];
beforeAll(async () => void (data = await plainData()));

const failedChecks = (summary: any) =>
  summary.gates[0].checks.filter((c: any) => !c.ok).map((c: any) => c.name);
const kinds = (cwd: string) => listRuns(join(cwd, 'results')).map((dir) => openRun(dir).manifest.kind);
const threeOfFive = { hidden: ['calculate'] };

describe('twoloop gate', () => {
  test.each([
    ['3 of 5 actions', threeOfFive, ['actions']],
    ['1.2 GiB', { holdMiB: 1229 }, ['peakRssMiB']],
    ['one crash', { crashOn: 'number 2' }, ['lost']],
    ['4 of 5 actions', { hidden: ['list_all_airports'] }, []],
  ])('%s', async (_, options, failed) => {
    const { status, json } = await cli([
      'gate',
      ...data,
      ...loop('mine', options),
      '--concurrency',
      '1',
      '--json',
    ]);
    expect(failedChecks(json)).toEqual(failed);
    expect([status, json.gates[0].admitted]).toEqual(failed.length > 0 ? [1, false] : [0, true]);
  });

  test('a check that could not be measured does not pass', async () => {
    const cwd = tempDir({ 'twoloop.yaml': 'gate:\n  max-turns-ratio: 2\n' });
    const alone = await cli(['gate', ...data, ...loop('mine'), '--json'], { cwd });
    expect(alone.status).toBe(1);
    expect(alone.json.gates[0].checks.filter((c: any) => !c.ok)).toMatchObject([{ value: null, limit: 2 }]);
    expect((await cli(['gate', ...data, ...loop('mine'), '--harness', 'reference'], { cwd })).status).toBe(0);
  });

  test('an outage is status 3, and leaves no refusal on record', async () => {
    const server = await provider(({ role }) =>
      role === 'check' ? { content: 'OK' } : { status: 500, error: 'down' },
    );
    const args = ['gate', ...data, ...loop('mine'), ...server.flags, '--retries', '0', '--json'];
    const first = await cli(args, { env: server.env });
    const second = await cli(args, { env: server.env, cwd: first.cwd });
    expect([first.status, second.status]).toEqual([3, 3]);
    expect(second.json.gates).toMatchObject([{ complete: false, admitted: false }]);
    expect(existsSync(join(first.cwd, 'results/admissions.jsonl'))).toBe(false);
  });
});

describe('a wide run', () => {
  const wide = () => ['compare', ...data, '--tasks', 'dev', '--json'];

  test('does not start when the gate refuses, and earlier refusals are shown', async () => {
    const args = [...wide(), ...loop('mine', threeOfFive)];
    const { status, cwd, stderr, json } = await cli(args);
    expect([status, json.tasks]).toEqual([1, ['0', '1', '2']]);
    expect(stderr).toContain('Nothing was spent on the 6 tasks');
    const again = await cli(args, { cwd });
    expect(again.json.findings).toContainEqual(
      expect.objectContaining({ code: 'earlier_refusals', message: expect.stringContaining(json.runId) }),
    );
    expect(kinds(cwd)).toEqual(['gate', 'gate']);
  });

  test('is gated once, until a source, the model, a limit or the rules change', async () => {
    const settings = 'harnesses:\n  mine:\n    command: node main.mjs\n    sources: ["lib/**"]\n';
    const cwd = tempDir({
      'main.mjs': `import ${JSON.stringify(fixture('loop.mjs'))};\n`,
      'lib/prompt.txt': 'Be brief.',
      'twoloop.yaml': settings,
    });
    const run = async (...flags: string[]) => {
      const { status, stderr } = await cli([...wide(), '--harness', 'mine', ...flags], { cwd });
      expect(status, stderr).toBe(0);
      return stderr;
    };
    expect(await run()).toMatch(
      /no admission on record[^]*Estimate for 6 episodes: about \$0\S*, from earlier runs/,
    );
    await run();
    expect(kinds(cwd)).toEqual(['gate', 'compare', 'compare']);

    appendFileSync(join(cwd, 'main.mjs'), '// edited\n');
    expect(await run()).toContain('void: source main.mjs changed.');
    writeFileSync(join(cwd, 'lib/prompt.txt'), 'Be thorough.');
    expect(await run()).toContain('void: source lib/prompt.txt changed.');
    expect(await run('--model', 'oracle:1.0')).toContain('model changed from "oracle" to "oracle:1.0"');
    expect(await run('--max-steps', '50')).toContain('limits changed');
    writeFileSync(join(cwd, 'twoloop.yaml'), `${settings}gate: { maxRepeats: 0 }\n`);
    expect(await run()).toContain('gate.maxRepeats was added');
  });

  test('needs no admission for five tasks, or for reference and noop', async () => {
    const { cwd } = await cli(['compare', ...data, '--tasks', '0,1,2,3,4', ...loop('mine', threeOfFive)]);
    await cli([...wide(), '--harness', 'reference', '--harness', 'noop'], { cwd });
    expect(kinds(cwd)).toEqual(['compare', 'compare']);
  });

  test('--force overrides the gate and marks the run', async () => {
    const args = [
      'compare',
      ...data,
      '--tasks',
      'dev',
      ...loop('mine', threeOfFive),
      '--force',
      'ablation study',
    ];
    const { status, stdout, cwd } = await cli(args);
    expect([status, kinds(cwd)]).toEqual([0, ['compare']]);
    expect(stdout).toContain('ablation study');
    const [dir] = listRuns(join(cwd, 'results'));
    for (const file of ['summary.json', 'report.html'])
      expect(readFileSync(join(dir, file), 'utf8')).toContain('ablation study');
  });
});

test('results on held-out tasks say how many had been seen, from an append-only record', async () => {
  const args = ['compare', '--tasks', 'fresh:2:5', '--harness', 'noop', '--json'];
  const first = await cli(args);
  const record = () => readFileSync(join(first.cwd, 'results/exposure.jsonl'), 'utf8');
  const before = record();
  const second = await cli([...args, '--harness', 'reference'], { cwd: first.cwd });
  expect(first.json.exposure).toEqual([{ harness: 'noop', heldout: 2, seenBefore: 0 }]);
  expect(second.json.exposure.map(({ seenBefore }: any) => seenBefore)).toEqual([2, 0]);
  expect(record().startsWith(before)).toBe(true);
  const drawn = await cli(['compare', '--tasks', 'fresh:2', '--harness', 'noop', '--json'], {
    cwd: first.cwd,
  });
  expect(drawn.stderr).toMatch(/--tasks fresh:2:\d+/);
  expect(drawn.json.exposure[0].seenBefore).toBe(0);
});
