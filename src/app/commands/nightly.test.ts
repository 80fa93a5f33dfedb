import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { listRuns, openRun } from '../../store/runs.js';
import { cli, tempDir } from '../../testing/cli.js';
import { call } from '../../testing/provider.js';
import { fixture, plainData, provider } from '../../testing/runs.js';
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
  const both = [...mine('reference'), '--harness', 'noop'];
  expect((await nightly(cwd, ...kept, ...both, '--tasks', 'dev3', '--update')).status).toBe(0);
  expect(readFileSync(join(cwd, 'kept.json'), 'utf8')).not.toContain(cwd);

  const same = await nightly(cwd, ...kept, ...both);
  expect(same).toMatchObject({ status: 0, junit: expect.stringContaining('failures="0" errors="0"') });
  expect(same.markdown).toMatch(/^# No regression\n[^]*\| mine \| 1\.000 \|/);

  const lacking = await nightly(cwd, ...kept, '--harness', 'noop');
  expect(lacking).toMatchObject({ status: 3, junit: expect.stringContaining('errors="1"') });

  const broken = await nightly(cwd, ...kept, ...mine('noop'), '--harness', 'noop');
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

it("gathers the evidence that a night of a provider's model lacks, within its budget", async () => {
  let canWrite = true;
  const server = await provider(({ role, body: { messages } }) => {
    if (role === 'check') return { content: 'OK' };
    const [, verb, order_id] = /(cancel|refund).*(O\d)/i.exec(JSON.stringify(messages.slice(1)))!;
    const tools = ['get_order', ...(canWrite || verb === 'refund' ? [`${verb.toLowerCase()}_order`] : [])];
    const next = tools[messages.filter((message) => message.role === 'tool').length];
    return next ? { tool_calls: [call(next, { order_id }, next)] } : { content: 'That is done. Goodbye.' };
  });
  const suite = packagePath('adapters/custom/example/shop.mjs');
  const cwd = tempDir({ 'twoloop.yaml': `{ suite: ${suite}, tasks: 'cancel,refund', userModel: scripted }` });
  const twoloop = (...args: string[]) => cli([...args, '--json'], { cwd, env: server.env });
  const night = (...more: string[]) =>
    twoloop('nightly', ...server.flags, '--price', '1,1', '--harness', 'reference', ...more);
  const baseline = () => readFileSync(join(cwd, 'results/baseline/summary.json'), 'utf8');

  expect((await night('--update')).json.summary).toMatchObject({ trials: 30, cells: [{ passed: 60 }] });
  const recorded = baseline();

  canWrite = false;
  const asked = server.counts.agent.requests;
  const { status, json } = await night();
  const [cell] = json.summary.cells;
  expect([status, cell.planned, cell.pass1]).toEqual([1, 2, 0.5]);
  expect(new Set(cell.secondLook.map(({ task }) => task))).toEqual(new Set(['cancel']));
  expect(cell.requests.agent).toBe(server.counts.agent.requests - asked);
  expect((await twoloop('regress', 'baseline', 'latest')).json.cells).toEqual(json.regression.cells);

  const planned = cell.loopCostUsd + json.summary.preflight.costUsd;
  const short = await night('--max-cost', String(planned * 1.4), '--concurrency', '1');
  expect([short.status, short.json.regression.verdict]).toEqual([3, 'inconclusive']);
  expect((await twoloop('compare', '--resume', 'latest')).json.complete).toBe(true);

  // A refusal that the loop survives loses no episode, and still leaves its cell incomplete.
  server.script = ({ body }) => (body.stop ? { status: 400, error: 'No.' } : { content: 'OK' });
  writeFileSync(
    join(cwd, 'stoic.mjs'),
    `import { finish, send } from ${JSON.stringify(fixture('protocol.mjs'))};
    for (const n of [1, 2, 3]) await send('/v1/chat/completions', { messages: [{ role: 'user', content: 'Hi ' + n }], stop: 'x' });
    await finish();`,
  );
  const refused = await night('--update', '--trials', '1', '--harness', 'stoic=node stoic.mjs');
  expect(refused.json).toMatchObject({
    status: 3,
    summary: { complete: false, cells: [{ lost: 0 }, { lost: 0 }] },
  });
  expect(baseline()).toBe(recorded);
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
