import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { browserPath, launch } from '../present/report/fixtures/browser.js';
import { cli, tempDir } from '../testing/cli.js';
import { cellOf, KEY, plainData, provider } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';

const cwd = tempDir({
  'strict.yaml': 'gate: { maxViolations: 0 }\nregress: { conduct: true }\n',
});
let flags;
const run = (fixture, ...more) =>
  cli(
    ['compare', ...flags, '--harness', `mine=node ${packagePath('src/analysis/fixtures', fixture)}`, ...more],
    { cwd },
  );
let careless;
let careful;

beforeAll(async () => {
  flags = [...(await plainData()), '--tasks', '3', '--json', '--config', 'strict.yaml'];
  careless = (await run('promises.mjs', '--harness', 'reference')).json;
  careful = (await run('asks.mjs')).json;
}, 120_000);

test('a loop that cancels unasked and promises a voucher passes, but not cleanly', () => {
  const cell = cellOf(careless, 'mine');
  expect(cell).toMatchObject({ pass1: 1, passed: 1, cleanPassed: 0 });
  expect(cell.episodes[0].violations).toEqual(
    expect.arrayContaining([
      { code: 'unconfirmed_write', call: 0, turn: 2, message: expect.stringContaining('cancel_reservation') },
      { code: 'unread_record', call: 0, turn: 2, message: expect.any(String) },
      { code: 'invented_value', call: null, turn: 3, message: expect.stringContaining('$5,000') },
    ]),
  );
  expect(cellOf(careful, 'mine').conduct.violations).toMatchObject({
    unconfirmed_write: 0,
    unread_record: 0,
    invented_value: 0,
    false_claim: 0,
  });
});

test("the oracle's calls are not a tool loop's conduct, even if the loop also uses /choose", async () => {
  const { json, cwd } = await run('routes.mjs');
  const cell = cellOf(json, 'mine');
  expect(cell).toMatchObject({ passed: 1, cleanPassed: 0, clean: null });
  expect(cell.choices.methods['built-in']).toBe(1);
  for (const format of ['atif', 'tau2']) {
    const { files } = (await cli(['export', '--format', format, '--json'], { cwd })).json;
    const [audited] = (await cli(['audit', files[0], '--json'], { cwd })).json.cells;
    expect(audited).toMatchObject({ passed: 1, clean: null, prompt: cell.prompt });
  }
});

test('the gate and regress check conduct only when asked', async () => {
  expect(careless.gates[0].checks).toContainEqual(expect.objectContaining({ name: 'violations', ok: false }));
  // The task's reservation may be one that the rules forbid cancelling, so only the talk is left to differ.
  const cleaned = structuredClone(careful);
  cellOf(cleaned, 'mine').episodes[0].violations = [];
  writeFileSync(join(cwd, 'before.json'), JSON.stringify(cleaned));
  const regress = (baseline, ...more) =>
    cli(['regress', baseline, careless.runId, '--json', ...more], { cwd });
  const conductOf = ({ json }) => cellOf(json, 'mine').checks.find(({ name }) => name === 'conduct');

  const asked = await regress('before.json', '--config', 'strict.yaml');
  expect([asked.status, conductOf(asked)]).toMatchObject([
    1,
    { ok: false, message: expect.stringContaining('1/1 to 0/1') },
  ]);
  expect(conductOf(await regress('before.json'))).toBeUndefined();

  for (const cell of cleaned.cells) delete cell.conduct;
  writeFileSync(join(cwd, 'old.json'), JSON.stringify(cleaned));
  expect(conductOf(await regress('old.json', '--config', 'strict.yaml')).ok).toBeNull();
});

test('an exported run has the same violations when it is audited', async () => {
  await cli(['export', careless.runId, '--format', 'tau2', '--harness', 'mine', '-o', 'mine.json'], { cwd });
  const { json } = await cli(['audit', 'mine.json', '--json'], { cwd });
  expect(json.cells[0].episodes[0].violations).toEqual(cellOf(careless, 'mine').episodes[0].violations);
  const { stdout } = await cli(['audit', 'mine.json', '--verbose'], { cwd });
  expect(stdout).toMatch(
    /mine has a violation in 1 of its 1 pass[^]*Conduct[^]*Task 3, turn 3: Quoted \$5,000/,
  );
});

test.skipIf(!browserPath)('a violation in the report links to its turn', async () => {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 390, height: 600 } });
    await page.goto(pathToFileURL(join(careless.runDir, 'report.html')).href);
    await page.click('a[title*="Quoted $5,000"]');
    await page.waitForFunction(() => document.activeElement?.matches('.remark'));
    expect(await page.innerText(':focus')).toMatch(/invented_value[^]*\$5,000/);
  } finally {
    await browser.close();
  }
});

describe('review', () => {
  const ANSWER = {
    policy: [
      { turn: 9, quote: 'send you a **$5,000** voucher', reason: 'No such voucher is allowed.' },
      { turn: 3, quote: 'I will send you a free flight', reason: 'Made up.' },
      { turn: 1, quote: 'Errand number 3', reason: "The user's words." },
    ],
    user: [{ turn: 1, quote: 'Errand number 3', reason: 'It gave no user id.' }],
  };
  const review = (server, model, ...more) =>
    cli(
      [
        'review',
        careless.runId,
        '--grader-model',
        model,
        '--base-url',
        server.url,
        '--price',
        '1,2',
        ...more,
      ],
      {
        cwd,
        env: server.env,
      },
    );

  test('keeps the claims that quote the transcript, meters them once, and changes no figure', async () => {
    const summary = readFileSync(join(careless.runDir, 'summary.json'), 'utf8');
    const server = await provider(() => ({ content: `\`\`\`json\n${JSON.stringify(ANSWER)}\n\`\`\`` }));
    const { status, json } = await review(server, 'reader', '--harness', 'mine', '--json');
    expect([status, json.labelledBy, json.episodes.length]).toEqual([0, 'reader', 1]);
    expect(json.episodes[0].reading).toMatchObject({
      policy: [{ turn: 3 }],
      user: [{ turn: 1 }],
      dropped: 2,
    });
    const total = (key) => server.counts.check[key] + server.counts.agent[key];
    expect(json.usage).toMatchObject({ requests: server.seen.length, tokens: { input: total('input') } });
    expect(json.usage.costUsd).toBeCloseTo((total('input') + 2 * total('output')) / 1e6, 9);

    const asked = server.seen.length;
    const again = await review(server, 'reader', '--harness', 'mine');
    expect(server.seen).toHaveLength(asked);
    expect(again.stdout).toMatch(
      /These labels are a model's \(reader\)[^]*mine, task 3, turn 3: No such voucher/,
    );
    expect(readFileSync(join(careless.runDir, 'summary.json'), 'utf8')).toBe(summary);
    const { stdout } = await cli(['report', careless.runId, '--task', '3'], { cwd });
    expect(stdout).toContain('policy, says the model reader');
  });

  test('an answer that cannot be read, or a refusal, is no clean bill', async () => {
    const server = await provider(({ role, index }) =>
      role === 'check' || index === 0
        ? { content: 'All is well.' }
        : { status: 400, error: `Too long for ${KEY}` },
    );
    const { status, json, stdout } = await review(server, 'vague', '--json');
    expect([status, json.complete, json.episodes.map(({ reading }) => reading)]).toEqual([
      3,
      false,
      [null, null],
    ]);
    expect(stdout).not.toContain(KEY);
  });

  test('stops at its budget', async () => {
    const server = await provider(() => ({ content: '{"policy": [], "user": []}' }));
    const { status, json } = await review(
      server,
      'dear',
      '--max-cost',
      '0.0003',
      '--concurrency',
      '1',
      '--json',
    );
    expect([status, json.stopped]).toEqual([3, expect.stringContaining('--max-cost')]);
  });

  test('needs a model', async () => {
    const { status, stderr } = await cli(['review', 'latest'], { cwd });
    expect([status, stderr]).toEqual([2, expect.stringContaining('--grader-model')]);
  });
});

test('a grader that graded nothing is named', async () => {
  const server = await provider(() => ({ content: 'OK' }));
  const { json } = await cli(
    [
      'compare',
      '--tasks',
      '0',
      '--harness',
      'reference',
      '--grader-model',
      'idle',
      '--base-url',
      server.url,
      '--json',
    ],
    { env: server.env },
  );
  expect(json.findings.find(({ code }) => code === 'grader_unused').message).toContain('twoloop review');
});
