/**
 * Measures --until-decided, the verdicts on other figures, and --reuse (docs/measurements.md).
 * Usage: npx tsx scripts/simulate-verdicts.ts [ROUNDS]
 */
import { pathToFileURL } from 'node:url';
import { cell, summaryOfPasses } from '../src/analysis/fixtures/records.js';
import { compareMetrics } from '../src/analysis/metrics.js';
import { judgeRegression } from '../src/analysis/regress/judge.js';
import { mean } from '../src/analysis/stats/basics.js';
import { ANYTIME, FIXED_SIZE } from '../src/analysis/stats/metrics.js';
import { SequentialTest } from '../src/analysis/stats/sequential.js';
import type { Summary } from '../src/records/summary.js';
import { type Random, seeded } from '../src/util/random.js';
import { type Spread, SPREADS } from './simulate.js';

const PLANNED = 400;
const BASE_RATE = 0.7;

const DIFFICULTIES = {
  graded: SPREADS.graded!,
  '±30 points': (rate, difficulty) => rate + 0.6 * (difficulty - 0.5),
  alike: SPREADS.alike!,
} satisfies Record<string, Spread>;
type Difficulty = keyof typeof DIFFICULTIES;

const shareOf = <T>(items: readonly T[], holds: (item: T) => boolean): number =>
  mean(items.map((item) => Number(holds(item))));

/** One run: the passes of both loops on each task that it took, with independent errors. */
function runUntilDecided(spread: Spread, gap: number, margin: number | null, random: Random) {
  const test = new SequentialTest(margin);
  const passes: boolean[][] = [];
  while (passes.length < PLANNED && test.verdict === 'undecided') {
    const difficulty = random.next();
    const pair = [BASE_RATE, BASE_RATE - gap].map((rate) => random.next() < spread(rate, difficulty));
    test.see(Number(pair[0]) - Number(pair[1]));
    passes.push(pair);
  }
  return { passes, ...test.result(passes.length === PLANNED) };
}

export function simulateUntilDecided(
  difficulty: Difficulty,
  gap: number,
  rounds: number,
  margin: number | null = null,
): Record<'sided' | 'equivalent' | 'medianTasks' | 'covered', number> {
  const random = seeded('until decided', difficulty, gap);
  const runs = Array.from({ length: rounds }, () =>
    runUntilDecided(DIFFICULTIES[difficulty], gap, margin, random),
  );
  return {
    sided: shareOf(runs, ({ verdict }) => verdict === 'better' || (gap === 0 && verdict === 'worse')),
    equivalent: shareOf(runs, ({ verdict }) => verdict === 'equivalent'),
    medianTasks: runs.map(({ passes }) => passes.length).sort((a, b) => a - b)[Math.floor(rounds / 2)]!,
    covered: shareOf(runs, ({ interval: [low, high] }) => low <= gap && gap <= high),
  };
}

/** An episode's figures. Actions and writes follow its pass, and spend is skewed, with an occasional runaway. */
function figuresOf(passed: boolean, task: number, random: Random) {
  const skewed = (): number =>
    (1 + (task % 5)) * -Math.log(1 - random.next()) * (random.next() < 0.03 ? 10 : 1);
  const tokens = 1000 * skewed();
  const [actions, writes] = passed ? [3, 1] : [random.int(0, 2), 0];
  const spend = { tokens, cost: tokens / 1e6, turns: Math.ceil(skewed()), seconds: skewed() };
  return {
    summary: { task: String(task) },
    figures: { actions, writes, ...spend, memory: 40 + random.next() },
  };
}

/**
 * Two loops that spend alike. `falseVerdicts` is the share of runs with a verdict on any figure in which they
 * are equal, and `covered` the share in which every interval holds the truth.
 */
export function simulateMetrics(
  tasks: number | 'until decided',
  gap: number,
  rounds: number,
): Record<'falseVerdicts' | 'covered', number> {
  const random = seeded('metrics', tasks, gap);
  const truths: Record<string, number> = { actions: 2 * gap, writes: gap };
  const runs = Array.from({ length: rounds }, () => {
    const passes =
      tasks === 'until decided'
        ? runUntilDecided(DIFFICULTIES.graded, gap, null, random).passes
        : Array.from({ length: tasks }, () =>
            [BASE_RATE, BASE_RATE - gap].map((rate) => random.next() < rate),
          );
    const [a, b] = [0, 1].map((side) => passes.map((pair, task) => figuresOf(pair[side]!, task, random)));
    const metrics = compareMetrics(a!, b!, tasks === 'until decided' ? ANYTIME : FIXED_SIZE);
    return Object.entries(metrics).map(([name, result]) => ({ ...result, truth: truths[name] ?? 0 }));
  });
  return {
    falseVerdicts: shareOf(runs, (run) =>
      run.some(({ truth, verdict }) => truth === 0 && verdict !== 'undecided'),
    ),
    covered: shareOf(runs, (run) =>
      run.every(({ truth, interval }) => interval === null || (interval[0] <= truth && truth <= interval[1])),
    ),
  };
}

/**
 * How often `regress` reports a change that touches a share of 50 tasks. On those, a harmful change fails
 * and a harmless one is a new draw. The others are new draws too, unless they are reused.
 */
export function simulateReuse(
  touched: number,
  isHarmful: boolean,
  rounds: number,
): Record<'fresh' | 'reused', number> {
  const random = seeded('reuse', touched, String(isHarmful));
  const none = Array.from({ length: 50 }, () => 0);
  const template = summaryOfPasses([none], { cells: [cell('mine')], gate: null });
  const blank = template.cells[0]!;
  const night = (passes: number[]): Summary => {
    const episodes = blank.episodes.map((one, task) => ({
      ...one,
      passed: passes[task] === 1,
      matched: passes[task]!,
    }));
    return { ...template, cells: [{ ...blank, episodes }] };
  };
  const regresses = (before: number[], after: number[]): boolean =>
    judgeRegression(night(before), night(after), {}).verdict !== 'ok';
  const runs = Array.from({ length: rounds }, () => {
    const chances = none.map(() => DIFFICULTIES.graded(BASE_RATE, random.next()));
    const isTouched = (task: number): boolean => task < touched * chances.length;
    const draw = (chance: number): number => Number(random.next() < chance);
    const before = chances.map(draw);
    const fresh = chances.map((chance, task) => (isHarmful && isTouched(task) ? 0 : draw(chance)));
    const reused = fresh.map((pass, task) => (isTouched(task) ? pass : before[task]!));
    return { fresh: regresses(before, fresh), reused: regresses(before, reused) };
  });
  return { fresh: shareOf(runs, ({ fresh }) => fresh), reused: shareOf(runs, ({ reused }) => reused) };
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  const rounds = Number(process.argv[2] ?? 2000);
  const difficulties = Object.keys(DIFFICULTIES) as Difficulty[];
  const stops = (difficulty: Difficulty, gaps: number[], margin: number | null) =>
    gaps.map((gap) => ({
      difficulty,
      gap,
      margin,
      ...simulateUntilDecided(difficulty, gap, rounds, margin),
    }));
  console.table([
    ...difficulties.flatMap((difficulty) => stops(difficulty, [0, 0.1, 0.2, 0.3], null)),
    ...stops('graded', [0, 0.1], 0.1),
  ]);
  console.table(
    ([50, 'until decided'] as const).flatMap((tasks) =>
      [0, 0.2].map((gap) => ({ tasks, gap, ...simulateMetrics(tasks, gap, rounds) })),
    ),
  );
  const changes = [
    [0.2, true],
    [0.2, false],
    [1, false],
  ] as const;
  console.table(
    changes.map(([touched, isHarmful]) => ({
      touched,
      isHarmful,
      ...simulateReuse(touched, isHarmful, rounds),
    })),
  );
}
