/** What a request cost by a maintained list, where nobody gave a price and the provider sent no bill. */
import type { PriceList } from '../../src/model/meter.js';
import type { JsonObject } from '../../src/util/json.js';

/** Anthropic's `speed: fast` doubles every rate, and the list does not know it. */
const FAST_FACTOR = 2;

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
  // The reply says what was served, which may be less or more than was asked for.
  const list: PriceList = ({ input, output, cached, cacheWrites, hourCacheWrites, tier, speed }) => {
    const written = Math.min(cacheWrites ?? 0, input - cached);
    const usage = {
      input_tokens: input,
      output_tokens: output,
      cache_read_tokens: cached,
      cache_write_tokens: written,
      ...(hourCacheWrites && { cache_write_1h_tokens: Math.min(hourCacheWrites, written) }),
    };
    const served = tier ?? args.service_tier;
    const priceContext = typeof served === 'string' ? { service_tier: served } : undefined;
    const usd = calcPrice(usage, id, { providerId: provider.id, priceContext })?.total_price;
    return usd === undefined ? null : usd * ((speed ?? args.speed) === 'fast' ? FAST_FACTOR : 1);
  };
  // The list also names models for which it has no price.
  return list({ input: 1e6, output: 1e6, cached: 0 }) ? list : null;
}
