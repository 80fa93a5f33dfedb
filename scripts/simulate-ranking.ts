/**
 * Measures how often a ranking tells equal loops apart, and how often it finds one that is worse
 * (docs/measurements.md). Usage: npx tsx scripts/simulate-ranking.ts [ROUNDS]
 */
import { pathToFileURL } from 'node:url';
import { rankCells } from '../src/analysis/ranking.js';
import { ALPHA, comparePaired } from '../src/analysis/stats/paired.js';
import { seeded } from '../src/util/random.js';
import { type Design, draw, SPREADS } from './simulate.js';

const LOOPS = 7;

export interface Scenario extends Design {
  spread: string;
  rate: number;
  /** How much worse the last loop is. */
  gap: number;
}

/** Shares of the rounds. `anyPair` is what judging each pair at its own 5% would give. */
export function simulateRanking(
  world: Scenario,
  rounds: number,
): Record<'anyRank' | 'lastLower' | 'anyPair', number> {
  const { tasks, trials, spread, rate, gap } = world;
  const random = seeded('ranking', tasks, trials, spread, rate, gap);
  const counts = { anyRank: 0, lastLower: 0, anyPair: 0 };
  for (let round = 0; round < rounds; round++) {
    const difficulties = Array.from({ length: tasks }, () => random.next());
    const samples = Array.from({ length: LOOPS }, (_, loop) => {
      const own = loop === LOOPS - 1 ? rate - gap : rate;
      return draw(
        difficulties.map((value) => SPREADS[spread]!(own, value)),
        trials,
        random,
      );
    });
    const cells = samples.map((_, loop) => ({
      role: 'candidate' as const,
      label: `${loop}`,
      pass1: 0,
      complete: true,
      episodes: [],
    }));
    let leastP = 1;
    const ranking = rankCells(cells, (aCell, bCell) => {
      const { p, difference } = comparePaired(samples[aCell]!, samples[bCell]!);
      leastP = Math.min(leastP, p);
      return { aCell, bCell, p, difference, withheld: null };
    })!;
    counts.anyRank += Number(ranking.some(({ rank }) => rank !== 1));
    counts.lastLower += Number(ranking.some(({ cell, rank }) => cell === LOOPS - 1 && rank !== 1));
    counts.anyPair += Number(leastP <= ALPHA);
  }
  return {
    anyRank: counts.anyRank / rounds,
    lastLower: counts.lastLower / rounds,
    anyPair: counts.anyPair / rounds,
  };
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  const rounds = Number(process.argv[2] ?? 2000);
  const percent = (shares: number[]): string => `${(100 * Math.max(...shares)).toFixed(1)}%`;
  const rows = [
    [30, 1],
    [50, 4],
    [200, 1],
  ].map(([tasks = 0, trials = 0]) => {
    const equal = ['alike', 'graded'].flatMap((spread) =>
      [0.5, 0.8].map((rate) => simulateRanking({ tasks, trials, spread, rate, gap: 0 }, rounds)),
    );
    const unequal = simulateRanking({ tasks, trials, spread: 'graded', rate: 0.7, gap: 0.2 }, rounds);
    return {
      tasks,
      trials,
      'equal loops ranked apart': percent(equal.map(({ anyRank }) => anyRank)),
      'with 5% for each pair': percent(equal.map(({ anyPair }) => anyPair)),
      '20 points worse, found': percent([unequal.lastLower]),
    };
  });
  console.table(rows);
}
