/** What a request cost, where nobody gave a price: the provider's own bill, or a maintained list. */
import * as z from 'zod';
import type { PriceList } from '../../src/model/meter.js';
import type { JsonObject } from '../../src/util/json.js';

const TICKS_PER_DOLLAR = 1e10;

const amount = z.number().min(0).optional().catch(undefined);
const usageSchema = z.object({
  cost: amount,
  cost_in_usd_ticks: amount,
  is_byok: z.unknown().optional(),
  cost_details: z.object({ upstream_inference_cost: amount }).optional().catch(undefined),
});

/** OpenRouter bills in dollars and xAI in ticks. `null` when the answer holds no bill. */
export function billedUsd(body: JsonObject): number | null {
  const usage = usageSchema.safeParse(body.usage).data;
  if (usage?.cost_in_usd_ticks !== undefined) return usage.cost_in_usd_ticks / TICKS_PER_DOLLAR;
  if (usage?.cost === undefined) return null;
  if (usage.is_byok !== true) return usage.cost;
  // With the user's own upstream key, `cost` is only the router's fee.
  const upstream = usage.cost_details?.upstream_inference_cost;
  return upstream === undefined ? null : usage.cost + upstream;
}

interface Listing {
  id: string;
  baseUrl: string;
  /** The list's name for the provider. Without it, the base URL says which it is. */
  listedAs: string | undefined;
  args: JsonObject;
}

/** `null` when the list lacks this model at this provider. The list is the package's own copy: nothing is fetched. */
export async function findPriceList({ id, baseUrl, listedAs, args }: Listing): Promise<PriceList | null> {
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const provider = findProvider(listedAs ? { providerId: listedAs } : { providerApiUrl: baseUrl });
  if (!provider) return null;
  const tier = args.service_tier;
  const options = {
    providerId: provider.id,
    ...(typeof tier === 'string' && { priceContext: { service_tier: tier } }),
  };
  const list: PriceList = ({ input, output, cached, cacheWrites }) => {
    const usage = {
      input_tokens: input,
      output_tokens: output,
      cache_read_tokens: cached,
      cache_write_tokens: Math.min(cacheWrites ?? 0, input - cached),
    };
    return calcPrice(usage, id, options)?.total_price ?? null;
  };
  // The list also names models for which it has no price.
  return list({ input: 1e6, output: 1e6, cached: 0 }) ? list : null;
}
