import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { listRuns, openRun } from '../store/runs.js';
import { cli, tempDir } from '../testing/cli.js';
import { playing } from '../testing/provider.js';
import { bundledTasks, episodesIn, provider } from '../testing/runs.js';

const TASKS = 'fresh:60:1';
const TWO_MODELS = ['--tasks', TASKS, '--harness', 'reference', '--until-decided', '--json'];

/** A provider whose `test-model` does every task, and whose `idle` does nothing. */
async function goodAndIdle() {
  const good = playing(await bundledTasks(TASKS));
  const server = await provider((seen) =>
    seen.role === 'agent' && seen.body.model === 'idle' ? { content: 'No.' } : good(seen),
  );
  return { server, flags: [...TWO_MODELS, ...server.flags, '--model', 'idle', '--price', '100,100'] };
}

describe('--until-decided', () => {
  it('stops early, at the same task at any concurrency, and every view leaves the rest out', async () => {
    const flags = ['compare', ...TWO_MODELS, '--model', 'oracle', '--model', 'oracle:0'];
    const [{ status, json, cwd }, serial] = await Promise.all([
      cli(flags),
      cli([...flags, '--concurrency', '1']),
    ]);
    const { afterTasks } = json.stopped;
    expect(status).toBe(0);
    expect(json).toMatchObject({
      complete: true,
      stopped: { reason: 'decided' },
      comparisons: [{ verdict: 'better' }],
    });
    expect(afterTasks).toBeLessThan(15);
    expect(json.cells).toMatchObject([
      { planned: afterTasks, lost: 0, pass1: 1 },
      { planned: afterTasks, lost: 0 },
    ]);
    expect(serial.json).toMatchObject({ tasks: json.tasks, surplus: null });
    expect(episodesIn(serial.json)).toHaveLength(2 * afterTasks);
    expect(json.tasks).not.toEqual((await bundledTasks(TASKS)).slice(0, afterTasks).map(({ id }) => id));
    expect(openRun(json.runDir).manifest.stopRule).toEqual({
      test: 'betting',
      pairs: [[0, 1]],
      margin: null,
    });

    const exported = (format: string) =>
      cli(['export', '--format', format, '--model', 'oracle', '-o', '-'], { cwd });
    expect((await exported('tau2')).json.simulations).toHaveLength(afterTasks);
    expect((await exported('junit')).stdout).not.toMatch(/<error|<failure/);
    expect(readFileSync(join(json.runDir, 'report.html'), 'utf8')).toContain(
      `after ${afterTasks} of 60 tasks`,
    );

    for (const format of ['tau2', 'atif']) {
      await cli(['export', json.runDir, '--format', format, '-o', `${format}/`], { cwd });
      const paths =
        format === 'atif' ? [format] : readdirSync(join(cwd, format)).map((name) => join(format, name));
      const audit = await cli(['audit', ...paths, '--out', 'audits', '--json'], { cwd });
      expect(audit.json.comparisons).toMatchObject([
        { verdict: null, p: null, metrics: null, withheld: 'stopped_early' },
      ]);
    }

    const before = episodesIn(json);
    expect((await cli(['compare', '--resume', 'latest', '--json'], { cwd })).json.stopped).toEqual(
      json.stopped,
    );
    expect(episodesIn(json)).toEqual(before);
    const replay = await cli(['compare', '--replay', 'latest', '--json'], { cwd });
    expect(replay.json).toMatchObject({ complete: true, stopped: json.stopped });
  });

  it('stops at a budget with no failures, resumes to its verdict, and meters every request', async () => {
    const { server, flags } = await goodAndIdle();
    const options = { cwd: tempDir(), env: server.env };
    const first = await cli(['compare', ...flags, '--max-cost', '1.5', '--concurrency', '2'], options);
    expect(first.status).toBe(3);
    expect(first.json).toMatchObject({
      complete: false,
      stopped: { reason: 'budget' },
      cells: [{ lost: 0 }, { lost: 0 }],
    });
    expect(first.json.comparisons[0].verdict).toBe('undecided');
    expect(first.stderr).toContain('--resume');

    const changed = await cli(
      ['compare', '--resume', 'latest', '--until-decided', '--margin', '0.3'],
      options,
    );
    expect(changed).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not planned with this stopping rule'),
    });
    const { status, json } = await cli(['compare', '--resume', 'latest', '--json'], options);
    expect({ status, ...json }).toMatchObject({
      status: 0,
      runId: first.json.runId,
      stopped: { reason: 'decided' },
    });
    const inCells = json.cells.flatMap(({ requests }: any) => Object.values(requests));
    const metered = [...inCells, json.preflight.requests, json.surplus?.requests ?? 0].reduce(
      (a, b) => a + b,
    );
    expect(metered).toBe(server.seen.length);
  });

  it.each([
    [['--margin', '0.1'], 'Add --until-decided'],
    [['--until-decided', '--margin', '10'], 'such as 0.1 for 10 points'],
    [['--until-decided', '--shard', '1/2'], 'shards cannot'],
    [['--until-decided', '--harness', 'elm', '--harness', 'noop'], 'nothing to decide'],
  ])('refuses %j', async (flags, cause) => {
    expect(await cli(['compare', ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  });
});

describe('plan', () => {
  it('needs no key, stores nothing, and names its guesses', async () => {
    const { status, stdout, cwd } = await cli(['plan', '--model', 'some-model']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/about 293 tasks, an unknown cost[^]*which is a guess[^]*Add --price/);
    expect(listRuns(join(cwd, 'results'))).toEqual([]);
  });

  it('scales what earlier runs cost, and asks the provider nothing', async () => {
    const { server, flags } = await goodAndIdle();
    const options = { cwd: tempDir(), env: server.env };
    const { json: run } = await cli(['compare', ...flags], options);
    const asked = server.seen.length;
    const { json } = await cli(['plan', ...flags, '--detect', '20%', '--max-cost', '0.01'], options);
    const spent = run.cells.reduce((sum: number, { costUsd }: any) => sum + costUsd.agent + costUsd.user, 0);
    expect(json.costUsd).toBeCloseTo((spent / run.tasks.length) * json.tasks);
    expect(json).toMatchObject({
      detect: 0.2,
      overBudget: true,
      selected: { plannedTasks: 60, untilDecided: true },
    });
    expect(json.assumptions).toMatchObject({
      pair: { tasks: run.tasks.length },
      cells: [{ basis: 'earlier' }, { basis: 'earlier' }],
    });
    expect(json.assumptions.pair.disagreement).toBeGreaterThan(0.5);
    expect(server.seen).toHaveLength(asked);
  });
});
