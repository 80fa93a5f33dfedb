import { beforeAll, describe, expect, it } from 'vitest';
import { action, calls, cell, episode, hears, says, talk, task } from '../../analysis/fixtures/records.js';
import { tempDir } from '../../testing/cli.js';
import { browserPath } from './fixtures/browser.js';
import { pageOpener } from './fixtures/pages.js';
import { storeRun } from './fixtures/showcase.js';

const PHONE = { viewport: { width: 360, height: 640 } };
const IDS = ['same', 'swapped', 'absent', 'extra', 'lost', 'other_model', 'update_reservation_passengers'];
const cancel = action('cancel', { id: 'A' });
const chat = (page, words) =>
  [1, 2, 3, 4].flatMap((line) => [
    says(`${'word '.repeat(words)}${page} ${line}`),
    hears(`Go on ${page} ${line}.`),
  ]);
const lookups = (words) =>
  [1, 2, 3, 4].flatMap((page) => [...chat(page, words), calls('get_reservation_details', { page })]);
const WORDY = { passenger_first_name: 'Bartholomew', payment_method_id: 'credit_card_4286620' };

/** By cell, task and trial. Every other episode passes. */
const ODD = {
  '0 swapped 0': { reward: 0, transcript: talk(says('No.')) },
  '1 swapped 1': { reward: 0, transcript: talk(hears('I am Zoë Quill, booking ZX81QK.'), says('No.')) },
  '1 extra 1': { transcript: talk(calls('cancel', { id: 'A' }), calls('book', { for: 'Quill' })) },
  '1 lost 1': { ending: 'timeout', reward: null },
  '2 other_model 0': { reward: 0, transcript: talk(calls('read'), calls('cancel', { id: WORDY })) },
  '3 other_model 0': { reward: 0, transcript: talk() },
  '0 same 0': { transcript: talk(...lookups(5), calls('cancel', { id: 'A' })) },
  '1 same 0': { transcript: talk(...lookups(60), calls('cancel', { id: 'A' })) },
};

describe.skipIf(!browserPath)('finding the way in a report', () => {
  const openPage = pageOpener();
  let report;
  const open = (hash = '', options = {}) => openPage(report, hash, options);
  beforeAll(async () => {
    const cells = ['m', 'n'].flatMap((model) => ['reference', 'mine'].map((name) => cell(name, { model })));
    const episodes = [...cells.keys()].flatMap((index) =>
      IDS.flatMap((id) =>
        [0, 1].flatMap((trial) => {
          const usual = { cell: index, task: id, trial, transcript: talk(calls('cancel', { id: 'A' })) };
          return id === 'absent' && index === 3
            ? []
            : episode({ ...usual, ...ODD[`${index} ${id} ${trial}`] });
        }),
      ),
    );
    ({ report } = await storeRun(
      tempDir(),
      { cells, trials: 2, tasks: IDS.map((id) => task(id, [cancel])) },
      episodes,
    ));
  });

  const rows = (page) => page.locator('#tasks tbody tr:visible th a').allInnerTexts();
  const expectRows = (page, ids) => expect.poll(() => rows(page), { timeout: 30_000 }).toEqual(ids);
  const atTask = (page, id) => page.waitForSelector(`h1:text-is("Task ${id}")`);
  const shown = async (page) => [
    await page.inputValue('#pick-trial'),
    ...(await page.locator('.tabs label').allInnerTexts()),
  ];

  it.each([
    ['zoë QUILL', ['swapped']],
    ['zx81qk', ['swapped']],
    ['quill', ['swapped', 'extra']],
    ['get_reservation', ['same']],
    ['"quill zoë"', []],
    ['extra quill', ['extra']],
    ['(', []],
  ])('searches the conversations for %s', async (text, ids) => {
    const page = await open();
    await page.keyboard.press('/');
    await page.keyboard.insertText(text);
    await expectRows(page, ids);
  });

  it('keeps the filter and the search in the link, through Next and Back', async () => {
    const page = await open('#q=quill');
    await expectRows(page, ['swapped', 'extra']);
    expect(await page.inputValue('[name=text]')).toBe('quill');
    await page.click('#tasks th >> text=swapped');
    await atTask(page, 'swapped');
    expect(await page.innerText(':focus')).toContain('Zoë Quill');
    await page.keyboard.press('n');
    await atTask(page, 'extra');
    expect(await page.innerText(':focus')).toContain('book');
    expect(await page.locator('nav >> text=Next').count()).toBe(0);
    await page.goBack();
    await page.goBack();
    await page.click('label:has-text("Not all passed")');
    await page.reload();
    await expectRows(page, ['swapped']);
    expect(new URL(page.url()).hash).toBe('#filter=failed&q=quill');
  });

  it('finds loops that differ in one trial under one model, among episodes that ran', async () => {
    const page = await open('#filter=differ');
    await expectRows(page, ['swapped', 'lost']);
    await page.click('#tasks th >> text=swapped');
    await atTask(page, 'swapped');
    await page.keyboard.press('n');
    await atTask(page, 'lost');
    expect(await shown(page)).toEqual([
      '1',
      expect.stringMatching(/reference.*m/),
      expect.stringMatching(/mine.*m/),
    ]);
  });

  it("opens a finding's own trial, loop and call, on a phone too", async () => {
    const page = await open('', PHONE);
    await page.click('.finding:has-text("unexpected_write") a:has-text("extra")');
    await atTask(page, 'extra');
    expect(await page.inputValue('#pick-trial')).toBe('1');
    expect(await page.innerText(':focus')).toMatch(/^book/);
    expect(await page.isVisible(':focus')).toBe(true);
  });

  it('shows a loop beside the one with its model, and says when a step is not there', async () => {
    const page = await open('#task=other_model&cell=2&call=1');
    expect(await shown(page)).toEqual([
      '0',
      expect.stringMatching(/reference.*n\W*$/),
      expect.stringMatching(/mine.*n\W*$/),
    ]);
    expect(await page.innerText(':focus')).toContain('unexpected write');
    await page.evaluate(() => (location.hash = '#task=other_model&cell=2&call=9'));
    await page.waitForSelector('#no-step');
  });

  it('lists and links lost tasks, tasks that never ran, and those of a refused gate', async () => {
    const page = await open();
    const links = (selector) => page.locator(`${selector} a`).evaluateAll((all) => all.map((a) => a.hash));
    expect(await links('.finding:has(code:text-is("lost_episodes"))')).toEqual(['#task=lost&trial=1&cell=1']);
    expect(await links('.finding:has(code:text-is("incomplete"))')).toEqual([
      '#task=absent&cell=3',
      '#task=absent&trial=1&cell=3',
    ]);
    expect(await links('.cards .links:has-text("Lost:")')).toEqual(['#task=lost&trial=1&cell=1']);
  });

  it('takes shortcuts after a change of trial, and returns to the row of the task', async () => {
    const page = await open('#task=swapped');
    await page.focus('#pick-trial');
    await page.keyboard.press('ArrowDown');
    await page.waitForSelector('.say >> text=Zoë');
    await page.keyboard.press('n');
    await atTask(page, 'absent');
    expect(await page.inputValue('#pick-trial')).toBe('1');
    await page.keyboard.press('Escape');
    await page.waitForSelector('#overview :focus');
    expect(await page.innerText(':focus')).toBe('absent');
  });

  it.each([
    ['#task=same', 'Shift+Tab', 16],
    ['', 'Tab', 40],
  ])('never hides the focus at "%s" under %s', async (hash, key, presses) => {
    const page = await open(hash, { viewport: { width: 900, height: 300 } });
    if (hash) await page.locator('.call > summary').last().focus();
    for (let press = 0; press < presses; press++) {
      await page.keyboard.press(key);
      const hidden = await page.evaluate(() => {
        const focused = document.activeElement.closest('label') ?? document.activeElement;
        const { left, top, height } = focused.getClientRects()[0];
        const seen = document.elementFromPoint(left + 4, top + height / 2);
        return focused !== document.body && !focused.contains(seen) && focused.outerHTML.slice(0, 200);
      });
      expect(hidden).toBe(false);
    }
  });

  it('keeps the place when a phone switches loops', async () => {
    const page = await open('#task=same&cell=1&call=2', PHONE);
    const place = () =>
      page.evaluate(() => {
        const top = document.querySelector('.tabs').offsetHeight;
        return [...document.querySelectorAll('.sides')].findIndex(
          (row) => row.getBoundingClientRect().bottom > top,
        );
      });
    const [before, scroll] = [await place(), await page.evaluate(() => scrollY)];
    await page.mouse.click(60, 20);
    expect(await page.isVisible('[data-side="0"] >> nth=0')).toBe(true);
    expect([before, await place()]).toEqual([2, 2]);
    await page.mouse.click(300, 20);
    expect(await page.evaluate(() => scrollY)).toBe(scroll);
  });

  it.each(['', '#task=same', '#task=other_model&cell=2'])(
    'breaks no name mid-word on a phone at "%s"',
    async (hash) => {
      const page = await open(hash, PHONE);
      const broken = await page.evaluate(() => {
        const walker = document.createTreeWalker(
          document.querySelector('main:not([hidden])'),
          NodeFilter.SHOW_TEXT,
        );
        const words = [];
        while (walker.nextNode()) {
          for (const { 0: word, index } of walker.currentNode.textContent.matchAll(/\w{2,}/g)) {
            const range = new Range();
            range.setStart(walker.currentNode, index);
            range.setEnd(walker.currentNode, index + word.length);
            if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) words.push(word);
          }
        }
        return [...words, document.documentElement.scrollWidth];
      });
      expect(broken).toEqual([360]);
    },
  );
});
