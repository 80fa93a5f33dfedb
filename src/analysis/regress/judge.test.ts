import { describe, expect, it } from 'vitest';
import { cell, runOf, spent, SUITE, summaryOf, summaryOfPasses } from '../fixtures/records.js';
import type { Episode } from '../../records/episode.js';
import type { Manifest } from '../../records/manifest.js';
import type { Regression } from './result.js';
import { judgeRegression } from './judge.js';

const failing = (count: number, tasks = 50) => Array.from({ length: tasks }, (_, at) => Number(at >= count));
const night = (failures: number, plan: Partial<Manifest> = {}, tasks = 50) =>
  summaryOfPasses([failing(failures, tasks)], plan);
const builtIn = (model: string, seed = 0) => ({
  seed,
  cells: [cell('mine', { model, builtInModel: true })],
  user: { model: 'scripted', builtIn: true },
});
const failed = ({ cells }: Regression) =>
  cells.flatMap(({ checks }) => checks.filter(({ ok }) => ok === false).map(({ name }) => name));

function changed(changes: Partial<Episode>, plan: Partial<Manifest> = {}) {
  const run = runOf([failing(0)], plan);
  Object.assign(run.episodes[7], changes);
  return summaryOf(run.plan, run.episodes);
}

describe('with a real model', () => {
  it('lets chance explain a small drop, and not a large one', () => {
    const small = judgeRegression(night(0), night(5), {});
    expect(small).toMatchObject({
      verdict: 'ok',
      cells: [{ flipped: { worse: ['0', '1', '2', '3', '4'], better: [] } }],
    });
    expect(failed(judgeRegression(night(0), night(6), {}))).toEqual(['pass1', 'actions']);
    expect(judgeRegression(night(20), night(0), {}).verdict).toBe('ok');
  });

  it('has no verdict on a large fall that the runs are too small to judge', () => {
    const two = (failures: number, tasks: number) =>
      summaryOfPasses([failing(0, tasks), failing(failures, tasks)], {
        cells: [cell('reference'), cell('mine')],
      });
    expect(judgeRegression(two(0, 6), two(6, 6), {}).verdict).toBe('inconclusive');
    expect(judgeRegression(two(0, 8), two(4, 8), {}).verdict).toBe('inconclusive');
    expect(judgeRegression(two(0, 8), two(1, 8), {}).verdict).toBe('ok');
    expect(judgeRegression(night(48), night(50), {}).verdict).toBe('inconclusive');
  });

  it('never counts an unknown reward as a failure', () => {
    const graded = (reward: number | null, grader: string) => {
      const { plan, episodes } = runOf([failing(0)], {
        cells: [cell('mine', { fingerprintParts: { grader } })],
      });
      for (const episode of episodes.slice(0, 20)) episode.reward = reward;
      return summaryOf(plan, episodes);
    };
    const verdict = (before, after) => judgeRegression(before, after, {}).verdict;
    expect(verdict(graded(1, 'g'), graded(null, 'none'))).toBe('inconclusive');
    expect(verdict(graded(1, 'g'), graded(null, 'g'))).toBe('inconclusive');
    expect(verdict(graded(null, 'none'), graded(0, 'g'))).toBe('inconclusive');
    // With no grader in either run, the other checks still judge those tasks.
    expect(verdict(graded(null, 'none'), graded(null, 'none'))).toBe('ok');
    expect(verdict(graded(null, 'none'), graded(0, 'none'))).toBe('regressed');
  });

  it('judges tasks that expect no actions by their outcome', () => {
    const outcomes = (failures: number) => {
      const { plan, episodes } = runOf([failing(failures)], { gate: null });
      const tasks = plan.tasks.map((task) => ({ ...task, expected: [], outcomeOnly: true as const }));
      return summaryOf({ ...plan, tasks }, episodes);
    };
    expect(judgeRegression(outcomes(0), outcomes(1), {}).verdict).toBe('ok');
    expect(failed(judgeRegression(outcomes(0), outcomes(9), {}))).toEqual(['pass1']);
  });

  it('shares the 5% among the cells', () => {
    const two = (failures: number) =>
      summaryOfPasses([failing(0), failing(failures)], { cells: [cell('reference'), cell('mine')] });
    expect(judgeRegression(two(0), two(6), {}).verdict).toBe('ok');
    expect(judgeRegression(two(0), two(7), {}).cells).toMatchObject([
      { verdict: 'ok' },
      { verdict: 'regressed' },
    ]);
  });

  it('sees a lost admission on a control set, and on a wide run only where chance has no part', () => {
    expect(failed(judgeRegression(night(1, {}, 5), night(2, {}, 5), {}))).toEqual(['admission']);
    expect(judgeRegression(night(10), night(11), {}).verdict).toBe('ok');
    const heavy = changed({ memory: { peakRssMiB: 1200, samples: [] } });
    expect(failed(judgeRegression(night(0), heavy, {}))).toEqual(['admission']);
  });

  it("counts a new loss by the harness's fault, and gives no verdict on the provider's", () => {
    const plan = { cells: [cell('reference')] };
    const crashed = changed({ ending: 'harness_exit', reward: null }, plan);
    expect(failed(judgeRegression(night(0, plan), crashed, {}))).toEqual(['lost']);
    expect(judgeRegression(crashed, crashed, {}).verdict).toBe('ok');
    const outage = changed({ ending: 'provider_error', reward: null });
    expect(judgeRegression(night(0), outage, {}).verdict).toBe('inconclusive');
    expect(judgeRegression(outage, night(30), {}).verdict).toBe('inconclusive');
  });

  it('checks a tolerance only when it is set, per episode, and never passes one that it cannot measure', () => {
    const costly = changed({ memory: { peakRssMiB: 75, samples: [] }, spend: spent(1, 10) });
    expect(judgeRegression(night(0), costly, {}).verdict).toBe('ok');
    expect(judgeRegression(night(0), costly, { memory: 0.5, cost: 1 }).verdict).toBe('ok');
    expect(failed(judgeRegression(night(0), costly, { memory: 0.4, cost: 0.5, turns: 0 }))).toEqual([
      'memory',
      'cost',
    ]);
    const twice = summaryOfPasses([failing(0).map(() => 2)], { trials: 2 });
    expect(judgeRegression(night(0), twice, { turns: 0, cost: 0 }).verdict).toBe('ok');
    expect(failed(judgeRegression(night(50), night(0), { turns: 0.5 }))).toEqual(['turns']);
    expect(judgeRegression(night(0), changed({ spend: spent(1, null) }), { cost: 1 }).verdict).toBe(
      'inconclusive',
    );
  });
});

describe('where nothing is chance', () => {
  it('counts any drop, even one that a gain elsewhere hides', () => {
    const swapped = summaryOfPasses([failing(1).reverse()], builtIn('oracle'));
    const result = judgeRegression(night(1, builtIn('oracle')), swapped, {});
    expect(result).toMatchObject({
      verdict: 'regressed',
      cells: [{ flipped: { worse: ['49'], better: ['0'] } }],
    });
    expect(judgeRegression(night(0), night(1, { runId: 'again', replayOf: 'run' }), {}).verdict).toBe(
      'regressed',
    );
  });

  it('treats another seed, a model-played user or the replay of another run as chance', () => {
    const noisy = night(0, builtIn('oracle:0.9'));
    expect(judgeRegression(noisy, night(1, builtIn('oracle:0.9')), {}).verdict).toBe('regressed');
    expect(judgeRegression(noisy, night(1, builtIn('oracle:0.9', 1)), {}).verdict).toBe('ok');
    const user = { model: 'm', builtIn: false };
    expect(judgeRegression(noisy, night(1, { ...builtIn('oracle:0.9'), user }), {}).verdict).toBe('ok');
    expect(judgeRegression(night(0), night(1, { replayOf: 'other' }), {}).verdict).toBe('ok');
  });
});

describe('what can be compared', () => {
  it('refuses other tasks, edited tasks and other data', () => {
    expect(() => judgeRegression(night(0), night(0, {}, 49), {})).toThrow(/different task data.*: 49\./);
    const edited = runOf([failing(0)]);
    edited.plan.tasks[3].communicate = ['42'];
    expect(() => judgeRegression(night(0), summaryOf(edited.plan, edited.episodes), {})).toThrow(
      /content: 3\./,
    );
    expect(() => judgeRegression(night(0), night(0, { suite: { ...SUITE, dataHash: 'new' } }), {})).toThrow(
      /suite's data/,
    );
  });

  it('follows a harness across a change of model, and names the cells that it cannot judge', () => {
    const both = summaryOfPasses([failing(0), failing(0)], { cells: [cell('mine'), cell('gone')] });
    const result = judgeRegression(both, night(9, { cells: [cell('mine', { model: 'n' })] }), {});
    expect(result).toMatchObject({
      verdict: 'regressed',
      onlyInBaseline: ['gone'],
      cells: [{ baseline: { model: 'm' } }],
    });
    expect(judgeRegression(both, night(0), {}).verdict).toBe('inconclusive');
    expect(judgeRegression(night(0), both, {}).verdict).toBe('ok');
    expect(() => judgeRegression(both, night(0, { cells: [cell('new')] }), {})).toThrow(/same name/);
  });
});

it("reads a gate's figures on its control set, whatever it drew", () => {
  const { plan, episodes } = runOf([[1, 1, 1, 0]], { kind: 'gate' });
  plan.tasks![3] = { ...plan.tasks![3], drawn: { task: '3', reason: 'writes' } };
  Object.assign(episodes[3], { spend: spent(1, 9), memory: { peakRssMiB: 500, samples: [] } });
  const gate = summaryOf({ ...plan, cells: [cell('mine', { drawn: ['3'] })] }, episodes);
  expect(gate.cells[0].planned).toBe(4);
  const [result] = judgeRegression(night(0, {}, 3), gate, { cost: 0, turns: 0, memory: 0 }).cells;
  expect(result.verdict).toBe('ok');
  expect(result.run).toEqual(result.baseline);
});
