import { cell, runOf, summaryOf, summaryOfPasses } from '../../analysis/fixtures/records.js';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { cli, tempDir } from '../../testing/cli.js';
import { ODD_ID, showcase, storeRun } from './fixtures/showcase.js';
import { foldRepeats } from './fold.js';
import { levelsOf } from './timeline.js';
import { verdictSentence } from '../views/verdict.js';

describe('twoloop report', () => {
  const cwd = tempDir();
  const report = (...args) => cli(['report', ...args], { cwd });
  beforeAll(() => showcase(join(cwd, 'results'), { forced: 'a deadline' }));

  it('writes one file where it is asked to, and says where', async () => {
    const { status, stdout } = await report('latest', '-o', 'out/page.html');
    expect([status, stdout]).toEqual([0, `Report: ${join(cwd, 'out/page.html')}`]);
    expect(readdirSync(join(cwd, 'out'))).toEqual(['page.html']);
    const page = readFileSync(join(cwd, 'out/page.html'), 'utf8');
    expect(page).toMatch(/Chart\.js[^]{0,200}MIT License/);
    expect(page).not.toContain(cwd);
  });

  it("shows the terminal's marks, checks and tracebacks, with a link from each miss", async () => {
    const { json } = await report('latest', '--json');
    const page = readFileSync(json.report, 'utf8');
    expect(page).toContain('<span class="grave">FORCED past the admission gate: a deadline</span>');
    expect(page).toContain('<span class="badge failed">failed</span> lost 1 (at most 0)');
    expect(page).toContain('>Task wrong</a>: missed cancel(');
    expect(page).toContain('TypeError: boom</pre>');
  });

  it('says so when the file cannot be written', async () => {
    const { status, stderr } = await report('latest', '-o', 'results/run/run.json/page.html');
    expect([status, stderr]).toEqual([3, expect.stringContaining('Cannot write')]);
  });

  it("prints a task's transcripts with all that the page marks", async () => {
    const { stdout } = await report(
      'latest',
      '--task',
      ' WRONG',
      '--harness',
      'reference',
      '--harness',
      'mine',
    );
    for (const part of [
      'FORCED',
      'Scenario wrong',
      'mine, model m, trial 0: FAILED',
      'id: expected "A", got "B"',
      'bookings.A.status: expected "cancelled", got null',
      '>>> First divergence. The write cancel is not the expected one (id: expected "A", got "B").',
      'Its writes and required statements are the expected ones.',
      'Request 1, for the agent',
      '<- cancel({"id":"B"})',
      'REFUSED POST /act got 400 invalid_request, 2 times: tool_calls: not a list',
      '5 repeated calls (read), folded',
      '* 0.65 Booking B',
      'cancel({"id":"B"}) [UNEXPECTED WRITE]',
    ]) {
      expect(stdout.replace(/ +/g, ' ')).toContain(part);
    }
    expect(stdout).not.toContain('== noop');
  });

  it('prints the whole of one request', async () => {
    const { stdout } = await report('latest', '--task', 'wrong', '--request', '2');
    expect(stdout).toMatch(
      /== mine, trial 0. Request 2[^]*\| Rule 0\.[^]*\| Rule 99\.\n  \| Later\.[^]*answer\n  \| Done\./,
    );
    expect(stdout).not.toContain('== reference');
  });

  it('spells escape codes out', async () => {
    const { stdout } = await report('latest', '--task', ODD_ID);
    expect(stdout).toContain('\\x1b[2J');
    expect(stdout).not.toContain('\u001b');
  });

  it.each([
    [['--task', 'nine'], 'no task "nine". Choose from: wrong, hollow'],
    [['--task', 'wrong', '--trial', '1'], 'no trial "1". Choose from: 0'],
    [['--task', 'wrong', '--harness', 'elm'], 'Choose from: reference, mine, noop'],
    [['--trial', '0'], 'Add --task'],
    [['--task', 'wrong', '--request', '9'], 'Choose from 1 to 2'],
    [['-o', 'results/run/run.json'], 'Give --output an HTML file'],
  ])('refuses %j', async (flags, message) => {
    expect(await report('latest', ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });

  it('shows an episode that never ran as lost, with its task', async () => {
    const out = tempDir();
    await storeRun(out, {}, []);
    const { json } = await report('--out', out, '--task', '0', '--json');
    expect(json.episodes).toMatchObject([
      { outcome: 'lost', ran: false, steps: [], actions: [{ name: 'cancel', matched: null }] },
    ]);
  });
});

describe('the verdict', () => {
  const cells = ['reference', 'mine', 'noop'].map((name) => cell(name));
  const passes = (count) => Array.from({ length: 10 }, (_, index) => Number(index < count));

  it('names a winner only when the statistics do', () => {
    expect(verdictSentence(summaryOfPasses([passes(10), passes(2), passes(0)], { cells }))).toBe(
      'mine is worse than reference on pass^1: it passes 20% against 100%, and makes 2 of 10 expected actions ' +
        'against 10. mine is better on turns, and worse on actions and writes.',
    );
    expect(verdictSentence(summaryOfPasses([passes(10), passes(8), passes(0)], { cells }))).toMatch(
      /^This run cannot tell mine from reference/,
    );
  });

  it('never passes a built-in model off as a real one', () => {
    const simulated = [cell('mine', { model: 'oracle', builtInModel: true })];
    expect(verdictSentence(summaryOfPasses([passes(10)], { cells: simulated }))).toMatch(
      /^With a simulated model, mine passes 10 of 10/,
    );
  });

  it('is withheld for an incomplete cell', () => {
    const { plan, episodes } = runOf([passes(10), passes(0)], { cells: cells.slice(0, 2) });
    expect(verdictSentence(summaryOf(plan, episodes.slice(0, -1)))).toBe(
      'No verdict between mine and reference: mine is incomplete, with 9 of 10 episodes graded.',
    );
  });
});

describe('two transcripts', () => {
  /** Capitals are calls, and small letters are messages. */
  const stepsOf = (letters: string): any[] =>
    [...letters].map((letter, index) => ({
      by: 'agent',
      remarks: [],
      repeat: letters.indexOf(letter) < index,
      ...(/[A-Z]/.test(letter)
        ? { kind: 'call', name: letter, key: letter, mark: null, replayed: null }
        : { kind: 'say', text: letter }),
    }));

  it('are level after each call that both make, whatever lookups lie between', () => {
    expect(levelsOf(stepsOf('aAbBc'), stepsOf('xXAYBc'))).toEqual([
      [0, 0],
      [2, 3],
      [4, 5],
      [5, 6],
    ]);
  });

  it('fold a cycle of messages after its first round', () => {
    expect(foldRepeats(stepsOf('abababc')).map((step: any) => step.label ?? step.text)).toEqual([
      'a',
      'b',
      '4 repeated messages',
      'c',
    ]);
  });

  it('show every step once and in order, however they are aligned and folded', () => {
    const letters = fc.string({ unit: fc.constantFrom(...'abAB'), maxLength: 12 });
    fc.assert(
      fc.property(letters, letters, (...texts) => {
        const sides = texts.map(stepsOf);
        const levels = levelsOf(sides[0], sides[1]);
        for (const [side, steps] of sides.entries()) {
          const rows = levels
            .slice(1)
            .flatMap((to, index) => foldRepeats(steps.slice(levels[index][side], to[side])));
          expect(rows.flatMap((step: any) => step.steps ?? step)).toEqual(steps);
        }
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});
