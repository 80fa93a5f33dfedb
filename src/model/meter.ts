import type { Tokens, Usage } from '../records/episode.js';
import { addTokens } from '../records/usage.js';

/** Dollars per million tokens of each kind. */
export interface Price {
  input: number;
  output: number;
  cached: number;
}

export const FREE: Price = { input: 0, output: 0, cached: 0 };

export function costOf({ input, output, cached }: Tokens, price: Price): number {
  return ((input - cached) * price.input + cached * price.cached + output * price.output) / 1e6;
}

/** Counts one caller's requests and tokens. Cost comes from the totals, so rounding does not add up. */
export class Meter {
  private requests = 0;
  private unanswered = 0;
  private tokens: Tokens | null = { input: 0, output: 0, cached: 0 };

  /** `price` is `null` when unknown. `onChange` is called whenever money may have been spent. */
  constructor(
    readonly price: Price | null,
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

  /** `unknown`: the provider answered without usage. `none`: it refused or failed, which is not billed. */
  settle(tokens: Tokens | 'unknown' | 'none'): void {
    this.unanswered--;
    if (tokens === 'unknown') this.tokens = null;
    else if (tokens !== 'none' && this.tokens) this.tokens = addTokens(this.tokens, tokens);
    this.onChange();
  }

  usage(): Usage {
    const { requests, tokens, unanswered, price } = this;
    return { requests, unanswered, tokens, costUsd: tokens && price && costOf(tokens, price) };
  }
}
