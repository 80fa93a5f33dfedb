import { expect, it } from 'vitest';
import { mean } from '../src/analysis/stats/basics.js';
import { DESIGNS, type SimulatedRates, simulate } from './simulate.js';

it.each(DESIGNS)(
  'covers 93% and raises at most 5% false alarms at $tasks tasks, $trials trials',
  (design) => {
    const worlds = simulate(design, 80);
    const overall = (key: keyof SimulatedRates) => mean(worlds.map((world) => world[key]));
    expect(overall('passCovered')).toBeGreaterThanOrEqual(0.93);
    expect(overall('differenceCovered')).toBeGreaterThanOrEqual(0.93);
    expect(overall('falseVerdicts')).toBeLessThanOrEqual(0.05);
    expect(overall('falseRegressions')).toBeLessThanOrEqual(0.05);
  },
);
