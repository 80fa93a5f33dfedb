import { expect, it } from 'vitest';
import { cell, episode, runOf, spent, SUITE, summaryOf } from '../../analysis/fixtures/records.js';
import { judgeRegression } from '../../analysis/regress/judge.js';
import { gateRulesSchema } from '../../records/manifest.js';
import { dollars, mebibytes } from '../../util/format.js';
import { renderMarkdown } from '../render/markdown.js';
import { costPlot } from '../report/cost-plot.js';
import { nightAdvice } from './advice.js';
import { renderAnswer } from './answer.js';
import { promptBlocks } from './prompt-text.js';
import { regressionDocument } from './regression-text.js';
import { renderSummary, summaryDocument } from './summary-text.js';

it('fits 100 columns with long names, many models and huge figures, and cuts no figure', () => {
  const names = ['reference', 'x'.repeat(130), '漢'.repeat(60)];
  const cells = ['m'.repeat(120), 'b', 'c'].flatMap((model) => names.map((name) => cell(name, { model })));
  const { plan, episodes } = runOf(
    cells.map(() => [1, 0, 1, 0, 1, 0]),
    { cells },
  );
  plan.tasks.forEach((task, index) => (task.family = `family ${index}`));
  for (const each of episodes) each.spend = spent(123_456_789_012, 98_765_432.1);
  Object.assign(episodes[1], {
    ending: 'harness_exit',
    output: { stdout: '', stderr: `${'\t'.repeat(60)}${'e'.repeat(400)}` },
  });
  const text = renderSummary(summaryOf(plan, episodes));
  for (const line of text.split('\n')) expect(line.replaceAll('漢', '  ').length).toBeLessThanOrEqual(100);
  expect(text.match(/740740734072/g)).toHaveLength(9);
  expect(text.match(/\$592592592\.60/g)).toHaveLength(9);
});

it('shows every mark that changes what the figures mean', () => {
  const summary = summaryOf(
    {
      suite: { ...SUITE, pinned: false, notes: ['Task 0 is held out.'] },
      cells: [cell('mine', { model: 'oracle', builtInModel: true })],
      user: { model: 'scripted', builtIn: true },
      forced: 'a demo',
      replayOf: 'earlier',
      shard: { index: 2, count: 4, plan: [] },
      exposure: [
        { harness: 'reference', heldout: 1, seenBefore: 0 },
        { harness: 'mine', heldout: 1, seenBefore: 1 },
      ],
    },
    [],
  );
  const heading = renderSummary(summary).split('\n\n')[0].replace(/\s+/g, ' ');
  for (const mark of [
    'Model: oracle (built in). User: scripted (built in).',
    "not comparable with a leaderboard's",
    'FORCED past the admission gate: a demo',
    'INCOMPLETE',
    'Replay of run earlier',
    'Shard 2 of 4',
    'not the pinned version',
    'seen before this run: mine 1 of 1.',
    'Task 0 is held out.',
  ]) {
    expect(heading).toContain(mark);
  }
});

it('shows a traceback once for episodes that were lost alike, with its escape codes spelled out', () => {
  const lost = (trial: number) =>
    episode({
      trial,
      ending: 'harness_exit',
      reward: null,
      detail: 'Exit status 1',
      output: { stdout: '', stderr: `${'noise\n'.repeat(50)}\u001b[2JKeyError: ${trial}\n    at main\n` },
    });
  const text = renderSummary(summaryOf({ trials: 3 }, [0, 1, 2].map(lost)));
  expect(text).toContain('task 0 and 2 more like it: harness_exit (Exit status 1)');
  expect(text.match(/KeyError/g)).toHaveLength(1);
  expect(text).toContain('| \\x1b[2JKeyError: 0\n    |     at main');
});

it("shows a real model's tokens in the one table", () => {
  const text = renderSummary(summaryOf({ cells: [cell('tau2:llm_agent')] }, [episode()]));
  expect(text).toMatch(/^tau2:llm_agent .* 1 +12 +\$0\.2500 +0$/m);
  expect(renderSummary(summaryOf({ cells: [cell('mine', { builtInModel: true })] }, []))).not.toContain(
    'tokens',
  );
});

it('never rounds a figure into something that it is not', () => {
  expect([null, 0, 0.00001, 0.0123, 12.345].map(dollars)).toEqual([
    '-',
    '$0',
    '<$0.0001',
    '$0.0123',
    '$12.35',
  ]);
  expect(mebibytes(1023.9)).toBe('1023');
});

it('opens with the verdict, in a terminal and in Markdown', () => {
  const summary = summaryOf({ cells: [cell('No verdict', { builtInModel: true })] }, [episode()]);
  const verdict =
    'With a simulated model, No verdict passes 1 of 1 episode and makes 0 of 1 expected action;';
  expect(renderSummary(summary).slice(0, verdict.length)).toBe(verdict);
  expect(renderMarkdown(summaryDocument(summary)).split('\n\n')[1]).toContain(`**${verdict}`);
});

it('shows no score for a cell that has no rewards, and gives it no rank', () => {
  const { plan, episodes } = runOf(
    [
      [1, 0],
      [1, 1],
      [0, 0],
    ],
    { cells: ['a', 'b', 'bare'].map((name) => cell(name)) },
  );
  const summary = summaryOf(
    plan,
    episodes.map((one) => (one.cell === 2 ? { ...one, reward: null } : one)),
  );
  expect(summary.ranking!.at(-1)).toMatchObject({ label: 'bare', rank: null });
  const text = renderSummary(summary);
  expect(text).toMatch(/^bare +- +- +0\/2 /m);
  expect(text).not.toMatch(/^bare .*0\.000|bare passe[sd] 0|bare \(0%/m);
});

it('shows a score with unknown rewards as a bound, and its interval covers both ends', () => {
  const { plan, episodes } = runOf([[1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0]], { cells: [cell('elm')] });
  plan.tasks.forEach((task, index) => (task.family = index < 6 ? 'easy' : 'open'));
  for (const one of episodes.slice(7)) one.reward = null;
  const summary = summaryOf(plan, episodes);
  expect(summary.cells[0]).toMatchObject({ pass1: 0.5, ungraded: 5 });
  expect(summary.cells[0].pass1Interval).toEqual([expect.closeTo(0.254, 3), expect.closeTo(0.985, 3)]);
  const text = renderAnswer(summary);
  expect(text).toMatch(/^elm passes 6 to 11 of 12 [^]*: elm 5 of 12\.$[^]*^elm +≥0\.500 /m);
  expect(renderSummary(summary)).toMatch(/^open +≥0\/6/m);
});

it('says of no unknown reward that it is a fall, or that it was graded', () => {
  const { plan, episodes } = runOf([Array(12).fill(1)]);
  const before = summaryOf(plan, episodes);
  episodes[0].reward = null;
  const text = renderMarkdown(regressionDocument(judgeRegression(before, summaryOf(plan, episodes), {})));
  expect(text).toContain('≥0.917');
  expect(text).not.toContain('fell');
  expect(renderAnswer(summaryOf(plan, episodes.slice(0, -1)))).toContain('10 of 12');
});

it('plots the loops whose cost is known, beside one whose cost is not', () => {
  const { plan, episodes } = runOf(Array(3).fill([1, 0]), {
    cells: ['a', 'b', 'c'].map((name) => cell(name)),
  });
  for (const one of episodes) one.spend = spent(1, [1, null, 2][one.cell]);
  expect(costPlot(summaryOf(plan, episodes))!.points).toMatchObject([
    { label: 'a', cost: 1 },
    { label: 'c', cost: 2 },
  ]);
});

it('answers with a cause that several loops share once, before what follows from it', () => {
  const { plan, episodes } = runOf(
    [
      [0, 0, 0],
      [0, 0, 0],
      [0, 0, 0],
    ],
    { cells: ['a', 'b', 'c'].map((name) => cell(name)) },
  );
  const refusal = { fault: 'request', status: 400, code: 'context_length_exceeded', message: 'TOO LONG' };
  for (const one of episodes) {
    const traffic = [
      {
        caller: 'agent',
        key: '',
        request: { sharedMessages: 0, messages: [] },
        response: null,
        error: refusal,
        attempts: 1,
        durationMs: 1,
      },
    ];
    Object.assign(one, {
      ending: 'harness_exit',
      reward: null,
      traffic,
      output: { stdout: '', stderr: 'TOO LONG\n'.repeat(5) },
    });
  }
  const text = renderAnswer(summaryOf(plan, episodes)).replace(/\s+/g, ' ');
  expect(text.match(/TOO LONG/g)).toHaveLength(1);
  expect(text).toMatch(/- a, b, c: [^-]*TOO LONG\. Next: twoloop report \/run --task 0 --harness a /);
});

it('repeats plain flags in the next command, and never one that may hold a secret', () => {
  const { plan, episodes } = runOf([[1, 1]]);
  const next = (...flags) => /^Next: (.*)$/m.exec(renderAnswer(summaryOf(plan, episodes), { flags }))![1];
  expect(next('--tasks', '0,1', '--model', 'm')).toBe('twoloop compare --model m --tasks dev');
  for (const flags of [
    ['--harness', 'mine=node a.mjs hunter2'],
    ['--base-url', 'https://host/hunter2'],
  ])
    expect(next(...flags)).not.toContain('hunter2');
});

it('advises no compare command after a small or stopped night', () => {
  const { plan, episodes } = runOf([[1], [1]], { cells: [cell('reference'), cell('mine')] });
  const small = summaryOf(plan, episodes);
  expect(renderAnswer(small, {})).toContain('twoloop compare');
  expect(renderAnswer(small, { isNightly: true })).not.toContain('twoloop compare');
  const stopped = nightAdvice({ reason: 'incomplete', cause: 'Spent', overBudget: true, barrier: null });
  expect(stopped).toMatch(/same command again, with a higher budget/);
});

it('says equal admission checks once', () => {
  const cells = ['reference', 'one', 'two'].map((name) => cell(name));
  const { plan, episodes } = runOf([[1], [1], [1]], { cells, gate: gateRulesSchema.parse({}) });
  const { gates } = summaryDocument(summaryOf(plan, episodes)).parts;
  expect(gates).toMatchObject([{ items: [{ text: 'Each of one, two would be admitted.' }] }]);
});

it("leaves episodes that never ran out of an episode's mean prompt", () => {
  const { plan, episodes } = runOf([[1, 1, 1, 1]]);
  const chars = { instructions: 8000, tools: 0, conversation: 0, results: 0 };
  const traffic = [{ caller: 'agent', request: { sharedMessages: 0, messages: [] }, error: null, chars }];
  const [{ grid }] = promptBlocks(summaryOf(plan, [{ ...episodes[0], traffic }]));
  expect(grid.rows[0].slice(1, 4)).toEqual(['8,000', '8,000', '8,000']);
});
