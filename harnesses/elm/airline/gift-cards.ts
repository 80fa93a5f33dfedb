/** How far gift cards can go towards several charges, each of which one method must pay whole. */
import { sum } from '../text/words.js';

/** Past this many ways of leaving the cards, the search is given up. */
const MAX_WAYS = 20_000;

/** The least that the charges can leave for a credit card, or `null` when there are too many ways to try. */
export function leastOnCredit(charges: readonly number[], balances: readonly number[]): number | null {
  let ways = [balances];
  for (const charge of charges) {
    const paying = ways.flatMap((left) =>
      left.flatMap((balance, at) =>
        balance >= charge ? [left.with(at, balance - charge).sort((a, b) => a - b)] : [],
      ),
    );
    ways = [...new Map([...ways, ...paying].map((left) => [left.join(), left])).values()];
    if (ways.length > MAX_WAYS) return null;
  }
  const unspent = Math.min(...ways.map((left) => sum([...left])));
  return sum([...charges, unspent, -sum([...balances])]);
}
