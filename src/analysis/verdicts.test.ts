import { describe, expect, it } from 'vitest';
import { renderMarkdown } from '../present/render/markdown.js';
import { renderAnswer } from '../present/views/answer.js';
import { summaryCsv } from '../present/views/episode-rows.js';
import { regressionDocument } from '../present/views/regression-text.js';
import { summaryJunit } from '../present/views/test-suites.js';
import { renderSummary, summaryDocument } from '../present/views/summary-text.js';
import type { Episode, Exchange } from '../records/episode.js';
import type { StopRule } from '../records/manifest.js';
import { seeded } from '../util/random.js';
import { cell, episode, making, runOf, spent, summaryOf, summaryOfPasses } from './fixtures/records.js';
import { judgeRegression } from './regress/judge.js';
import { comparePaired } from './stats/paired.js';
import { chanceOfVerdict, tasksToPlan } from './stats/power.js';
import { criticalT, pOfT } from './stats/student.js';
import { secondsOf } from './time.js';

const cells = [cell('reference'), cell('mine')];
const all = (tasks: number, value: number) => Array.from({ length: tasks }, () => value);

/** Both loops pass every task, and `change` makes the candidate's episodes differ. */
function tied(tasks: number, change: (one: Episode) => Partial<Episode>, plan = {}) {
  const run = runOf([all(tasks, 1), all(tasks, 1)], { cells, ...plan });
  return summaryOf(
    run.plan,
    run.episodes.map((one) => (one.cell === 1 ? { ...one, ...change(one) } : one)),
  );
}

describe('the other figures', () => {
  it('get verdicts where pass^1 is tied, each in its own direction', () => {
    const summary = tied(20, () => ({ spend: spent(1, 0.025), transcript: making([]) }));
    const { verdict, metrics } = summary.comparisons[0]!;
    expect(verdict).toBe('undecided');
    expect(metrics).toMatchObject({
      actions: { a: 0, b: 1, difference: -1, verdict: 'worse' },
      writes: { verdict: 'worse' },
      cost: { difference: expect.closeTo(-0.225), verdict: 'better' },
      turns: { difference: -1, verdict: 'better' },
      memory: { difference: 0, p: 1, verdict: 'undecided' },
      seconds: { difference: null, interval: null, p: null, verdict: null },
    });
    expect(metrics!.cost.interval![1]).toBeLessThan(0);
    expect(summaryDocument(summary).verdict).toMatch(
      /^This run cannot tell mine from reference on pass\^1.* mine is better on cost and turns, and worse on actions and writes\./,
    );
  });

  it('do not blame a loop for the memory of the shell that starts it', () => {
    const base = tied(20, () => ({})).cells[0].peakRssMiB!;
    const verdictAt = (more: number) =>
      tied(20, () => ({ memory: { peakRssMiB: base + more, samples: [] } })).comparisons[0]!.metrics!.memory
        .verdict;
    expect([1.7, 10].map(verdictAt)).toEqual(['undecided', 'worse']);
  });

  it('hear every task beside a runaway', () => {
    const dearer = tied(20, ({ task }) => ({ spend: spent(1, task === '3' ? 50 : 0.26) }));
    expect(dearer.comparisons[0]!.metrics!.cost.verdict).toBe('worse');
  });

  it('share the 5% among those that differ', () => {
    const cheaper = { spend: spent(1, 0.1) };
    const alone = tied(6, () => cheaper).comparisons[0]!.metrics!.cost;
    const memory = { peakRssMiB: 60, samples: [] };
    const amongTwo = tied(6, () => ({ ...cheaper, memory })).comparisons[0]!.metrics!.cost;
    expect(alone).toMatchObject({ p: 2 / 64, verdict: 'better' });
    expect(amongTwo).toMatchObject({ p: 4 / 64, verdict: 'undecided' });
  });

  it('do not charge a loop for attempts that the provider lost, or credit it with reused answers', () => {
    const earlier = [{ ending: 'provider_error' as const, detail: null, spend: spent(1, 9) }];
    for (const change of [{ earlier }, { spend: spent(0, 0), reused: spent(1, 0.25) }])
      expect(tied(20, () => change).comparisons[0]!.metrics!.cost.difference).toBe(0);
  });

  it('have no verdict when one episode is unmeasured, in a replay, or for an incomplete pair', () => {
    const unknown = tied(20, ({ task }) => ({ spend: spent(1, task === '3' ? null : 0.1) }));
    const replay = tied(20, () => ({}), { replayOf: 'earlier' });
    for (const { comparisons } of [unknown, replay]) expect(comparisons[0]!.metrics!.cost.verdict).toBeNull();
    expect(tied(20, () => ({ ending: 'provider_error' })).comparisons[0]!.metrics).toBeNull();
  });
});

it('holds a loop to its cost limits whether or not its answers were reused', () => {
  const reused = tied(8, () => ({ spend: spent(0, 0), reused: spent(1, 0.5) }));
  const { cells: judged } = judgeRegression(
    tied(8, () => ({})),
    reused,
    { cost: 0.5 },
  );
  expect(judged[1]!.checks).toContainEqual(expect.objectContaining({ name: 'cost', ok: false }));
});

it('gives a verdict only where no unknown reward could change it', () => {
  const ungraded = (passes: number[][], count: number, more = {}) => {
    const { plan, episodes } = runOf(passes, { cells, ...more });
    for (const episode of episodes.slice(0, count)) episode.reward = null;
    return summaryOf(plan, episodes);
  };
  const stopRule = { test: 'betting', pairs: [[1, 0]], margin: 0.2 };
  const blind = ungraded([all(100, 0), all(100, 0)], 100, { stopRule });
  expect(blind.stopped).toMatchObject({ reason: 'exhausted' });
  expect(blind.comparisons[0]).toMatchObject({ verdict: null, withheld: 'unknown_rewards', p: null });
  expect(blind.comparisons[0].metrics!.actions.difference).toBe(0);
  expect(ungraded([all(20, 0), all(20, 1)], 18).comparisons[0].withheld).toBe('unknown_rewards');
  expect(ungraded([all(20, 0), all(20, 1)], 2).comparisons[0]).toMatchObject({
    verdict: 'better',
    p: 2 ** -17,
  });
});

it('shows the attempts that a resume replaced in every view', () => {
  const { plan, episodes } = runOf([[1, 1]]);
  const whole = summaryOf(plan, episodes);
  episodes[1].earlier = [{ ending: 'not_run', detail: 'A tool hung', spend: spent(1, 0.1) }];
  const resumed = summaryOf(plan, episodes);
  expect(resumed.cells[0]).toMatchObject({ replaced: 1, episodes: [{}, { replaced: ['not_run'] }] });
  const regression = (run) => renderMarkdown(regressionDocument(judgeRegression(whole, run, {})));
  for (const view of [renderAnswer, renderSummary, summaryJunit, regression]) {
    expect(view(whole)).not.toContain('not_run');
    expect(view(resumed)).toMatch(/not\\?_run/);
  }
  const [head, ...rows] = summaryCsv(resumed)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  expect(rows.map((row) => row[head.indexOf('replacedAttempts')])).toEqual(['0', '1']);
});

it('sets candidates against each other', () => {
  const half = [...all(4, 1), ...all(4, 0)];
  const summary = summaryOfPasses([half, all(8, 1), all(8, 0)], { cells: [...cells, cell('other')] });
  expect(summary.comparisons.map(({ a, b, verdict }) => [a, b, verdict])).toEqual([
    ['mine', 'reference', 'undecided'],
    ['other', 'reference', 'undecided'],
    ['mine', 'other', 'better'],
  ]);
  expect(summary.ranking!.map(({ label, rank }) => `${rank} ${label}`)).toEqual([
    '1 mine',
    '1 reference',
    '2 other',
  ]);
});

it("counts overlapping requests once in the model's time, and the user's model apart", () => {
  const asked = (caller: string, startMs: number, durationMs: number) =>
    ({ caller, startMs, durationMs }) as Exchange;
  const traffic = [
    asked('user', 0, 1000),
    asked('agent', 2000, 3000),
    asked('agent', 2500, 1000),
    asked('agent', 4000, 2000),
  ];
  const played = episode({ traffic, durationMs: 10_000 });
  expect(secondsOf(played, played.traffic)).toEqual({ total: 10, model: 4, loop: 5, user: 1 });
  expect(secondsOf(played, null)).toEqual({ total: 10, model: null, loop: null, user: null });
});

describe('a plan with a stopping rule', () => {
  const stopRule: StopRule = { test: 'betting', pairs: [[1, 0]], margin: null };
  const gap = runOf([all(40, 0), all(40, 1)], { cells, stopRule });

  it('ends at the same task whichever later episodes had finished, and keeps their cost', () => {
    const whole = summaryOf(gap.plan, gap.episodes);
    const { afterTasks } = whole.stopped!;
    const just = summaryOf(
      gap.plan,
      gap.episodes.filter(({ task }) => Number(task) < afterTasks),
    );
    expect(just).toMatchObject({
      stopped: { reason: 'decided', afterTasks: 9 },
      complete: true,
      surplus: null,
    });
    expect(just.cells).toMatchObject([
      { planned: 9, lost: 0 },
      { planned: 9, pass1: 1 },
    ]);
    expect({ ...whole, surplus: null }).toEqual(just);
    expect(whole.surplus).toMatchObject({ episodes: 62, requests: 62, costUsd: 15.5 });
  });

  it('does not skip a task that the provider lost', () => {
    const episodes = gap.episodes.map((one) =>
      one.task === '2' ? { ...one, ending: 'provider_error' as const } : one,
    );
    const summary = summaryOf(gap.plan, episodes);
    expect(summary).toMatchObject({ stopped: null, complete: false, tasks: ['0', '1', '2'] });
    expect(summary.comparisons[0]).toMatchObject({ verdict: null, withheld: 'incomplete' });
  });

  it('waits for every candidate', () => {
    const rule = { ...stopRule, pairs: [...stopRule.pairs, [2, 0]] as StopRule['pairs'] };
    const plan = { cells: [...cells, cell('other')], stopRule: rule };
    const summary = summaryOfPasses([all(40, 0), all(40, 1), all(40, 0)], plan);
    expect(summary.stopped).toEqual({ reason: 'exhausted', afterTasks: 40 });
    expect(summary.comparisons.map(({ verdict }) => verdict)).toEqual(['better', 'undecided', 'better']);
  });

  it('calls loops equivalent only with a margin', () => {
    const same = [all(200, 1), all(200, 1)];
    const { comparisons, stopped } = summaryOfPasses(same, { cells, stopRule: { ...stopRule, margin: 0.1 } });
    expect(stopped!.afterTasks).toBeLessThan(80);
    expect(comparisons[0]!.verdict).toBe('equivalent');
    expect(Math.max(...comparisons[0]!.interval!.map(Math.abs))).toBeLessThanOrEqual(0.1);
    expect(summaryOfPasses(same, { cells, stopRule }).comparisons[0]!.verdict).toBe('undecided');
  });
});

it.each([
  [0.05, 1, 12.7062],
  [0.05, 10, 2.2281],
  [0.01, 5, 4.0321],
  [0.001, 30, 3.646],
])("Student's t at %s with %s degrees is %s", (alpha, degrees, t) => {
  expect(criticalT(alpha, degrees)).toBeCloseTo(t, 3);
  expect(pOfT(t, degrees)).toBeCloseTo(alpha, 4);
});

it.each([0.1, 0.25])('the planned number of tasks finds a gap of %s about four times in five', (gap) => {
  const contest = { gap, disagreement: 0.35, luck: 0.5, trials: 1 };
  const tasks = tasksToPlan(contest, false);
  const random = seeded('power', gap);
  const found = all(500, 0).filter(() => {
    const draws = all(tasks, 0).map(() => random.next());
    const wins = draws.map((draw) => Number(draw < (0.35 + gap) / 2));
    const losses = draws.map((draw, task) => Number(draw < 0.35 && !wins[task]));
    return comparePaired({ counts: wins, trials: 1 }, { counts: losses, trials: 1 }).verdict === 'better';
  });
  expect(Math.abs(found.length / 500 - 0.8)).toBeLessThan(0.05);
  expect(chanceOfVerdict(contest, tasks)).toBeCloseTo(0.8, 1);
});
