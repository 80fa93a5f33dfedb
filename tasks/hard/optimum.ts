/** The two choices that a plan can leave to the agent, each solved by trying everything. */
import { sum } from '../../src/analysis/stats/basics.js';
import { rejectUnless } from '../generator/resolve.js';

export interface PricedItem {
  cost: number;
  worth: number;
}

/** The items worth most within the budget, and of those the cheapest. Rejects the draw if two choices tie. */
export function bestWithin<T extends PricedItem>(items: T[], budget: number): T[] {
  const choices = items.reduce(
    (found, item) => [
      ...found,
      ...found
        .filter(({ cost }) => cost + item.cost <= budget)
        .map(({ cost, worth, taken }) => ({
          cost: cost + item.cost,
          worth: worth + item.worth,
          taken: [...taken, item],
        })),
    ],
    [{ cost: 0, worth: 0, taken: [] as T[] }],
  );
  const [best, next] = choices.sort((a, b) => b.worth - a.worth || a.cost - b.cost);
  rejectUnless(
    best && (best.worth !== next?.worth || best.cost !== next.cost),
    'two best uses of the budget',
  );
  return best.taken;
}

/** What taking the best value for money first is worth. */
export function greedyWorth(items: PricedItem[], budget: number): number {
  let [left, worth] = [budget, 0];
  for (const item of items.toSorted((a, b) => b.worth / b.cost - a.worth / a.cost)) {
    if (item.cost <= left) [left, worth] = [left - item.cost, worth + item.worth];
  }
  return worth;
}

/**
 * For each charge, the index of the balance that pays it whole, or `null`, so that the balances pay as much as
 * they can. Rejects the draw if two ways tie.
 */
export function bestPacking(charges: number[], balances: number[]): (number | null)[] {
  let best = { covered: -1, ways: 0, payers: [] as (number | null)[] };
  const place = (payers: (number | null)[], left: number[]): void => {
    const charge = charges[payers.length];
    if (charge === undefined) {
      const covered = sum(balances) - sum(left);
      if (covered > best.covered) best = { covered, ways: 0, payers };
      if (covered === best.covered) best.ways++;
      return;
    }
    place([...payers, null], left);
    for (const [index, balance] of left.entries()) {
      if (balance >= charge) place([...payers, index], left.with(index, balance - charge));
    }
  };
  place([], balances);
  rejectUnless(best.ways === 1, 'two best uses of the gift cards');
  return best.payers;
}

/** What the balances pay when the largest charge goes first, each to the smallest balance that covers it. */
export function greedyCover(charges: number[], balances: number[]): number {
  const left = [...balances];
  for (const charge of charges.toSorted((a, b) => b - a)) {
    const at = left.sort((a, b) => a - b).findIndex((balance) => balance >= charge);
    if (at >= 0) left[at]! -= charge;
  }
  return sum(balances) - sum(left);
}
