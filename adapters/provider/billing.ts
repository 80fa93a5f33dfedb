/** What a request cost by a maintained list, where nobody gave a price and the provider sent no bill. */
import type { PriceList } from '../../src/model/meter.js';
import type { JsonObject } from '../../src/util/json.js';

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
