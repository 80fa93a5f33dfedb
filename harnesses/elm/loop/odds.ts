/** When a judge's probabilities count as sure. */

/** The probability at which one answer is enough. */
export const SURE = 0.75;
/** The same for the mean of two answers, with the options in opposite orders. */
export const SURE_TWICE = 2 / 3;
/** Below this, an option's probability is noise, and not a sign that it is right as well. */
const ALSO_RIGHT = 0.25;
/** An option is in the running when it has this share of the best one's probability. */
const CONTENDS = 0.25;

/** The probability of `best`, leaving aside the options that can be right along with it and seem to be. */
export function confidence(
  probabilities: readonly number[],
  best: number,
  compatible: readonly boolean[],
): number {
  const shared = probabilities.filter(
    (p, index) => index !== best && compatible[best] && compatible[index] && p >= ALSO_RIGHT,
  );
  return probabilities[best]! / shared.reduce((rest, p) => rest - p, 1);
}

/** The indices of the options that are in the running, likeliest first. */
export function contenders(probabilities: readonly number[]): number[] {
  const floor = Math.max(...probabilities) * CONTENDS;
  return [...probabilities.keys()]
    .filter((index) => probabilities[index]! >= floor)
    .sort((a, b) => probabilities[b]! - probabilities[a]!);
}
