/** Sums of model usage. A sum with any unknown part is unknown. */
import type { CostSource, Spend, Tokens, Usage } from './episode.js';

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

/** A sum is only as exact as its least exact part. */
export function leastExact(...sources: (CostSource | undefined)[]): CostSource | undefined {
  return (['listed', 'given', 'billed'] as const).find((source) => sources.includes(source));
}

export function sumUsage(usages: readonly Usage[]): Usage {
  return usages.reduce((a, b) => {
    const costUsd = addKnown(a.costUsd, b.costUsd);
    const costSource = leastExact(a.costSource, b.costSource);
    const writtenOffUsd = (a.writtenOffUsd ?? 0) + (b.writtenOffUsd ?? 0);
    return {
      requests: addKnown(a.requests, b.requests),
      unanswered: (a.unanswered ?? 0) + (b.unanswered ?? 0),
      ...(writtenOffUsd > 0 && { writtenOffUsd }),
      tokens: a.tokens &&
        b.tokens && {
          ...addTokens({ ...a.tokens, cached: 0 }, { ...b.tokens, cached: 0 }),
          cached: addKnown(a.tokens.cached, b.tokens.cached),
        },
      costUsd,
      ...(costUsd !== null && costSource && { costSource }),
      ...((a.byModel ?? b.byModel) && { byModel: addByModel(a.byModel, b.byModel) }),
    };
  });
}

function addByModel(a: Usage['byModel'] = {}, b: Usage['byModel'] = {}): Usage['byModel'] {
  const names = Object.keys({ ...a, ...b });
  return Object.fromEntries(names.map((name) => [name, sumUsage([a[name] ?? [], b[name] ?? []].flat())]));
}

/** The whole of several models' usage, which keeps the part of each. */
export const usageByModel = (byModel: Record<string, Usage>): Usage => ({
  ...sumUsage(Object.values(byModel)),
  byModel,
});

export function totalSpend(parts: readonly Spend[]): Spend {
  const total = (caller: keyof Spend): Usage =>
    sumUsage([NOTHING_SPENT, ...parts].map((part) => part[caller]));
  return { agent: total('agent'), user: total('user'), grader: total('grader') };
}

export function addTokens(a: Tokens, b: Tokens): Tokens {
  const sum = { input: a.input + b.input, output: a.output + b.output, cached: a.cached + b.cached };
  const cacheWrites = (a.cacheWrites ?? 0) + (b.cacheWrites ?? 0);
  const hourCacheWrites = (a.hourCacheWrites ?? 0) + (b.hourCacheWrites ?? 0);
  return { ...sum, ...(cacheWrites > 0 && { cacheWrites }), ...(hourCacheWrites > 0 && { hourCacheWrites }) };
}

/** What a budget is charged for this usage. A figure that is shown must keep its nulls. */
export const chargedCost = ({ costUsd, writtenOffUsd = 0 }: Usage): number => (costUsd ?? 0) + writtenOffUsd;

export function knownCost(spend: Spend): number {
  return Object.values(spend).reduce((sum, usage) => sum + chargedCost(usage), 0);
}
