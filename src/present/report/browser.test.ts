import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { runOf } from '../../analysis/fixtures/records.js';
import { cli, tempDir } from '../../testing/cli.js';
import { sharedData } from '../../testing/outside.js';
import { browserPath } from './fixtures/browser.js';
import { pageOpener } from './fixtures/pages.js';
import { ODD_ID, showcase, storeRun } from './fixtures/showcase.js';
import { taskLink } from './view.js';

describe.skipIf(!browserPath)('the report in a browser', () => {
  let report;
  const openPage = pageOpener();
  beforeAll(async () => {
    const out = tempDir();
    await showcase(out, { runId: 'run-1', git: { commit: 'abc', dirty: true } });
    ({ report } = await showcase(out, {
      runId: 'run-2',
      forced: 'a deadline',
      user: { model: 'scripted', builtIn: true },
    }));
  });
  const open = (hash = '', options = {}, path = report) => openPage(path, hash, options);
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
    expect(await page.locator('.divergence').allInnerTexts()).toEqual([
      'First divergence. The write cancel is not the expected one (id: expected "A", got "B").',
    ]);
    expect(await page.innerText('[data-side="1"] .divergence + .call .args')).toBe('{"id":"B"}');
    expect(await page.innerText('.fold > summary')).toBe('5 repeated calls (read)');
    expect(await page.locator('.fold .call:visible').count()).toBe(0);
    await page.click('.fold > summary');
    expect(await page.locator('.fold .call:visible').count()).toBe(5);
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

  it("shows the model's requests and answers, and the harness's refused requests", async () => {
    const page = await open('#task=wrong&cell=1&request=2');
    expect(await page.innerText('.request.target')).toMatch(
      /New since request 1[^]*same \d+ characters\s+Later\.\s+answer\s+Done\./,
    );
    await page.click('.request.target >> text=Show the whole request');
    expect(await page.innerText('.request.target')).toMatch(/"model": "m"[^]*Rule 0\.[^]*Rule 99\.\nLater\./);
    await page.click('text=Go to the first >> nth=-1');
    await page.waitForSelector('.rejection.target');
    expect(await page.innerText(':focus')).toMatch(
      /POST \/act got 400 invalid_request, 2 times[^]*\{"tool_calls":7\}/,
    );
    await page.uncheck('#show-requests');
    expect(await page.locator('.request:visible').count()).toBe(0);
  });

  it('works by keyboard, and keeps what is shown in the address', async () => {
    const page = await open();
    await page.focus('[name=filter]:checked');
    for (let step = 0; step < 2; step++) await page.keyboard.press('ArrowRight');
    expect(await page.locator('.grid tbody tr:visible th a').allInnerTexts()).toEqual(['wrong', 'crash']);
    for (const key of ['Tab', 'c', 'r']) await page.keyboard.press(key);
    await page.waitForSelector('#found >> text=1 of 4 tasks');
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await page.waitForSelector('#task >> text=TypeError: boom');
    await page.selectOption('#pick-right', 'noop');
    await page.waitForSelector('.episode h2:has-text("noop")');
    expect(new URL(page.url()).hash).toBe('#task=crash&left=0&right=2&filter=failed&q=cr');
    await page.keyboard.press('Escape');
    await page.waitForSelector('#overview :focus');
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
    expect(await page.innerText(':focus')).toBe('100');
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
    await page.click('text=Go to the mistake (decision 1)');
    await page.waitForSelector('.choice.target');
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
