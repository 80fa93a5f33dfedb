import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { runOf } from '../../analysis/fixtures/records.js';
import { cli, tempDir } from '../../testing/cli.js';
import { sharedData } from '../../testing/outside.js';
import { browserPath, launch } from './fixtures/browser.js';
import { ODD_ID, showcase, storeRun } from './fixtures/showcase.js';
import { taskLink } from './view.js';

describe.skipIf(!browserPath)('the report in a browser', () => {
  let browser;
  let report;
  const troubles: string[] = [];

  beforeAll(async () => {
    const out = tempDir();
    await showcase(out, { runId: 'run-1', git: { commit: 'abc', dirty: true } });
    ({ report } = await showcase(out, {
      runId: 'run-2',
      forced: 'a deadline',
      user: { model: 'scripted', builtIn: true },
    }));
    browser = await launch();
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(troubles.splice(0)).toEqual([]);
  });

  async function open(hash = '', options = {}, path = report) {
    const page = await browser.newPage({ offline: true, ...options });
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('console', (message) => message.type() === 'error' && troubles.push(message.text()));
    page.on('request', (request) => !request.isNavigationRequest() && troubles.push(request.url()));
    await page.goto(pathToFileURL(path).href + hash);
    if (hash) await page.waitForSelector('#task h1');
    return page;
  }
  const painted = (page, id) =>
    page.$eval(`#${id}`, (canvas) =>
      canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
    );

  it('opens offline with the verdict, marks, gate checks, findings and charts', async () => {
    const page = await open();
    expect(await page.innerText('h1')).toBe(
      '4 tasks cannot tell mine from reference: mine passes 50% against 100%, and makes 1 of 5 expected actions against 5.',
    );
    expect(await page.innerText('header')).toMatch(/scripted user[^]*FORCED.*a deadline/);
    const text = await page.innerText('#overview');
    for (const part of [
      'would be refused',
      'passed_with_missed_actions',
      'Doing nothing passes 1 of 4',
      '1 offered but not chosen',
    ]) {
      expect(text).toContain(part);
    }
    for (const id of [
      'pass-chart',
      'action-chart',
      'memory-chart',
      'history-actions-1',
      'history-memory-1',
    ]) {
      expect(await painted(page, id), id).toBe(true);
    }
    const runs = await page.locator('[aria-label="Runs of mine"] tbody tr').allTextContents();
    expect(runs).toEqual([expect.stringContaining('uncommitted code'), expect.stringContaining('forced')]);
  });

  it('shows a task side by side: divergence, folded repeats, arguments, database and judge', async () => {
    const page = await open('#task=wrong');
    expect(await page.innerText('#divergence')).toContain(
      'reference calls cancel next; mine calls read next',
    );
    const [left, right] = await Promise.all(
      (await page.locator('.divergent').all()).map((step) => step.boundingBox()),
    );
    expect(left.x + left.width).toBeLessThan(right.x);
    expect(await page.innerText('.fold > summary')).toBe('4 repeated calls (read)');
    expect(await page.locator('.fold .call:visible').count()).toBe(0);
    await page.click('.fold > summary');
    expect(await page.locator('.fold .call:visible').count()).toBe(4);
    const differences = await page.locator('.diff li').allInnerTexts();
    expect(differences.map((text) => text.replace(/\s+/g, ' '))).toEqual([
      'id expected "A" nearest call "B"',
      'bookings.A.status expected "cancelled" actual null',
    ]);
    expect(await page.innerText('.choice.fault')).toMatch(
      /offered but not chosen[^]*0\.35\s+1\. Booking A[^]*0\.65\s+2\. Booking B/,
    );
    expect(await painted(page, 'episode-memory')).toBe(true);
  });

  it('works by keyboard, and keeps what is shown in the address', async () => {
    const page = await open();
    await page.focus('[name=filter]:checked');
    for (let step = 0; step < 2; step++) await page.keyboard.press('ArrowRight');
    expect(await page.locator('.grid tbody tr:visible th a').allInnerTexts()).toEqual(['wrong', 'crash']);
    for (const key of ['Tab', 'c', 'r', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.waitForSelector('#task >> text=TypeError: boom');
    await page.keyboard.press('p');
    await page.waitForSelector('h1:has-text("Task hollow")');
    await page.selectOption('#pick-right', 'noop');
    await page.waitForSelector('.episode h2:has-text("noop")');
    expect(new URL(page.url()).hash).toBe('#task=hollow&right=2');
    await page.keyboard.press('Escape');
    await page.waitForSelector('#overview');
    expect(await page.innerText(':focus')).toBe('crash');
  });

  it('holds back the rows of a long grid, but finds any of them', async () => {
    const { plan, episodes } = runOf([Array(130).fill(1)]);
    const page = await open('', {}, (await storeRun(tempDir(), plan, episodes)).report);
    const shown = () => page.locator('#tasks tbody tr:visible').count();
    expect(await shown()).toBe(100);
    await page.fill('[name=text]', '129');
    expect(await shown()).toBe(1);
    await page.fill('[name=text]', '');
    await page.click('text=Show the rest');
    expect(await shown()).toBe(130);
  });

  it('keeps markup as text, even without its content security policy', async () => {
    const page = await open(taskLink(ODD_ID), { bypassCSP: true });
    expect(await page.innerText('.say.agent >> text=window.ran')).toContain(
      '<script>window.ran = 1</script>',
    );
    expect(await page.evaluate(() => [window.ran, document.images.length])).toEqual([undefined, 0]);
    await page.evaluate((hash) => (location.hash = hash), taskLink('<img src=x>'));
    await page.waitForSelector('text=This run has no task <img src=x>');
  });

  it('fits a phone, one transcript at a time, in the dark', async () => {
    const phone = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };
    for (const hash of ['', taskLink(ODD_ID), '#task=wrong']) {
      const page = await open(hash, phone);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), hash).toBeLessThanOrEqual(360);
    }
    const page = await open('#task=wrong', phone);
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(
      'rgb(16, 19, 25)',
    );
    expect(await page.isVisible('.fold')).toBe(false);
    await page.click('text=Go to decision 1');
    expect(await page.innerText(':focus')).toContain('Booking B');
    await page.click('.tabs >> text=reference');
    expect(await page.isVisible('.choice')).toBe(false);
  });

  it.skipIf(!sharedData)('marks the 44-of-50 run of two recorded files as incomplete', async () => {
    const files = ['custom', 'reference'].map((loop) =>
      join(sharedData.recorded, `airline-v0-opus-${loop}-loop.json`),
    );
    const { json } = await cli(['audit', ...files, '--json']);
    const page = await open('#task=0', {}, join(json.runDir, 'report.html'));
    expect(await page.locator('.tabs label').allInnerTexts()).toEqual(['llm_agent', 'experimental_agent']);
    expect(await page.innerText('header')).toContain('INCOMPLETE');
    expect(await page.textContent('#overview h1')).toContain(
      'llm_agent is incomplete, with 44 of 50 episodes graded',
    );
  });
});
