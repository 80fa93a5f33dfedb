/**
 * Measures how often the intervals cover the truth, and how often equal loops are told apart
 * (docs/measurements.md). Usage: npx tsx scripts/simulate.ts [ROUNDS]
 */
import { pathToFileURL } from 'node:url';
import { cell, summaryOfPasses } from '../src/analysis/fixtures/records.js';
import { judgeGates } from '../src/analysis/gate/judge.js';
import { actionsOf, totalOf } from '../src/analysis/tally.js';
import { type Random, seeded } from '../src/util/random.js';
import { gateRulesSchema } from '../src/records/manifest.js';
import type { Summary } from '../src/records/summary.js';
import { judgeRegression } from '../src/analysis/regress/judge.js';
import { comparePaired } from '../src/analysis/stats/paired.js';
import { type Interval, passInterval, type Sample } from '../src/analysis/stats/rates.js';

export interface Design {
  tasks: number;
  trials: number;
}

/** A task's chance of a pass, from its difficulty (uniform in [0, 1)). Over all tasks it averages `rate`. */
export type Spread = (rate: number, difficulty: number) => number;
export const SPREADS: Record<string, Spread> = {
  alike: (rate) => rate,
  graded: (rate, difficulty) => difficulty ** (1 / rate - 1),
  'all or nothing': (rate, difficulty) => Number(difficulty < rate),
};
const RATES = [0.2, 0.4, 0.6, 0.8, 0.9];
/** How much worse the second loop is, where the loops differ. */
const GAP = 0.1;
const ACTIONS_PER_TASK = 3;
const GATE = gateRulesSchema.parse({});

export const DESIGNS: Design[] = [30, 50].flatMap((tasks) => [1, 4].map((trials) => ({ tasks, trials })));

/** Shares of the rounds. */
export interface SimulatedRates {
  passCovered: number;
  differenceCovered: number;
  falseVerdicts: number;
  falseRegressions: number;
}

export function draw(chances: readonly number[], trials: number, random: Random): Sample {
  const passes = (chance: number): number =>
    totalOf(Array.from({ length: trials }), () => random.next() < chance);
  return { counts: chances.map(passes), trials };
}

/** One night of the template's cells. A failed episode matches some of its actions. */
function night(template: Summary, chances: readonly number[], random: Random): Summary {
  const cells = template.cells.map((blank) => {
    const episodes = blank.episodes.map((episode) => {
      const passed = random.next() < chances[Number(episode.task)]!;
      const matched = passed ? ACTIONS_PER_TASK : random.int(0, ACTIONS_PER_TASK);
      return { ...episode, passed, matched, expected: ACTIONS_PER_TASK };
    });
    const passed = totalOf(episodes, (episode) => episode.passed);
    return { ...blank, episodes, passed, pass1: passed / blank.planned, actions: actionsOf(episodes) };
  });
  return {
    ...template,
    cells,
    gates: judgeGates(
      cells.map((cell) => ({ cell, control: cell, digests: [] })),
      { gate: GATE },
    ),
  };
}

function simulateWorld(design: Design, spread: string, rate: number, rounds: number): SimulatedRates {
  const { tasks, trials } = design;
  const random = seeded('simulation', tasks, trials, spread, rate);
  const none = Array.from({ length: tasks }, () => 0);
  const template = summaryOfPasses([none, none], { trials, cells: [cell('reference'), cell('candidate')] });
  const covers = (interval: Interval | null, truth: number): boolean =>
    interval !== null && interval[0] <= truth && truth <= interval[1];
  const results = Array.from({ length: rounds }, () => {
    const difficulties = none.map(() => random.next());
    const chancesAt = (mean: number): number[] => difficulties.map((value) => SPREADS[spread]!(mean, value));
    const [chances, weaker] = [chancesAt(rate), chancesAt(rate - GAP)];
    const sample = draw(chances, trials, random);
    const [before, after] = [night(template, chances, random), night(template, chances, random)];
    return {
      passCovered: covers(passInterval(sample), rate),
      differenceCovered: covers(comparePaired(sample, draw(weaker, trials, random)).interval, GAP),
      falseVerdicts: comparePaired(sample, draw(chances, trials, random)).verdict !== 'undecided',
      falseRegressions: judgeRegression(before, after, {}).verdict !== 'ok',
    };
  });
  const share = (key: keyof SimulatedRates): number => totalOf(results, (result) => result[key]) / rounds;
  return {
    passCovered: share('passCovered'),
    differenceCovered: share('differenceCovered'),
    falseVerdicts: share('falseVerdicts'),
    falseRegressions: share('falseRegressions'),
  };
}

/** One outcome for each spread of difficulty and each pass rate. */
export function simulate(design: Design, rounds: number): SimulatedRates[] {
  return Object.keys(SPREADS).flatMap((spread) =>
    RATES.map((rate) => simulateWorld(design, spread, rate, rounds)),
  );
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  const rows = DESIGNS.map((design) => {
    const worlds = simulate(design, Number(process.argv[2] ?? 4000));
    const figure = (key: keyof SimulatedRates, worst: (...values: number[]) => number): string => {
      const values = worlds.map((world) => world[key] * 100);
      return `${(totalOf(values, Number) / values.length).toFixed(1)} (${worst(...values).toFixed(1)})`;
    };
    return {
      ...design,
      'pass^1 covered': figure('passCovered', Math.min),
      'difference covered': figure('differenceCovered', Math.min),
      'false verdicts': figure('falseVerdicts', Math.max),
      'false regressions': figure('falseRegressions', Math.max),
    };
  });
  console.log('Percent: the mean over the worlds (and the worst world)');
  console.table(rows);
}
