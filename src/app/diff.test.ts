import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { cell, episode, runOf } from '../analysis/fixtures/records.js';
import { browserPath } from '../present/report/fixtures/browser.js';
import { pageOpener } from '../present/report/fixtures/pages.js';
import { exchange, HOSTILE, storeRun } from '../present/report/fixtures/showcase.js';
import { cli, tempDir } from '../testing/cli.js';
import { episodesIn, KEY, loop, provider } from '../testing/runs.js';

const cwd = tempDir();
const twoloop = (...args) => cli(args, { cwd });
const asking = (rule) => [
  exchange(2, [{ role: 'system', content: `Be kind.\n${rule}\nBe brief.` }], { content: 'Hm.' }),
];
const stored = [];

beforeAll(async () => {
  const runs = [
    ['20260101-000000000-aaaa', [1, 1, 1], { command: 'node loop.js', 'source loop.js': '11' }, 'Ask first.'],
    ['20260102-000000000-bbbb', [1, 0, 1], { command: 'node loop.js', 'source loop.js': '22' }, HOSTILE],
  ];
  for (const [runId, passes, fingerprintParts, rule] of runs) {
    const { plan, episodes } = runOf([passes], {
      runId,
      gate: null,
      forced: passes.includes(0) ? 'a demo' : null,
      cells: [cell('mine', { fingerprintParts })],
    });
    const recorded = episodes.map((one) => ({ ...one, traffic: asking(rule) }));
    stored.push((await storeRun(join(cwd, 'results'), plan, recorded)).summary);
  }
});

describe('twoloop diff', () => {
  it('names the change in the fingerprint and the task that flipped', async () => {
    const { status, stdout } = await twoloop('diff', 'latest~1', 'latest');
    expect(status).toBe(0);
    expect(stdout).toMatch(/^In B, mine is worse on 1 task and better on 0\./);
    expect(stdout).toMatch(/source loop\.js: 11 → 22[^]*Task 1: passed → not passed, actions 1\/1 → 0\/1/);
    expect(stdout).not.toContain('command');
  });

  it('warns when the totals are over different tasks', async () => {
    const other = tempDir();
    const { plan, episodes } = runOf([[1, 1]], {
      runId: '20260103-000000000-cccc',
      gate: null,
      cells: [cell('mine')],
    });
    await storeRun(other, plan, episodes);
    const warning = 'totals are not comparable';
    expect((await twoloop('diff', 'latest', join(other, plan.runId))).stdout).toContain(warning);
    expect((await twoloop('diff', 'latest~1', 'latest')).stdout).not.toContain(warning);
  });

  it('keeps the severity of each mark', async () => {
    const { json } = await twoloop('diff', 'latest~1', 'latest', '--json');
    expect(json.marks).toContainEqual({
      text: 'In B: FORCED past the admission gate: a demo',
      severity: 'grave',
    });
    expect(readFileSync(json.page, 'utf8')).toContain('<span class="grave">In B: FORCED');
  });

  it("prints a task's first differing request and both transcripts", async () => {
    const { stdout } = await twoloop('diff', 'latest~1', 'latest', '--task', '1');
    expect(stdout).toMatch(/request 1, for the agent[^]*\n {3}Be kind\.\n {2}-Ask first\.\n {2}\+<\/script>/);
    expect(stdout).toMatch(/== A: mine.*PASSED[^]*== B: mine.*FAILED[^]*It ends without the write cancel/);
    expect(stdout).not.toContain('\u001b');
  });

  it('is where regress points, which does not call a fall "No regression"', async () => {
    const { status, stdout } = await twoloop('regress', 'latest~1', 'latest');
    expect([status, stdout]).toEqual([3, expect.stringMatching(/^Inconclusive[^]*1\.000 → 0\.667/)]);
    const [, ...args] = stdout.split('\n').at(-1).trim().split(' ');
    expect((await twoloop(...args, '--json')).json.cells[0].tasks).toMatchObject([
      { task: '1', change: 'worse', trial: 0 },
    ]);
  });

  it('compares with a lone summary as far as that goes', async () => {
    copyFileSync(join(stored[0].runDir, 'summary.json'), join(cwd, 'baseline.json'));
    expect((await twoloop('diff', 'baseline.json', 'latest')).stdout).toMatch(
      /Task 1: passed → not passed[^]*only a summary/,
    );
    expect(await twoloop('diff', 'baseline.json', 'latest', '--task', '1')).toMatchObject({ status: 2 });
  });

  it('follows a renamed loop, and calls no task flipped that did not run or is another task', async () => {
    const { plan, episodes } = runOf([[0, 0, 0, 1]], { cells: [cell('mine2')] });
    plan.tasks[0].scenario = 'Something else';
    episodes[2] = episode({ task: '2', ending: 'provider_error', reward: null });
    const { summary } = await storeRun(tempDir(), plan, episodes);
    expect((await twoloop('diff', 'latest~1', summary.runDir, '--json')).json.cells).toMatchObject([
      {
        label: 'mine → mine2',
        tasks: [{ task: '1' }],
        notCompared: { otherContent: ['0'], notJudged: ['2'], onlyInB: ['3'] },
      },
    ]);
  });

  it.each([
    [['--task', 'nine'], 'no task "nine". Choose from: 0, 1, 2'],
    [['--task', '1', '--trial', '3'], 'no trial "3"'],
    [['--trial', '0'], 'Add --task'],
    [['--harness', 'elm'], 'Choose from: mine'],
  ])('refuses %j', async (flags, message) => {
    expect(await twoloop('diff', 'latest~1', 'latest', ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

describe.skipIf(!browserPath)('the page of a diff', () => {
  const open = pageOpener();

  it('leads from a flipped task to its request diff, and on to the request', async () => {
    const { json } = await twoloop('diff', 'latest~1', 'latest', '--json');
    const page = await open(json.page, '#filter=worse', { bypassCSP: true });
    await page.waitForSelector('#found >> text=1 of 3 tasks');
    await page.click('a:text-is("Task 1")');
    expect(await page.innerText('.patch .failed')).toBe('-Ask first.');
    expect(await page.innerText('.patch .passed')).toContain('<script>window.ran = 1</script>');
    expect(await page.locator('.tabs label').allInnerTexts()).toEqual(['A: mine', 'B: mine']);
    await page.click('text=See it in A');
    expect(await page.innerText('[data-side="0"] .request.target')).toContain('Ask first.');
  });
});

describe('a live run', () => {
  it.each(['responses', 'messages'])(
    'shows requests in the %s format, and finds the one that changed',
    async (api) => {
      const server = await provider(() => ({ content: 'I cannot help with that.' }));
      const here = { cwd: tempDir(), env: server.env };
      for (const hidden of [[], ['calculate']])
        await cli(
          [
            'compare',
            '--tasks',
            '0',
            ...loop('mine', { hidden }),
            ...server.flags,
            '--api',
            api,
            '--user-model',
            'scripted',
            '--max-steps',
            '4',
          ],
          here,
        );
      const { json } = await cli(
        ['diff', 'latest~1', 'latest', '--task', '0', '--harness', 'mine', '--json'],
        here,
      );
      const [{ b, parting }] = json.episodes;
      expect(b.requests[0]).toMatchObject({ before: 2, answer: 'I cannot help with that.' });
      expect(b.requests[0].changes.at(-1)).toMatchObject({ role: 'user', text: b.steps[1].text });
      expect(parting.request.lines).toContainEqual(expect.stringMatching(/^-.*"calculate"/));
    },
  );

  it("keeps a harness's refused requests, without its secrets", async () => {
    const script = `import { finish, send } from '${new URL('../testing/fixtures/protocol.mjs', import.meta.url)}';
      for (const _ of [1, 2]) await send('/act', { tool_calls: 7, key: '${KEY}', token: process.env.OPENAI_API_KEY });
      await finish();`;
    const here = { cwd: tempDir({ 'loop.mjs': script }), env: { OPENAI_API_KEY: KEY } };
    const { json } = await cli(
      ['compare', '--tasks', '0', '--harness', 'mine=node loop.mjs', '--model', 'oracle', '--json'],
      here,
    );
    const rejections = episodesIn(json).flatMap((one) => one.rejections ?? []);
    expect(rejections).toMatchObject([{ path: '/act', status: 400, times: 2 }]);
    expect(rejections[0].body).not.toMatch(/sk-test|twoloop-\w{20}/);
    expect((await cli(['report', '--task', '0'], here)).stdout).toMatch(
      /REFUSED POST \/act got 400[^]*sent: \{"tool_calls":7/,
    );
  });
});
