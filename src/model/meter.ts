import type { CostSource, Tokens, Usage } from '../records/episode.js';
import { addKnown, addTokens, leastExact } from '../records/usage.js';
import type { Bill } from './attempt.js';
import type { ReplyTokens } from './request.js';

/** Dollars per million tokens of each kind. */
export interface Price {
  input: number;
  output: number;
  cached: number;
  /** By default a quarter above `input`, as at OpenAI and Anthropic, and twice it for an entry that lasts an hour. */
  cacheWrites?: number;
}
const CACHE_WRITE_FACTOR = 1.25;
const HOUR_WRITE_FACTOR = 2;

export const FREE: Price = { input: 0, output: 0, cached: 0 };

/** The listed cost of one request. A list's rates may depend on the request's size, its tier and the hour. */
export type PriceList = (tokens: Tokens & Pick<ReplyTokens, 'tier' | 'speed'>) => number | null;

export interface Pricing {
  /** The price that the user gave. */
  readonly price: Price | null;
  readonly priceList?: PriceList | null;
  /** The provider has been seen to say what it billed. */
  readonly bills?: boolean;
}

export function costOf(
  { input, output, cached, cacheWrites, hourCacheWrites }: Tokens,
  price: Price,
): number {
  const written = Math.min(cacheWrites ?? 0, input - cached);
  const lasting = Math.min(hourCacheWrites ?? 0, written);
  const rate = (factor: number): number => price.cacheWrites ?? price.input * factor;
  const writing = (written - lasting) * rate(CACHE_WRITE_FACTOR) + lasting * rate(HOUR_WRITE_FACTOR);
  return (
    ((input - cached - written) * price.input + writing + cached * price.cached + output * price.output) / 1e6
  );
}

/** Counts one caller's requests, tokens and cost. A given price applies to the totals, so rounding does not add up. */
export class Meter {
  private requests = 0;
  private unanswered = 0;
  private writtenOffUsd = 0;
  private tokens: Tokens | null = { input: 0, output: 0, cached: 0 };
  /** The sum of the billed and listed costs. */
  private costUsd: number | null = 0;
  private source: CostSource | undefined;

  /** `onChange` is called whenever money may have been spent. */
  constructor(
    private readonly pricing: Pricing,
    private readonly onChange: () => void = () => {},
  ) {}

  /** A request that a built-in model answered. */
  countLocal(): void {
    this.requests++;
  }

  /** A request is about to go out. It counts as unanswered until it is settled. */
  send(): void {
    this.requests++;
    this.unanswered++;
    this.onChange();
  }

  /** Returns the request's cost, or `null` when that is unknown. A request with no bill was refused, and is free. */
  settle(bill: Bill | null): number | null {
    this.unanswered--;
    const cost = bill ? this.add(bill) : 0;
    this.onChange();
    return cost;
  }

  /** What the budget is charged for a request that stays unanswered. */
  writeOff(costUsd: number): void {
    this.writtenOffUsd += costUsd;
    this.onChange();
  }

  /** What so many tokens would cost; `null` when only a bill can say. */
  quote(input: number, output: number): number | null {
    const { price, priceList } = this.pricing;
    const tokens = { input, output, cached: 0 };
    return price ? costOf(tokens, price) : (priceList?.(tokens) ?? null);
  }

  usage(): Usage {
    const { requests, tokens, unanswered, source, writtenOffUsd } = this;
    const { price, priceList, bills } = this.pricing;
    const metered = source || priceList || bills ? this.costUsd : null;
    const costUsd = price ? tokens && costOf(tokens, price) : metered;
    return {
      requests,
      unanswered,
      ...(writtenOffUsd > 0 && { writtenOffUsd }),
      tokens,
      costUsd,
      ...(costUsd !== null && source && { costSource: source }),
    };
  }

  private add({ tokens, usd }: Bill): number | null {
    const { price, priceList } = this.pricing;
    const cost = price ? tokens && costOf(tokens, price) : (usd ?? (tokens && priceList?.(tokens)) ?? null);
    this.tokens = this.tokens && tokens && addTokens(this.tokens, tokens);
    this.costUsd = addKnown(this.costUsd, cost);
    this.source = leastExact(this.source, price ? 'given' : usd === null ? 'listed' : 'billed');
    return cost;
  }
}
