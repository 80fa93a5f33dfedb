/** Sums of model usage. A sum with any unknown part is unknown. */
import type { Spend, Usage } from '../records/episode.js';

const everyCaller = (usage: Usage): Spend => ({ agent: usage, user: usage, grader: usage });

export const NOTHING_SPENT = everyCaller({
  requests: 0,
  tokens: { input: 0, output: 0, cached: 0 },
  costUsd: 0,
});
export const UNKNOWN_SPEND = everyCaller({ requests: null, tokens: null, costUsd: null });

export function addKnown(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

function addUsage(a: Usage, b: Usage): Usage {
  const [x, y] = [a.tokens, b.tokens];
  return {
    requests: addKnown(a.requests, b.requests),
    tokens: x && y && { input: x.input + y.input, output: x.output + y.output, cached: x.cached + y.cached },
    costUsd: addKnown(a.costUsd, b.costUsd),
  };
}

export function totalSpend(parts: readonly Spend[]): Spend {
  const total = (caller: keyof Spend): Usage =>
    parts.reduce((usage, part) => addUsage(usage, part[caller]), NOTHING_SPENT[caller]);
  return { agent: total('agent'), user: total('user'), grader: total('grader') };
}
