/** Each failure of the case study, played by a faulty loop through the real CLI. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../util/paths.js';
import type { Summary } from '../records/summary.js';
import { cli, tempDir } from '../testing/cli.js';
import { call, startProvider } from '../testing/provider.js';
import { renderSummary } from '../present/views/summary-text.js';

const data = tempDir();
const READS = '0,1,2,3,4';
const WRITES = '5,6';

/** Five tasks with 13 reads, which doing nothing passes, and two with 5 actions that end in a cancellation. */
beforeAll(async () => {
  expect((await cli(['tasks', '--tasks', 'dev', '--export', data])).status).toBe(0);
  const path = (name: string) => join(data, 'tau2/domains/airline', name);
  const { users } = JSON.parse(readFileSync(path('db.json'), 'utf8'));
  const customers = Object.values<any>(users).filter(({ reservations }) => reservations.length >= 2);
  const tasks = [3, 3, 3, 2, 2, 3, 2].map((size, index) => {
    const { user_id, reservations } = customers[index];
    const [first, second] = reservations.map((reservation_id: string) => ({ reservation_id }));
    const last = index < 5 ? ['get_reservation_details', second] : ['cancel_reservation', first];
    const steps = [['get_user_details', { user_id }], ['get_reservation_details', first], last];
    const chosen = index < 5 ? steps.slice(0, size) : steps.slice(-size);
    const subject = index === 3 || index === 4 ? 'my trip' : `reservation ${first.reservation_id}`;
    return {
      id: String(index),
      user_scenario: { instructions: `I am ${user_id}, and I am calling about ${subject}.` },
      evaluation_criteria: {
        actions: chosen.map(([name, args], at) => ({ action_id: `${index}_${at}`, name, arguments: args })),
      },
    };
  });
  writeFileSync(path('tasks.json'), JSON.stringify(tasks));
  writeFileSync(
    path('split_tasks.json'),
    JSON.stringify({ train: ['0', '1', '2', '3', '4', '5'], test: ['6'] }),
  );
});

const loop = (name: string, args = '') =>
  `${name}${args}=node "${packagePath(`src/analysis/fixtures/${name}.mjs`)}" ${args}`;

async function compare(tasks: string, harnesses: string[], more: string[] = [], options = {}) {
  const args = [
    'compare',
    '--json',
    '--data',
    data,
    '--tasks',
    tasks,
    ...harnesses.flatMap((h) => ['--harness', h]),
  ];
  const result = await cli([...args, ...more], options);
  const summary: Summary = result.json;
  return {
    status: result.status,
    summary,
    text: renderSummary(summary).replace(/\s+/g, ' '),
    cell: (name: string) => summary.cells.find(({ harness }) => harness === name)!,
    codes: (name: string | null) => [
      ...new Set(summary.findings.filter((f) => f.harness === name).map((f) => f.code)),
    ],
  };
}

describe('the case study', () => {
  it('a perfect score with 2 of 13 actions', async () => {
    const { cell, codes, text } = await compare(READS, [loop('skims'), 'reference', 'noop']);
    expect(cell('skims')).toMatchObject({ pass1: 1, actions: { matched: 2, expected: 13 } });
    expect(text).toContain('skims: Passed 5/5 while matching 2/13 expected actions');
    expect(text).toContain('Doing nothing passes 5 of 5 tasks');
    expect(codes(null)).toEqual(['control_set_without_write']);
    expect([...codes('reference'), ...codes('noop')]).toEqual([]);
  });

  it('an agent that scores below doing nothing', async () => {
    const { cell, codes } = await compare('0,1,5', [loop('reckless'), 'noop']);
    expect([cell('reckless').passed, cell('noop').passed]).toEqual([1, 2]);
    expect(codes('reckless')).toEqual(expect.arrayContaining(['no_better_than_noop', 'unexpected_write']));
  });

  it('one model, 5 of 5 in one loop and 0 of 5 in a heavier one', async () => {
    const { cell, text } = await compare(WRITES, ['reference', loop('hoards')]);
    expect([cell('reference').actions.matched, cell('hoards').actions.matched]).toEqual([5, 0]);
    expect(cell('hoards').peakRssMiB! - cell('reference').peakRssMiB!).toBeGreaterThan(250);
    expect(text).toContain('hoards would be refused. FAILED: actions 0/5');
    expect(text).not.toContain('is the suspect');
  });

  it('a wide run that would run out of memory stops at the gate', async () => {
    const { status, summary, cell, text } = await compare('dev', [loop('hoards')], ['--max-rss', '200']);
    expect([status, summary.kind, cell('hoards').lost]).toEqual([1, 'gate', 3]);
    expect(text).toContain('hoards: Lost 3 episodes (3 memory_limit) by its own fault');
  });

  it('a parse bug stays in the denominator, with its traceback', async () => {
    const { cell, text } = await compare(WRITES, [loop('misparses')]);
    expect(cell('misparses')).toMatchObject({
      planned: 2,
      lost: 2,
      pass1: 0,
      complete: true,
      actions: { expected: 5 },
    });
    expect(text).toMatch(/harness_exit.*SyntaxError.*at parseReservation/);
  });

  it('a storm of repeats, an A-B-A-B exchange and a storm of hand-offs', async () => {
    const { codes, text } = await compare('5', [
      'reference',
      ...['repeats', 'seesaws', 'hands-off'].map((name) => loop(name)),
    ]);
    const own = (name: string) =>
      codes(name).filter((code) => !['no_better_than_noop', 'no_model_requests'].includes(code));
    expect(own('repeats')).toEqual(['repeat_storm', 'long_dialogue']);
    expect(own('seesaws')).toEqual(['message_cycle']);
    expect(own('hands-off')).toEqual(['handoff_storm', 'long_dialogue']);
    expect(text).toContain('39 of all 40 calls were repeats');
    expect(text).toContain('a cycle of period 2');
  });

  it("every request counts once, the reference's too, and a loop that avoids the meter is named", async () => {
    const provider = await startProvider(({ role, body }) =>
      role === 'agent' && body.messages.at(-1)?.role === 'user'
        ? { tool_calls: [call('list_all_airports', {})] }
        : { content: 'Goodbye.' },
    );
    onTestFinished(() => provider.close());
    const flags = ['--model', 'test', '--user-model', 'scripted', '--base-url', provider.url];
    const { cell, codes } = await compare('5', ['reference', loop('skims')], flags, {
      env: { OPENAI_API_KEY: 'key' },
    });
    const { requests, ...tokens } = provider.counts.agent;
    expect(requests).toBeGreaterThan(1);
    expect(cell('reference')).toMatchObject({ requests: { agent: requests }, tokens: { agent: tokens } });
    expect(codes('skims')).toContain('no_model_requests');
    expect(codes('reference')).not.toContain('no_model_requests');
  });

  it('probes on uncommitted code, and held-out tasks that were seen before', async () => {
    const cwd = tempDir({ 'loop.txt': 'first', '.gitignore': 'results\n' });
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
        cwd,
        stdio: 'ignore',
      });
    for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '--no-verify', '-m', 'Start']])
      git(...args);
    const clean = await compare('6', [loop('reckless')], [], { cwd });
    writeFileSync(join(cwd, 'loop.txt'), 'second');
    const dirty = await compare('6', [loop('reckless')], [], { cwd });
    expect([clean.codes(null), dirty.codes(null)]).toEqual([[], ['uncommitted_code']]);
    expect(clean.text).toContain('seen before this run: none');
    expect(dirty.text).toContain('seen before this run: reckless 1 of 1');
    expect((await cli(['history', '--json'], { cwd })).json.probes).toMatchObject([
      { dirty: false },
      { dirty: true },
    ]);
  });

  it('sound loops draw no finding', async () => {
    expect((await cli(['compare', '--json'])).json.findings).toEqual([]);
  });
});

it('tells the loop from the judge', async () => {
  const provider = await startProvider(({ body }) => {
    const [, label] = /^\W*(\w+)\W+Refuse$/m.exec(String(body.messages.at(-1)?.content)) ?? [];
    return { content: label ?? 'OK' };
  });
  onTestFinished(() => provider.close());
  const flags = [
    '--model',
    'oracle',
    '--model',
    'refuser',
    '--user-model',
    'scripted',
    '--base-url',
    provider.url,
  ];
  const { summary } = await compare('6', [loop('chooses', 'offer'), loop('chooses')], flags, {
    env: { OPENAI_API_KEY: 'key' },
  });
  const causes = summary.cells.map(({ label, episodes }) => [label, episodes[0].missed!.at(-1)!.cause]);
  expect(Object.fromEntries(causes)).toEqual({
    'choosesoffer (oracle)': 'never_offered',
    'choosesoffer (refuser)': 'never_offered',
    'chooses (oracle)': 'not_executed',
    'chooses (refuser)': 'not_chosen',
  });
});
