import { expect, it } from 'vitest';
import { simulateMetrics, simulateReuse, simulateUntilDecided } from './simulate-verdicts.js';

it('--until-decided spares equal loops, finds wide gaps soon, and keeps its intervals', () => {
  const [equal, ten, twenty, thirty] = [0, 0.1, 0.2, 0.3].map((gap) =>
    simulateUntilDecided('graded', gap, 500),
  );
  expect(equal!.sided).toBeLessThanOrEqual(0.05);
  expect(ten!.sided).toBeGreaterThanOrEqual(0.75);
  expect(twenty!.medianTasks).toBeLessThanOrEqual(80);
  expect(thirty!.medianTasks).toBeLessThanOrEqual(40);
  for (const world of [equal, ten, twenty, thirty]) expect(world!.covered).toBeGreaterThanOrEqual(0.95);
});

it('--margin calls equal loops equivalent, and seldom loops that differ by the margin', () => {
  expect(simulateUntilDecided('graded', 0, 200, 0.1).equivalent).toBeGreaterThanOrEqual(0.65);
  expect(simulateUntilDecided('graded', 0.1, 200, 0.1).equivalent).toBeLessThanOrEqual(0.05);
});

it.each([
  [50, 0],
  ['until decided', 0.2],
] as const)('the seven metrics share one 5%% (tasks: %s)', (tasks, gap) => {
  const { falseVerdicts, covered } = simulateMetrics(tasks, gap, 300);
  expect(falseVerdicts).toBeLessThanOrEqual(0.05);
  expect(covered).toBeGreaterThanOrEqual(0.95);
});

it('--reuse finds a bug more often, and lets a harmless change pass', () => {
  const bug = simulateReuse(0.2, true, 100);
  expect(bug.reused).toBeGreaterThan(bug.fresh + 0.2);
  expect(simulateReuse(0.2, false, 100).reused).toBeLessThanOrEqual(0.05);
});
