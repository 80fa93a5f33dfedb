/** Whatever a loop does, a run passes `--max-cost` by at most one request for each episode in flight. */
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { playing } from '../testing/provider.js';
import { bundledTasks, episodesIn, fixture, loop, provider } from '../testing/runs.js';
import { RunControl } from '../util/run-control.js';

/** At --price 10,10 this costs $0.02. */
const EACH = 0.02;
const usage = { prompt_tokens: 1000, completion_tokens: 1000 };
const CHEAP = { content: 'OK', extra: { usage: { prompt_tokens: 1, completion_tokens: 1 } } };
const PRICED = ['--user-model', 'scripted', '--price', '10,10', '--json'];

async function run(how, script, ...flags) {
  const server = await provider((seen) => (seen.role === 'check' ? CHEAP : script(seen)));
  const harness = ['--harness', `many=node ${fixture('asks-many.mjs')} ${how}`];
  const result = await cli(['compare', ...harness, ...server.flags, ...PRICED, ...flags], {
    env: server.env,
  });
  return { ...result, server, sentUsd: server.counts.agent.requests * EACH };
}
const answer = async () => (await sleep(20), { content: 'A', extra: { usage } });

test('a loop that asks 100 questions at once stops at the cap', async () => {
  const { status, sentUsd, json } = await run('100 wait', answer, '--max-cost', '0.05', '--concurrency', '2');
  expect(status).toBe(3);
  expect(sentUsd).toBeGreaterThanOrEqual(0.05);
  expect(sentUsd).toBeLessThanOrEqual(0.05 + 2 * EACH);
  expect(json.cells[0].costUsd.agent).toBeCloseTo(sentUsd, 9);
});

test('requests that the budget can cover still go together', async () => {
  let arrived;
  const all = new Promise((resolve) => (arrived = resolve));
  const together = async ({ index }) => (index === 9 && arrived(), await all, answer());
  const { status } = await run('10 wait', together, '--max-cost', '20', '--tasks', '0', '--timeout', '60');
  expect(status).toBe(0);
});

test('a request that is left open is charged, and a resume remembers it', async () => {
  const flags = ['--max-cost', '0.05', '--concurrency', '1', '--request-timeout', '3', '--retries', '0'];
  const { status, server, cwd } = await run('1 leave', () => new Promise(() => {}), ...flags);
  expect([status, server.counts.agent.requests]).toEqual([3, 1]);
  const resumed = await cli(['compare', '--resume', 'latest', '--max-cost', '0.05'], {
    cwd,
    env: server.env,
  });
  expect([resumed.status, server.counts.agent.requests]).toEqual([3, 1]);
});

test("a resume counts the automatic gate's cost", async () => {
  const play = playing(await bundledTasks('dev'));
  const server = await provider(async (seen) =>
    seen.role === 'check' ? CHEAP : { ...(await play(seen)), extra: { usage } },
  );
  const flags = ['--max-cost', '0.5', '--concurrency', '1', '--config', 'gate.yaml'];
  const files = { 'gate.yaml': 'gate: { policy: classic }' };
  const first = await cli(
    ['compare', ...loop('mine'), '--tasks', 'dev', ...server.flags, '--price', '10,10', ...flags, '--json'],
    { cwd: tempDir(files), env: server.env },
  );
  expect([first.status, first.json.kind]).toEqual([3, 'compare']);
  const asked = () => server.counts.agent.requests + server.counts.user.requests;
  const before = asked();
  await cli(['compare', '--resume', 'latest', ...flags], { cwd: first.cwd, env: server.env });
  expect([asked(), before * EACH <= 0.5 + EACH]).toEqual([before, true]);
});

test('no order of sending and answering passes the cap by more than that', () => {
  const step = fc.record({
    episode: fc.nat(2),
    most: fc.integer({ min: 1, max: 30 }),
    ends: fc.option(fc.nat(), { freq: 3 }),
  });
  const property = fc.property(fc.array(step, { minLength: 80 }), (steps) => {
    const control = new RunControl(100);
    const episodes = [{}, {}, {}];
    const open = [];
    let committed = 0;
    for (const { episode, most, ends } of steps) {
      const release = control.reservations.take(episodes[episode], most);
      if (release) open.push(() => (control.charge(most), release()));
      if (release) committed += most;
      if (ends !== null && ends % 2 === 0) open.splice(ends % open.length, 1)[0]?.();
    }
    return committed <= 100 + episodes.length * 30;
  });
  fc.assert(property, { seed: 22, numRuns: 300 });
});

test("waits that overlap count once, so a loop's hang is its own", async () => {
  const limited = ({ index }) =>
    index < 8 ? { status: 503, error: 'Busy', headers: { 'retry-after-ms': '1000' } } : answer();
  const { json } = await run('8 hang', limited, '--tasks', '0', '--timeout', '6');
  expect(episodesIn(json)[0]).toMatchObject({ ending: 'timeout', spend: { agent: { requests: 16 } } });
  expect(json.findings.map(({ code }) => code)).toContain('lost_episodes');
});

test('a timeout spent waiting for a slow model says so', async () => {
  const { json } = await run(
    '1 again',
    async () => (await sleep(1000), answer()),
    '--tasks',
    '0',
    '--timeout',
    '6',
  );
  const codes = json.findings.map(({ code }) => code);
  expect(json.cells[0].episodes[0].ending).toBe('timeout');
  expect([codes.includes('slow_model'), codes.includes('lost_episodes')]).toEqual([true, false]);
});
