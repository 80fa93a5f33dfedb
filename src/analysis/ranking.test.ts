import { describe, expect, it } from 'vitest';
import { simulateRanking } from '../../scripts/simulate-ranking.js';
import { renderAnswer } from '../present/views/answer.js';
import { verdictSentences } from '../present/views/verdict.js';
import { cell, runOf, spent, summaryOf, summaryOfPasses } from './fixtures/records.js';

const passes = (count, of = 30) => Array.from({ length: of }, (_, index) => Number(index < count));
const cellsNamed = (...names) => names.map((name) => cell(name));
const ranksOf = ({ ranking }) => ranking.map(({ label, rank }) => [label, rank]);

describe('a ranking', () => {
  it('is 1 plus the loops proven better, best first, without noop', () => {
    const cells = cellsNamed('noop', 'low', 'reference', 'high', 'middle');
    const summary = summaryOfPasses(
      [0, 2, 28, 30, 15].map((count) => passes(count)),
      { cells },
    );
    expect(summary.ranking).toEqual([
      { cell: 3, label: 'high', rank: 1, pass1: 1 },
      { cell: 2, label: 'reference', rank: 1, pass1: 28 / 30 },
      { cell: 4, label: 'middle', rank: 3, pass1: 0.5 },
      { cell: 1, label: 'low', rank: 4, pass1: 2 / 30 },
    ]);
    expect(verdictSentences(summary)[0]).toMatch(/high \(100%\).*reference.*middle \(50%\).*low/);
    expect(
      summaryOfPasses([passes(0), passes(9), passes(30)], { cells: cells.slice(0, 3) }).ranking,
    ).toBeNull();
  });

  it('does not take a verdict that only its own 5% bears out', () => {
    const summary = summaryOfPasses(
      [24, 30, 27].map((count) => passes(count)),
      { cells: cellsNamed('reference', 'a', 'b') },
    );
    expect(summary.comparisons[0]).toMatchObject({ a: 'a', verdict: 'better', p: 2 / 64 });
    expect(summary.ranking.map(({ rank }) => rank)).toEqual([1, 1, 1]);
  });

  it('tests the pairs that differ in both loop and model too', () => {
    const cells = [cell('a'), cell('b'), cell('a', { model: 'n' })];
    const summary = summaryOfPasses(
      [15, 30, 0].map((count) => passes(count)),
      { cells },
    );
    expect(ranksOf(summary)).toEqual([
      ['b', 1],
      ['a (m)', 2],
      ['a (n)', 3],
    ]);
  });

  it('gives an incomplete cell no rank, and counts no win over it', () => {
    const { plan, episodes } = runOf(
      [30, 30, 0].map((count) => passes(count)),
      { cells: cellsNamed('a', 'b', 'c') },
    );
    expect(ranksOf(summaryOf(plan, episodes.slice(1)))).toEqual([
      ['b', 1],
      ['c', 2],
      ['a', null],
    ]);
  });

  it('keeps leaders whose own order hangs on unknown rewards', () => {
    const { plan, episodes } = runOf(
      [30, 24, 5, 4].map((count) => passes(count)),
      { cells: cellsNamed('a', 'b', 'c', 'd') },
    );
    for (const one of episodes) if (one.cell < 2 && Number(one.task) >= 29 - 5 * one.cell) one.reward = null;
    for (const one of episodes) if (one.cell === 1 && one.task === '23') one.reward = 0;
    const summary = summaryOf(plan, episodes);
    expect(summary.comparisons[0].withheld).toBe('unknown_rewards');
    expect(summary.ranking.map(({ rank }) => rank)).toEqual([1, 1, 3, 3]);
    expect(verdictSentences(summary)[0]).toMatch(/^a \(96\.7% to 100%\) and b \(76\.7% to 96\.7%\) /);
  });

  it('tells seven equal loops apart at most 5% of the time, where 5% for each pair would not hold', () => {
    const rates = simulateRanking({ tasks: 50, trials: 2, spread: 'alike', rate: 0.5, gap: 0 }, 400);
    expect(rates.anyRank).toBeLessThanOrEqual(0.05);
    expect(rates.anyPair).toBeGreaterThan(0.2);
  });
});

describe('loops that tie', () => {
  const NAMES = ['reference', 'codex', 'claude-code', 'opencode', 'mini-swe-agent', 'noop'];
  function tied(counts, costs, memories) {
    const { plan, episodes } = runOf(
      counts.map((count) => passes(count)),
      { cells: cellsNamed(...NAMES) },
    );
    for (const one of episodes) {
      one.spend = spent(1, costs(one.cell, Number(one.task)));
      one.memory = { peakRssMiB: memories[one.cell], samples: [] };
    }
    return summaryOf(plan, episodes);
  }
  const MEMORIES = [40, 120, 300, 600, 90, 30];

  it('are told apart by cost and memory, in an answer of at most 40 lines', () => {
    const summary = tied([27, 28, 27, 26, 28, 0], (at) => [0.02, 0.04, 0.05, 0.03, 0.01, 0][at], MEMORIES);
    const [scores, expenses] = verdictSentences(summary);
    for (const name of NAMES.slice(0, -1)) expect(scores).toContain(name);
    expect(expenses).toMatch(
      /^mini-swe-agent .*\$0\.0100.*claude-code.* 5\.0 .*reference.*40 MiB.*opencode.* 15 /,
    );
    // The report's path is one more.
    expect(renderAnswer(summary).split('\n').length).toBeLessThan(40);
  });

  it('fit 24 lines on three tasks, six programs with every mark', () => {
    const names = ['reference', 'codex', 'claude-code', 'opencode', 'pi', 'mini-swe-agent'];
    const { plan, episodes } = runOf(
      names.map(() => passes(3, 3)),
      {
        cells: names.map((name) => cell(name, { builtInModel: true, version: '10.20.30' })),
        user: { model: 'scripted', builtIn: true },
        forced: 'a deadline',
      },
    );
    for (const one of episodes) {
      const chars = { instructions: 9000, tools: 20_000 * one.cell, conversation: 0, results: 0 };
      one.traffic = [{ caller: 'agent', request: { sharedMessages: 0, messages: [] }, error: null, chars }];
      one.spend = spent(1, 0);
      one.memory = { peakRssMiB: 40 + 100 * one.cell, samples: [] };
    }
    const answer = (ran) => renderAnswer(summaryOf(plan, ran), { flags: [], isAdvised: true });
    const [whole, cut] = [answer(episodes), answer(episodes.slice(0, -1))];
    for (const text of [whole, cut]) {
      // The report's path is one more.
      expect(text.split('\n').length).toBeLessThan(24);
      expect(text).toMatch(
        /less prompt[^]*lighter[^]*is simulated[^]*scripted user[^]*\nFORCED[^]*widest gap/,
      );
      for (const name of names) expect(text).toMatch(new RegExp(`^${name} +[01]\\.`, 'm'));
    }
    expect(cut).toContain('\nINCOMPLETE');
  });

  it('name no winner for one runaway in a narrow run, nor a loop that passes nothing', () => {
    const headline = (counts, of, cost) => {
      const { plan, episodes } = runOf(
        counts.map((count) => passes(count, of)),
        { cells: cellsNamed('a', 'b') },
      );
      for (const one of episodes) one.spend = spent(1, cost(one.cell, one.task));
      return verdictSentences(summaryOf(plan, episodes)).join(' ');
    };
    expect(headline([8, 8], 8, (at) => 1 + at)).toContain('$');
    expect(headline([8, 8], 8, (at, task) => (at === 1 && task === '0' ? 9 : 1))).not.toContain('$');
    expect(headline([0, 1], 12, (at) => 1 + at)).not.toContain('$');
  });

  it('name no bargain that passes far less, and no winner inside the noise', () => {
    const runaway = (at, task) => (at === 4 ? 0.001 : at === 1 && task === 0 ? 3 : 0.02);
    const summary = tied([27, 28, 27, 26, 23, 0], runaway, [40, 41, 42, 43, 10, 30]);
    expect(summary.ranking.every(({ rank }) => rank === 1)).toBe(true);
    expect(verdictSentences(summary).join(' ')).not.toMatch(/\$|MiB/);
  });
});
