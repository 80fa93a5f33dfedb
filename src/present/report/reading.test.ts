/** What a reader met in a real browser. With TWOLOOP_SCREENSHOTS=DIR, each test leaves its picture there. */
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import {
  action,
  calls,
  cell,
  episode,
  hears,
  says,
  spent,
  talk,
  task,
} from '../../analysis/fixtures/records.js';
import { cli, tempDir } from '../../testing/cli.js';
import { browserPath } from './fixtures/browser.js';
import { pageOpener } from './fixtures/pages.js';
import { exchange, storeRun } from './fixtures/showcase.js';

const PHONE = { viewport: { width: 360, height: 640 } };
const LOOPS = ['reference', 'mine', 'claude-code', 'opencode', 'mini-swe-agent', 'noop'];
const IDS = [
  'record',
  'spoken',
  'late',
  'detour',
  'never',
  'long',
  ...Array.from({ length: 40 }, (_, n) => `t${n}`),
];
const cancel = action('cancel', { id: 'A' });
const done = calls('cancel', { id: 'A' });
const chat = Array.from({ length: 30 }, (_, n) => [says(`Line ${n}.`), hears(`Go on ${n}.`)]).flat();
const record = calls('read');
record.calls[0].result.content = JSON.stringify({ rows: [...Array(300).keys()], note: 'Voucher sent' });
const option = (text, name, id) => ({ text, call: { name, arguments: { id } } });
const decision = (question, options, choice) => ({
  turn: 2,
  question,
  options,
  probabilities: options.map((_, at) => Number(at === choice)),
  choice,
  method: 'label',
});

/** Of `mine`, by task and trial. */
const ODD = {
  'record 0': { transcript: talk(...chat, record, done) },
  'spoken 0': {
    transcript: talk(record, ...chat, hears(`${'And so on.\n'.repeat(90)}I want a voucher.`), done),
  },
  'late 1': { reward: 0, transcript: talk(calls('book', { id: 'Z' })) },
  'long 0': { reward: 0, transcript: talk(...chat, calls('cancel', { id: 'B' })) },
  'detour 0': {
    reward: 0,
    transcript: talk(says('Which flight?')),
    decisions: [
      decision('Cancel which?', [option('Cancel A', 'cancel', 'A'), { text: 'None' }], 0),
      decision('Anything else?', [option('Book Z', 'book', 'Z'), { text: 'No' }], 0),
    ],
  },
};

const isInView = (page, selector) =>
  page.$eval(selector, (element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 4, top + height / 2));
  });
/** The text of a search's marks that a reader can see. */
const marksInView = (page) =>
  page.evaluate(() =>
    [...CSS.highlights.get('found')].flatMap((range) => {
      const { left, top, height } = range.getBoundingClientRect();
      const seen = document.elementFromPoint(left + 2, top + height / 2);
      return seen === range.startContainer.parentElement ? range.toString() : [];
    }),
  );
const picture = (page, name, fullPage = false) =>
  process.env.TWOLOOP_SCREENSHOTS &&
  page.screenshot({ path: join(process.env.TWOLOOP_SCREENSHOTS, `${name}.png`), fullPage });
const soon = (read) => expect.poll(read, { timeout: 30_000 });

describe.skipIf(!browserPath)('reading a report', () => {
  const openPage = pageOpener();
  let report;
  const open = (hash = '', options = {}) => openPage(report, hash, options);
  beforeAll(async () => {
    const episodes = LOOPS.flatMap((name, index) =>
      IDS.flatMap((id, at) =>
        [0, 1].flatMap((trial) => {
          const fails = name === 'noop' || (at > 5 && name === 'opencode' && at % 3 > 0);
          const usual = { reward: Number(!fails), transcript: fails ? talk() : talk(done) };
          const spend = spent(1, name === 'noop' ? 0 : (index + 1) * (0.01 + (at % 7) / 300));
          const odd = name === 'mine' && ODD[`${id} ${trial}`];
          return name === 'mini-swe-agent' && id === 'never'
            ? []
            : episode({ cell: index, task: id, trial, spend, ...usual, ...odd });
        }),
      ),
    );
    const tasks = IDS.map((id) =>
      task(id, [cancel], {
        family: 'cancel_business',
        ...(id === 'late' && { scenario: `${'So. '.repeat(99)}Zanzibar` }),
      }),
    );
    ({ report } = await storeRun(
      tempDir(),
      { cells: LOOPS.map((name) => cell(name)), trials: 2, tasks },
      episodes,
    ));
  });

  it('plots score against cost for the complete loops, under a headline that names every loop', async () => {
    const page = await open();
    const headline = await page.innerText('h1');
    for (const name of LOOPS.slice(0, -1)) expect(headline).toContain(name);
    const { costPlot } = JSON.parse(await page.textContent('#data'));
    expect(costPlot.points.map(({ label }) => label)).toEqual(LOOPS.slice(0, 4));
    expect(await page.innerText('[aria-label="Score against cost"]')).toMatch(/not shown.*mini-swe-agent/);
    for (const { cost, costInterval, pass1, passInterval } of costPlot.points)
      expect([costInterval[0] < cost && cost < costInterval[1], passInterval[0] < pass1]).toEqual([
        true,
        true,
      ]);
    const isPainted = (canvas) =>
      canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    expect(await page.$eval('#cost-chart', isPainted)).toBe(true);
    await picture(page, 'overview', true);
  });

  it.each([{}, PHONE])(
    'goes Back from a jump inside a task to the link, and Forward again',
    async (options) => {
      const page = await open('#task=long&left=0&right=1', options);
      const link = '.jump:text("first divergence")';
      await page.click(link);
      await soon(() => isInView(page, '.divergence')).toBe(true);
      await page.goBack();
      await soon(() => isInView(page, link)).toBe(true);
      expect(await page.locator('.target').count()).toBe(0);
      await page.goForward();
      await soon(() => isInView(page, '.divergence')).toBe(true);
    },
  );

  it('keeps the place in the overview and in its grid over a reload', async () => {
    const page = await open();
    const row = '#tasks th a:text-is("t38")';
    await page.locator(row).scrollIntoViewIfNeeded();
    const scroll = await page.evaluate(() => scrollY);
    await page.reload();
    await soon(() => page.evaluate(() => scrollY)).toBe(scroll);
    expect([scroll > 500, await isInView(page, row)]).toEqual([true, true]);
  });

  it('links a missed action to the decision that is marked as the mistake', async () => {
    const page = await open('#task=detour&cell=1');
    await picture(page, 'card');
    await page.click('.action ~ p .jump >> nth=0');
    await page.waitForSelector('.choice.target');
    expect(await page.innerText('.choice.target')).toMatch(/went wrong here[^]*Anything else/);
  });

  it('lists what was said before what a tool returned, and opens each with the word in view', async () => {
    const page = await open('#q=voucher');
    await soon(() => page.locator('#tasks tbody tr:visible th a').allInnerTexts()).toEqual([
      'spoken',
      'record',
    ]);
    expect(await page.locator('.snippet b').allInnerTexts()).toEqual(['message', 'tool result']);
    await page.locator('#tasks').scrollIntoViewIfNeeded();
    await picture(page, 'search');
    await page.click('#tasks th >> text=spoken');
    await page.waitForSelector('.say.target');
    await soon(() => marksInView(page)).toEqual(['voucher']);
    await page.keyboard.press('n');
    await page.waitForSelector('.call.target');
    await soon(() => marksInView(page)).toEqual(['Voucher']);
    await picture(page, 'found');
    expect(await marksInView(await open('#task=late&q=zanzibar', PHONE))).toEqual(['Zanzibar']);
  });

  it('fits six loops on a phone, and keeps the task column where they do not fit', async () => {
    const page = await open('', PHONE);
    const overflow = () => page.$eval('#tasks .scroll', (box) => box.scrollWidth - box.clientWidth);
    await picture(page, 'phone-top');
    await page.locator('#tasks .scroll').scrollIntoViewIfNeeded();
    await picture(page, 'phone');
    expect(await overflow()).toBe(0);
    await page.setViewportSize({ width: 240, height: 640 });
    await page.$eval('#tasks .scroll', (box) => (box.scrollIntoView(), box.scrollTo(1000, 0)));
    await picture(page, 'phone-scrolled');
    expect(await overflow()).toBeGreaterThan(0);
    for (const part of ['th a', 'td:last-child a'])
      expect(await isInView(page, `#tasks tbody tr:nth-child(2) ${part}`), part).toBe(true);
  });

  it('opens the trial that failed from every link of a row, and names it in a note on another trial', async () => {
    const page = await open();
    const links = await page
      .locator('#tasks tr:has(th a:text-is("late")) a')
      .evaluateAll((all) => all.map((a) => a.hash));
    // noop fails both trials.
    for (const link of links.slice(0, -1)) expect(link).toContain('trial=1');
    const other = await open('#task=late&cell=1');
    expect(await other.innerText('.notes li:has-text("book")')).toMatch(/^In trial 1: /);
    await picture(other, 'note');
  });

  it('shows no missed action in a task that never ran', async () => {
    const page = await open();
    expect(await page.textContent('#tasks a[href="#task=never&cell=4"].chip')).toMatch(/^\W*not run\s*$/);
    const opened = await open('#task=never&cell=4');
    const card = opened.locator('.episode:has(h2:has-text("mini-swe-agent"))');
    expect(await card.locator('.badge').allInnerTexts()).toEqual(['not run', 'not run']);
    expect(await card.innerText()).not.toMatch(/missed|0\/1/);
    await picture(opened, 'never');
  });

  it("shows a workspace's changes and its tests' log in place of actions", async () => {
    const files = [
      {
        path: 'src/page.js',
        status: 'changed',
        patch: '@@ -1 +1 @@\n-const end = start + size + 1;\n+const end = start + size;\n',
      },
      { path: 'logo.png', status: 'added', patch: null },
    ];
    const played = {
      ending: 'agent_stop',
      reward: 0,
      changes: { files, more: 3 },
      transcript: [{ ...calls('bash'), text: 'Looking.' }],
      testLog: 'not ok 2 - <b>last page</b>',
    };
    const stored = await storeRun(
      tempDir(),
      { tasks: [task('0', [], { outcomeOnly: true, scenario: '' })] },
      [episode(played)],
    );
    const page = await openPage(stored.report, '#task=0');
    expect(await page.innerText('.patch .passed')).toBe('+const end = start + size;');
    const card = await page.innerText('.episode');
    expect(card).toMatch(/logo\.png[^]*3 more files[^]*not ok 2 - <b>last page<\/b>/);
    expect(card).not.toMatch(/actions|Database|writes/i);
    expect(await page.locator('#action-chart, .scenario').count()).toBe(0);
    expect(await page.innerText('.say')).not.toContain('not delivered');
    await picture(page, 'workspace');
  });

  it("opens a diff at a trial that failed, with the question and options behind a judge's letters", async () => {
    const out = tempDir();
    const options = ['A', 'B', 'C'].map((id) => option(`Booking ${id}`, 'cancel', id));
    const asked = [{ role: 'user', content: 'Question 1: Is it urgent?\nQuestion 2: Which booking?' }];
    const played = (trial, choice) =>
      episode({
        trial,
        reward: Number(choice === 0),
        transcript: talk(calls('cancel', { id: 'ABC'[choice] })),
        decisions: [
          decision('Is it urgent?', [{ text: 'Yes' }, { text: 'No' }], 1),
          decision('Which booking?', options, choice),
        ],
        traffic: [
          exchange(2, asked, { content: `1: B\n2: ${'ABC'[choice]}` }, { after: { turns: 2, decisions: 0 } }),
        ],
      });
    const extra = [task('0', [cancel]), task('1', [cancel])];
    const second = (trial, reward) =>
      episode({ task: '1', trial, reward, transcript: talk(...(reward ? [done] : [])) });
    await storeRun(out, { runId: 'a', tasks: extra }, [played(0, 0), second(0, 1)]);
    await storeRun(out, { runId: 'b', tasks: extra, trials: 2 }, [
      played(0, 2),
      played(1, 0),
      second(0, 1),
      second(1, 0),
    ]);
    const { json } = await cli(['diff', join(out, 'a'), join(out, 'b'), '--json']);
    const page = await openPage(json.page);
    const links = page.locator('a[href^="#task=1"]:not(.chip)');
    expect(await links.evaluateAll((all) => all.map((a) => a.hash))).toEqual(
      Array(2).fill('#task=1&trial=1&cell=1'),
    );
    await page.click('#tasks th a:text-is("0")');
    await page.waitForSelector('#parting');
    expect(await page.locator('.patch span').allTextContents()).toEqual([
      '@@ decision 2',
      ' Which booking?',
      '-  1. Booking A',
      '   2. Booking B',
      '+  3. Booking C',
    ]);
    await picture(page, 'diff');
  });
});
