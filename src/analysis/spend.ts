/** Sums of model usage. A sum with any unknown part is unknown. */
import { sumUsage } from '../model/meter.js';
import type { Spend, Usage } from '../records/episode.js';

const everyCaller = (usage: Usage): Spend => ({ agent: usage, user: usage, grader: usage });

export const NOTHING_SPENT = everyCaller({
  requests: 0,
  tokens: { input: 0, output: 0, cached: 0 },
  costUsd: 0,
});
export const UNKNOWN_SPEND = everyCaller({ requests: null, tokens: null, costUsd: null });

export function totalSpend(parts: readonly Spend[]): Spend {
  const total = (caller: keyof Spend): Usage =>
    sumUsage([NOTHING_SPENT, ...parts].map((part) => part[caller]));
  return { agent: total('agent'), user: total('user'), grader: total('grader') };
}
