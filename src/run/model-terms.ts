/** What a run's figures rest on beside its fingerprints: each model's price and format. One run never mixes two. */
import * as z from 'zod';
import type { Model } from '../model/model.js';
import type { Manifest } from '../records/manifest.js';
import type { Cell } from './setup.js';

const priceSchema = z
  .object({ input: z.number(), output: z.number(), cached: z.number(), cacheWrites: z.number().optional() })
  .transform((price) => Object.values(price).join());
const pricesSchema = z.object({
  price: priceSchema.optional(),
  prices: z.record(z.string(), priceSchema).default({}),
  models: z.record(z.string(), z.object({ price: priceSchema.optional() })).default({}),
  graderModel: z.string().optional(),
});

/** The price that `settings` give each provider's model of the run, for `describeChanges`. */
export function priceParts({ cells, user, replayOf }: Manifest, settings: object): Record<string, string> {
  const given = pricesSchema.safeParse(settings).data;
  if (!given || replayOf !== null) return {};
  const agents = cells.flatMap(({ model, builtInModel, models = {} }) => [
    ...(builtInModel ? [] : [model]),
    ...Object.values(models),
  ]);
  const names = [...agents, user.builtIn ? null : user.model, given.graderModel].flatMap(
    (name) => name ?? [],
  );
  return Object.fromEntries(
    names.map((name) => [
      `the price of ${name}`,
      given.models[name]?.price ?? given.prices[name] ?? given.price ?? 'not given',
    ]),
  );
}

/** Every model that answers a harness of these cells. */
export const agentModels = (cells: readonly Cell[]): Model[] =>
  cells.flatMap(({ models: { agent, second = {} } }) => [agent, ...Object.values(second)]);

/** The format in which each agent model has answered the opening check. */
export function provenApis(cells: readonly Cell[]): NonNullable<Manifest['apis']> {
  const agents = agentModels(cells);
  return Object.fromEntries(agents.flatMap(({ name, provenApi }) => (provenApi ? [[name, provenApi]] : [])));
}

/** Holds today's models to the formats of an earlier run. A run that does not say used chat completions. */
export function keepApis(cells: readonly Cell[], { apis }: Manifest): void {
  for (const agent of agentModels(cells)) {
    const api = apis ? apis[agent.name] : 'chat';
    if (api) agent.keepTo?.(api);
  }
}
