import { describe, expect, it } from 'vitest';
import { seeded } from '../util/random.js';
import type { Episode } from '../records/episode.js';
import { gateRulesSchema, type Manifest } from '../records/manifest.js';
import { summarySchema } from '../records/summary.js';
import { renderSummary } from '../present/views/summary-text.js';
import {
  action,
  calls,
  cell,
  episode,
  hears,
  making,
  runOf,
  says,
  spent,
  SUITE,
  summaryOf,
  summaryOfPasses,
  talk,
  task,
} from './fixtures/records.js';

const times = (count: number, value: number) => Array.from({ length: count }, () => value);
const prose = (summary: Parameters<typeof renderSummary>[0]) => renderSummary(summary).replace(/\s+/g, ' ');

describe('a cell', () => {
  it('counts calls, repeats, writes and turns as defined', () => {
    const expected = [
      action('look', { a: 1, b: 2 }),
      action('cancel', { id: 'A' }),
      action('book', { legs: [1, 2] }),
    ];
    const transcript = talk(
      { ...calls('look', { a: 1, b: 2 }), given: true },
      calls('look', { b: 2, a: 1 }),
      calls('look', { a: 1, b: 2 }),
      calls('cancel', { id: 'A' }, true),
      calls('book', { legs: [2, 1] }),
      calls('book', { legs: [] }, true),
      { ...calls('look', { a: 1, b: 2 }), by: 'user' },
      says('Done.'),
    );
    const summary = summaryOf({ tasks: [task('0', expected)] }, [episode({ transcript })]);
    expect(summarySchema.parse(summary)).toEqual(summary);
    expect(summary.cells[0]).toMatchObject({
      actions: { matched: 2, expected: 3 },
      writes: { matched: 1, expected: 2, unexpected: 1 },
      toolCalls: 5,
      repeats: 1,
      turns: 6,
    });
    expect(summary.cells[0].episodes[0].missed).toMatchObject([{ nearest: 'book({"legs":[]})' }]);
  });

  it('keeps lost, absent and ungraded episodes in every denominator', () => {
    const { plan, episodes } = runOf([[2, 2, 2]], { trials: 2 });
    Object.assign(episodes[1], { ending: 'timeout', reward: null });
    Object.assign(episodes[2], { reward: null });
    Object.assign(episodes[3], { reward: 1 - 1e-7 });
    const [figures] = summaryOf(plan, episodes.slice(0, 5)).cells;
    expect(figures).toMatchObject({ planned: 6, passed: 3, lost: 2, complete: false, passK: [0.5, 0] });
    expect(figures).toMatchObject({ actions: { matched: 5, expected: 6 }, pass1Interval: null });
    expect(figures.episodes[5]).toMatchObject({
      task: '2',
      trial: 1,
      ending: 'not_run',
      reward: null,
      lost: true,
    });
  });

  it('adds the spend of earlier attempts, and lets one unknown part make a sum unknown', () => {
    const earlier = [{ ending: 'provider_error' as const, detail: null, spend: spent(3, 0.5) }];
    const plan = { trials: 3 };
    expect(summaryOf(plan, [episode({ earlier })]).cells[0]).toMatchObject({
      requests: { agent: 4, user: 0 },
      costUsd: { agent: 0.75 },
      tokens: { agent: { input: 20, output: 4, cached: 2 } },
    });
    const [partly] = summaryOf(plan, [
      episode(),
      episode({ trial: 1, spend: spent(1, null), memory: null }),
    ]).cells;
    expect(partly).toMatchObject({ requests: { agent: 2 }, costUsd: { agent: null }, peakRssMiB: null });
  });

  it('leaves the write figures unknown when the write tools are', () => {
    const summary = summaryOf({ suite: { ...SUITE, writeTools: null } }, [episode()]);
    expect(summary.cells[0].writes).toEqual({ matched: null, expected: null, unexpected: null });
  });

  it('breaks results down by family, and does not depend on the order of episodes', () => {
    const { plan, episodes } = runOf([[1, 0, 1, 0, 1, 1]]);
    plan.tasks.forEach((each, index) => (each.family = index % 2 ? 'odd' : 'even'));
    const summary = summaryOf(plan, episodes);
    expect(summary.cells[0].families).toMatchObject([
      { family: 'even', planned: 3, passed: 3 },
      { family: 'odd', planned: 3, passed: 1, actions: { matched: 1, expected: 3 } },
    ]);
    expect(renderSummary(summary)).toMatch(/odd +1\/3/);
    expect(summaryOf(plan, seeded(1).shuffle(episodes))).toEqual(summary);
  });
});

describe('the gate', () => {
  const five = ['a', 'b', 'c', 'd', 'e'].map((id) => action('cancel', { id }));
  const made = (count: number, more: Partial<Episode> = {}) =>
    episode({ transcript: making(five.slice(0, count)), reward: Number(count === 5), ...more });
  const judged = (episodes: Episode[], rules = {}, plan: Partial<Manifest> = {}) =>
    summaryOf(
      { kind: 'gate', tasks: [task('0', five)], gate: gateRulesSchema.parse(rules), ...plan },
      episodes,
    );
  const failed = (summary: ReturnType<typeof judged>) =>
    summary.gates[0].checks.filter(({ ok }) => !ok).map(({ name }) => name);
  const withReference = { cells: [cell('mine'), cell('reference')] };

  it('admits 4 of 5, and each condition refuses on its own', () => {
    expect(judged([made(4)]).gates).toMatchObject([{ harness: 'mine', admitted: true }]);
    expect(failed(judged([made(3)]))).toEqual(['actions']);
    expect(failed(judged([made(5, { memory: { peakRssMiB: 1024, samples: [] } })]))).toEqual(['peakRssMiB']);
    expect(failed(judged([made(5, { ending: 'harness_exit', reward: null })]))).toEqual(['lost']);
  });

  it('makes the optional checks that are set', () => {
    const rules = { minPass1: 1, maxUnexpectedWrites: 0, maxRepeats: 0, maxCostUsd: 0.25, maxTurnsRatio: 1 };
    const reference = made(5, { cell: 1 });
    expect(failed(judged([made(5), reference], rules, withReference))).toEqual([]);
    const sloppy = made(5, { transcript: making([...five, five[0]]), reward: 0, spend: spent(1, 0.26) });
    expect(failed(judged([sloppy, reference], rules, withReference))).toEqual([
      'pass1',
      'unexpectedWrites',
      'repeats',
      'costUsd',
      'turnsRatio',
    ]);
  });

  it('passes no check that it could not measure', () => {
    const rules = { maxCostUsd: 9, maxTurnsRatio: 9 };
    const summary = judged([made(0, { spend: spent(1, null), memory: null })], rules, { tasks: [task('0')] });
    expect(failed(summary)).toEqual(['actions', 'peakRssMiB', 'costUsd', 'turnsRatio']);
    expect(prose(summary)).toContain('actions not measured (at least 80%): these tasks expect no action');
  });

  it('neither admits nor refuses an incomplete cell', () => {
    const summary = judged([made(5, { ending: 'provider_error', reward: null })], { maxLost: 1 });
    expect(summary.gates).toMatchObject([{ admitted: false, complete: false }]);
    expect(prose(summary)).toContain('mine has no verdict');
  });

  it('lists each missed action beside the nearest call, and admits only in a gate run', () => {
    const wrong = made(0, { transcript: making([...five.slice(0, 3), action('cancel', { id: 'D' })]) });
    expect(prose(judged([wrong]))).toContain(
      'missed cancel({"id":"d"}). Nearest call: cancel({"id":"D"}) (id: expected "d", got "D").',
    );
    expect(prose(judged([made(4)]))).toContain('mine is admitted');
    expect(prose(judged([made(4)], {}, { kind: 'compare' }))).toContain('mine would be admitted');
  });

  it('suspects the model only when the reference fails the same way', () => {
    expect(prose(judged([made(2), made(3, { cell: 1 })], {}, withReference))).toContain(
      'the model (m) is the suspect',
    );
    expect(judged([made(2), made(5, { cell: 1 })], {}, withReference).gates[0].modelSuspect).toBe(false);
    const crashed = made(5, { ending: 'harness_exit', reward: null });
    expect(judged([crashed, made(3, { cell: 1 })], {}, withReference).gates[0].modelSuspect).toBe(false);
  });
});

describe('comparisons', () => {
  const cells = [cell('reference'), cell('mine'), cell('noop')];
  const passes = [times(14, 1), [...times(7, 1), ...times(7, 0)], times(14, 0)];

  it('sets each candidate against the reference and noop', () => {
    expect(summaryOfPasses(passes, { cells }).comparisons).toMatchObject([
      { a: 'mine', b: 'reference', difference: -0.5, p: 2 / 128, verdict: 'worse' },
      { a: 'mine', b: 'noop', difference: 0.5, verdict: 'better' },
      { a: 'reference', b: 'noop', difference: 1, verdict: 'better' },
    ]);
  });

  it("keeps models apart, and sets one loop's judges against each other", () => {
    const grid = [...cells.slice(0, 2), ...cells.slice(0, 2).map((each) => ({ ...each, model: 'n' }))];
    const { comparisons } = summaryOfPasses([passes[0], passes[0], passes[0], passes[1]], { cells: grid });
    expect(comparisons.map(({ a, b, verdict }) => `${a} ${verdict} ${b}`)).toEqual([
      'mine (m) undecided reference (m)',
      'mine (n) worse reference (n)',
      'reference (m) undecided reference (n)',
      'mine (m) better mine (n)',
    ]);
  });

  it('gives an incomplete pair its figures on the shared tasks, and no verdict', () => {
    const { plan, episodes } = runOf(passes.slice(0, 2), { cells: cells.slice(0, 2) });
    const summary = summaryOf(plan, episodes.slice(0, -4));
    expect(summary.comparisons).toMatchObject([
      {
        tasks: 10,
        difference: -0.3,
        p: null,
        verdict: null,
        withheld: 'incomplete',
        shared: { a: { pass1: 0.7 } },
      },
    ]);
    expect(prose(summary)).toContain('On the 10 shared tasks only');
  });

  it('says that three tasks can decide nothing', () => {
    const summary = summaryOfPasses([times(3, 1), times(3, 0)], { cells: cells.slice(0, 2) });
    expect(prose(summary)).toContain('3 tasks can decide nothing');
  });
});

describe('an audit', () => {
  const flip = action('flip', {}, { by: 'user' });
  const file = { path: 'a.json', domain: 'shop', userModel: null, solo: true, trials: 1, tau2Pass1: 1 };
  const audited = (...plans: ReturnType<typeof task>[][]): Partial<Manifest> => ({
    kind: 'audit',
    gate: null,
    cells: plans.map((tasks, index) => cell(`file${index}`, { file: { ...file, tasks } })),
  });

  it("uses the file's own plan and solo mode, and shows tau2's figure beside ours", () => {
    const regraded = { reward: 0, mismatches: [{ turn: 0, name: 'flip', recorded: 'a', replayed: 'b' }] };
    const played = episode({ task: 'x', transcript: [calls('flip'), says('Done.')], regraded });
    const summary = summaryOf(audited([task('x', [flip]), task('y', [flip])]), [played]);
    expect(summary.cells[0]).toMatchObject({
      planned: 2,
      turns: 2,
      actions: { matched: 1, expected: 2 },
      costUsd: { agent: null },
      regradedPassed: 0,
      episodes: [
        { regradedReward: 0, toolMismatches: 1 },
        { regradedReward: null, toolMismatches: null },
      ],
    });
    expect(prose(summary)).toContain('tau2 would print pass^1 1.000, not 0.500');
    expect(summary.findings.map(({ code }) => code)).toEqual(
      expect.arrayContaining(['regrade_differs', 'tool_result_differs']),
    );
  });

  it('gives no verdict when one id stands for two tasks', () => {
    const plan = audited([task('x'), task('y')], [task('x'), task('y', [flip])]);
    const episodes = [0, 1].flatMap((index) =>
      ['x', 'y'].map((id) => episode({ cell: index, task: id, transcript: [hears('')] })),
    );
    expect(summaryOf(plan, episodes).comparisons).toMatchObject([
      { tasks: 1, verdict: null, withheld: 'different_tasks' },
    ]);
  });
});
