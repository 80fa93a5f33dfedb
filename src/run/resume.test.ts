import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { packagePath } from '../util/paths.js';
import { seeded } from '../util/random.js';
import { listRuns } from '../store/runs.js';
import { cli, startCli, tempDir } from '../testing/cli.js';
import { playing } from '../testing/provider.js';
import { bundledTasks, episodesIn, fixture, loop, misbehave, provider, scoresOf } from '../testing/runs.js';

const PLAN = [
  '--harness',
  'reference',
  '--harness',
  'noop',
  '--model',
  'oracle:0.8',
  '--tasks',
  'dev',
  '--json',
];
const RESUME = ['compare', '--resume', 'latest', '--json'];
let undisturbedRun: Promise<any> | undefined;
const undisturbed = () => (undisturbedRun ??= cli(['compare', ...PLAN]).then(({ json }) => json));

const runIn = (cwd: string) => listRuns(join(cwd, 'results')).at(-1);
function savedIn(cwd: string) {
  const dir = join(runIn(cwd) ?? cwd, 'episodes');
  return existsSync(dir) ? readdirSync(dir).filter((name) => name.endsWith('.json')) : [];
}

test('a run killed at 20 seeded moments, and resumed each time, scores as an undisturbed one', async () => {
  const cwd = tempDir();
  const random = seeded('kills');
  let unfinished = 0;
  for (let kill = 0; kill < 20; kill++) {
    const runner = startCli(kill === 0 ? ['compare', ...PLAN, '--concurrency', '2'] : RESUME, { cwd });
    // The moments are spread over the run by its progress, whatever the machine's speed.
    const after = kill * 2 + random.int(0, 2);
    await vi.waitUntil(() => runIn(cwd) && savedIn(cwd).length >= after, { timeout: 120_000, interval: 3 });
    await sleep(random.int(0, 40));
    runner.kill('SIGKILL');
    await runner;
    if (savedIn(cwd).length < 60) unfinished++;
  }
  const { status, json } = await cli(RESUME, { cwd });
  expect([status, unfinished]).toEqual([0, 20]);
  expect(scoresOf(json)).toEqual(scoresOf(await undisturbed()));
  expect(json.cells[0].passed).toBeLessThan(30);
  expect(savedIn(cwd)).toHaveLength(60);
});

test.each(['SIGINT', 'SIGKILL'] as const)(
  'after %s the run reports as incomplete, and no cost is lost',
  async (signal) => {
    const play = playing(await bundledTasks('dev3'));
    const cwd = tempDir();
    // The second episode's agent is left waiting, after its user has been paid for.
    const server = await provider((seen) =>
      seen.role === 'agent' && savedIn(cwd).length === 1 ? { raw: () => runner.kill(signal) } : play(seen),
    );
    const args = [
      'compare',
      ...server.flags,
      '--harness',
      'reference',
      '--concurrency',
      '1',
      '--price',
      '1,1',
    ];
    const runner = startCli(args, { cwd, env: server.env });
    const stopped = await runner;
    if (signal === 'SIGINT')
      expect([stopped.exitCode, /incomplete/i.test(stopped.stdout)]).toEqual([130, true]);
    const exported = await cli(['export', 'latest', '--format', 'markdown', '-o', '-'], { cwd });
    expect(exported.stdout).toMatch(/incomplete/i);
    expect((await cli(['report', 'latest'], { cwd })).status).toBe(0);

    server.script = play;
    const { json } = await cli(RESUME, { cwd, env: server.env });
    const { agent, user } = server.counts;
    expect(json.cells[0]).toMatchObject({
      passed: 3,
      requests: { agent: agent.requests, user: user.requests },
    });
    expect(json.cells[0].tokens.user.input).toBe(user.input);
    expect(episodesIn(json).map(({ earlier }) => earlier.map(({ ending }) => ending))).toEqual([
      [],
      ['not_run'],
      [],
    ]);
  },
);

test('when files can grow no more, finished episodes are whole, the run reports, and it resumes', async () => {
  // A limit on file size fails writes as a full disk does, and needs no privileges. Only the flood's file passes it.
  const cwd = tempDir();
  const args = [
    'compare',
    '--tasks',
    '0',
    '--harness',
    'noop',
    ...misbehave('flood'),
    '--concurrency',
    '1',
    '--json',
  ];
  const limited = await execa(
    '/bin/sh',
    ['-c', 'ulimit -f 200; exec "$@"', 'sh', process.execPath, packagePath('dist/cli.js'), ...args],
    { cwd, reject: false },
  );
  expect(limited.exitCode, limited.stderr).toBe(3);
  expect(limited.stderr).toMatch(/the disk is full[^]*--resume/);
  expect(JSON.parse(limited.stdout).cells.map(({ complete }: any) => complete)).toEqual([true, false]);
  expect(readdirSync(join(runIn(cwd)!, 'episodes'))).toEqual(['0.0.0.json']);
  expect((await cli(RESUME, { cwd })).status).toBe(0);
});

test("resume never reruns a harness's own failure, and refuses anything changed", async () => {
  const cwd = tempDir({
    'crash.mjs': "import fs from 'node:fs'; fs.appendFileSync('starts.txt', 'x'); throw 1;",
    'twoloop.yaml': 'harnesses:\n  crash: { share: starts.txt }\n',
  });
  const { json } = await cli(['compare', '--harness', 'crash=node crash.mjs', '--json'], { cwd });
  rmSync(join(json.runDir, 'episodes', savedIn(cwd)[0]));
  for (const [flags, cause] of [
    [['--model', 'random'], 'model changed'],
    [['--seed', '1'], '--seed was 0'],
    [['--tasks', '7'], 'tasks have changed'],
    [['--harness', 'noop'], 'its harnesses were crash'],
  ] as const) {
    const refused = await cli([...RESUME, ...flags], { cwd });
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining(cause)]);
  }
  expect((await cli(RESUME, { cwd })).json.cells[0]).toMatchObject({ lost: 3, complete: true });
  expect(readFileSync(join(cwd, 'starts.txt'), 'utf8')).toBe('xxxx');
  appendFileSync(join(cwd, 'crash.mjs'), '\n');
  expect((await cli(RESUME, { cwd })).stderr).toContain('source crash.mjs changed');
});

test('two runs share a results folder, but not a run', async () => {
  const cwd = tempDir();
  const args = ['compare', '--tasks', 'fresh:3:1', '--harness', 'reference', '--json'];
  const both = await Promise.all([cli(args, { cwd }), cli(args, { cwd })]);
  expect(both.map(({ json }) => json.cells[0].passed)).toEqual([3, 3]);
  expect(
    readFileSync(join(cwd, 'results/exposure.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((l) => JSON.parse(l)),
  ).toHaveLength(6);

  const running = startCli(['compare', '--tasks', '0', ...misbehave('hang')], { cwd });
  await vi.waitUntil(() => existsSync(join(runIn(cwd)!, 'run.lock')), 60_000);
  const second = await cli(RESUME, { cwd });
  running.kill('SIGINT');
  expect([second.status, second.stderr]).toEqual([2, expect.stringContaining('still running')]);
  expect((await running).exitCode).toBe(130);
});

describe('shards', () => {
  test('four merged shards score as one run, and a missing one is not_run', async () => {
    const cwd = tempDir();
    const ways = [
      ['1/4', {}],
      ['k8s/4', { JOB_COMPLETION_INDEX: '1' }],
      ['slurm/4', { SLURM_ARRAY_TASK_ID: '12', SLURM_ARRAY_TASK_MIN: '10' }],
      ['auto/4', { JOB_COMPLETION_INDEX: '3' }],
    ] as const;
    const dirs: string[] = [];
    for (const [index, [shard, env]] of ways.entries()) {
      dirs.push(
        (await cli(['compare', ...PLAN, '--shard', shard, '--out', `artifacts/${index}`], { cwd, env })).json
          .runDir,
      );
    }
    const merged = await cli(['merge', 'artifacts', '--json'], { cwd });
    expect(merged.status).toBe(0);
    expect(scoresOf(merged.json)).toEqual(scoresOf(await undisturbed()));

    const partial = await cli(['merge', ...dirs.slice(1), '--json'], { cwd });
    expect(partial.status).toBe(3);
    expect(partial.json.cells[0]).toMatchObject({ planned: 30, lost: 8, complete: false });
    expect(scoresOf((await cli(RESUME, { cwd })).json)).toEqual(scoresOf(await undisturbed()));
    expect((await cli(['merge', dirs[0], dirs[0]], { cwd })).stderr).toContain('both shard 1/4');
  });

  test('mismatched fingerprints are refused', async () => {
    const cwd = tempDir();
    await cli(['compare', '--harness', 'noop', '--shard', '1/2', '--out', 'shards'], { cwd });
    await cli(['compare', '--harness', 'noop', '--shard', '2/2', '--out', 'shards', '--max-steps', '9'], {
      cwd,
    });
    const { status, stderr } = await cli(['merge', 'shards'], { cwd });
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/fingerprints of noop differ.*limits changed/),
    ]);
  });

  test('a shard of a wide plan needs admission, however small it is', async () => {
    const args = [
      'compare',
      '--tasks',
      'dev',
      '--shard',
      '1/30',
      ...loop('idle', { hidden: ['cancel_reservation', 'update_reservation_baggages'] }),
    ];
    expect((await cli(args)).status).toBe(1);
  });
});

test('a replay makes no request and gives the same scores; a changed loop is told where it differs', async () => {
  const source = (request: object) =>
    `import { toolLoop } from ${JSON.stringify(fixture('protocol.mjs'))};\nawait toolLoop(${JSON.stringify({ request })});`;
  const cwd = tempDir({ 'mine.mjs': source({ stop: 'END' }) });
  const server = await provider(playing(await bundledTasks('dev3')));
  const harnesses = ['--harness', 'reference', '--harness', 'elm', '--harness', 'mine=node mine.mjs'];
  const recorded = await cli(
    ['compare', ...server.flags, ...harnesses, '--trials', '2', '--price', '1,1', '--json'],
    { cwd, env: server.env },
  );
  const requests = server.seen.length;

  const replay = () => cli(['compare', '--replay', recorded.json.runId, '--json'], { cwd });
  const same = await replay();
  expect(same.status, same.stderr).toBe(0);
  expect(scoresOf(same.json)).toEqual(scoresOf(recorded.json));
  expect(same.json.cells[0]).toMatchObject({
    passed: 6,
    requests: { agent: 0, user: 0 },
    costUsd: { agent: 0, user: 0 },
  });

  writeFileSync(join(cwd, 'mine.mjs'), source({ stop: 'HALT' }));
  const changed = await replay();
  expect(changed.status).toBe(3);
  expect(changed.json.cells.map(({ complete }: any) => complete)).toEqual([true, true, false]);
  expect(JSON.stringify(changed.json.findings)).toContain(String.raw`stop was \"END\" and is now \"HALT\"`);
  expect(server.seen).toHaveLength(requests);
});

test('a run resumes after an upgrade that changed a built-in harness, and says so once', async () => {
  const { json, cwd } = await cli(['compare', '--harness', 'reference', '--harness', 'noop', '--json']);
  const path = join(json.runDir, 'run.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  manifest.cells[0].fingerprint = manifest.cells[0].fingerprintParts['source built-in reference'] = 'older';
  writeFileSync(path, JSON.stringify(manifest));
  rmSync(join(json.runDir, 'episodes/0.0.0.json'));
  for (let attempt = 0; attempt < 2; attempt++) {
    const resumed = await cli(['compare', '--resume', 'latest', '--json'], { cwd });
    expect([resumed.status, resumed.json.complete]).toEqual([0, true]);
    expect(resumed.json.findings.filter(({ code }: any) => code === 'upgraded_mid_run')).toMatchObject([
      { harness: 'reference' },
    ]);
  }
});
