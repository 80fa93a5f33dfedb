/** The figures behind the report's plot of score against cost. */
import { isLoop } from '../../analysis/cell.js';
import { sumOfSquares, t95 } from '../../analysis/stats/basics.js';
import type { Interval } from '../../analysis/stats/rates.js';
import { hasNoRewards } from '../../analysis/tally.js';
import { type CellSummary, fullAgentCost, type Summary } from '../../records/summary.js';
import { type Price, priceFor, taskMeans } from '../views/expense.js';
import type { CostPlot } from './view.js';

/** Student's interval over the tasks' means, since trials of one task cost alike. */
function costInterval(cell: CellSummary, price: Price): Interval | null {
  const means = [...taskMeans(cell, price).values()];
  if (means.length < 2 || cell.episodes.some((episode) => price.ofEpisode(episode) === null)) return null;
  const half = t95(means.length - 1) * Math.sqrt(sumOfSquares(means) / (means.length - 1) / means.length);
  const centre = price.of(cell)!;
  return [Math.max(0, centre - half), centre + half];
}

/** `null` with fewer than two complete loops whose cost is known. An incomplete one would look cheap and bad. */
export function costPlot({ cells }: Summary): CostPlot | null {
  const scored = cells.filter((cell) => isLoop(cell) && cell.complete && !hasNoRewards(cell));
  // Many agents of an audit report no cost, which is no reason to leave out the others.
  const loops = priceFor(scored) ? scored : scored.filter((cell) => fullAgentCost(cell) !== null);
  const price = loops.length < 2 ? null : priceFor(loops);
  if (!price) return null;
  const points = loops.map((cell) => ({
    cell: cells.indexOf(cell),
    label: cell.label,
    cost: price.of(cell)!,
    costInterval: costInterval(cell, price),
    pass1: cell.pass1,
    passInterval: cell.pass1Interval,
  }));
  const leftOut = cells.filter((cell) => isLoop(cell) && !loops.includes(cell)).map(({ label }) => label);
  return { unit: price.unit, points, leftOut };
}
