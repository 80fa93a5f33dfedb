import { expect, it } from 'vitest';
import { seeded } from '../../util/random.js';
import { cell, episode, making, runOf, summaryOf, summaryOfPasses } from '../fixtures/records.js';
import { baselineTrials, MAX_SECOND_LOOK } from './falls.js';
import { judgeRegression, secondLooks } from './judge.js';

const all = (count: number, value: number) => Array.from({ length: count }, () => value);

/** Plays a night as the runner does. `passes` decides each episode. */
function night(recorded: number[], trials: number, passes: (task: number, trial: number) => boolean) {
  const baseline = summaryOfPasses([recorded], { trials });
  const { plan, episodes } = runOf([recorded.map((_, task) => Number(passes(task, 0)))]);
  let secondLook;
  for (;;) {
    const run = summaryOf({ ...plan, cells: [cell('mine', { secondLook })] }, episodes);
    const [next] = secondLooks(baseline, run, {});
    if (!next) {
      const { verdict } = judgeRegression(baseline, run, {});
      return { verdict, run, baseline, again: run.cells[0].secondLook ?? [], tasks: secondLook?.tasks };
    }
    for (const task of next.tasks)
      for (let trial = 1 + (secondLook?.trials ?? 0); trial <= next.trials; trial++) {
        const reward = Number(passes(Number(task), trial));
        episodes.push(
          episode({ task, trial, reward, transcript: making(reward ? plan.tasks[task].expected : []) }),
        );
      }
    secondLook = next;
  }
}
const perfect = (tasks: number, passes) =>
  night(all(tasks, baselineTrials(tasks)), baselineTrials(tasks), passes);

it.each([1, 3, 6, 30])('fails a dead loop on %i tasks, and plays nothing more for a sound one', (tasks) => {
  expect(perfect(tasks, () => false).verdict).toBe('regressed');
  expect(perfect(tasks, () => true)).toMatchObject({ verdict: 'ok', again: [] });
});

it('plays only the tasks that fell, and keeps those episodes out of the scores but not the cost', () => {
  const { verdict, tasks, again, run } = night([6, 6, 6, 6, 0, 6], 6, (task) => task !== 2 && task !== 4);
  expect([verdict, tasks]).toEqual(['regressed', ['2']]);
  expect(run.cells[0]).toMatchObject({
    planned: 6,
    passed: 4,
    costUsd: { agent: 0.25 * (6 + again.length) },
  });
});

it('lets a fall go once it does not recur, on a control set too', () => {
  const { verdict, again } = perfect(3, (_, trial) => trial > 0 || _ > 0);
  expect([verdict, again.length]).toEqual(['ok', 2]);
});

it('judges against a baseline of one trial as far as that allows', () => {
  expect(night(all(8, 1), 1, (task) => task < 4).verdict).toBe('regressed');
  expect(night([1], 1, () => false).verdict).toBe('inconclusive');
});

it('has no verdict when the second look was cut short', () => {
  const { baseline } = perfect(6, () => true);
  const { plan, episodes } = runOf([[0, 1, 1, 1, 1, 1]]);
  const run = summaryOf(
    { ...plan, cells: [cell('mine', { secondLook: { tasks: ['0'], trials: 2 } })] },
    episodes,
  );
  expect(run).toMatchObject({ complete: false, cells: [{ complete: true }] });
  expect(judgeRegression(baseline, run, {}).verdict).toBe('inconclusive');
  expect(secondLooks(baseline, run, {})).toEqual([null]);
});

it('stays within its bound, and seldom fails a loop that passes half its episodes by chance', () => {
  const random = seeded('second look');
  const coin = () => random.next() < 0.5;
  const nights = [1, 3, 6, 30].flatMap((tasks) =>
    all(40, baselineTrials(tasks)).map((trials) =>
      night(
        all(tasks, 0).map(() => all(trials, 0).filter(coin).length),
        trials,
        coin,
      ),
    ),
  );
  expect(Math.max(...nights.map(({ again }) => again.length))).toBeLessThanOrEqual(MAX_SECOND_LOOK);
  expect(nights.filter(({ verdict }) => verdict !== 'ok').length / nights.length).toBeLessThanOrEqual(0.05);
});
