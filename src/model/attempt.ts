/** The result of one HTTP request to a provider. */
import type { Tokens } from '../records/episode.js';
import type { JsonObject } from '../util/json.js';
import type { Codec } from './codecs/codec.js';
import type { ModelReply } from './request.js';

/**
 * `balance` is any spent allowance of money or days. `entitlement` is something that the account may not do.
 * `over_tier` is one request above the account's rate limit, which the model itself could take.
 * `garbled` is a call of the model's that the provider could not read.
 */
export type RefusalCause =
  'key' | 'balance' | 'model' | 'entitlement' | 'over_tier' | 'filter' | 'overflow' | 'garbled' | 'unknown';

/** A provider's refusal of a request. `code` and `message` are its own, and `generation` is what a garbling model wrote. */
export interface Refusal {
  cause: RefusalCause;
  status: number;
  code: string;
  message: string;
  generation: string | null;
}

/** Other settings might avoid it. None helps a long prompt, a filter or an empty balance. */
export const isAboutSettings = (refusal: Refusal | undefined): refusal is Refusal =>
  refusal?.cause === 'unknown' || refusal?.cause === 'entitlement' || refusal?.cause === 'model';

/** What the provider reported of a request's tokens, and of the dollars that it billed. */
export interface Bill {
  tokens: Tokens | null;
  usd: number | null;
}

export type Attempt = { bill: Bill | null } & (
  | { kind: 'answered'; reply: ModelReply }
  | { kind: 'refused'; refusal: Refusal }
  | {
      /** Worth trying again. */
      kind: 'failed';
      status: number | null;
      message: string;
      /** The provider may have worked, and billed, before the failure. */
      cutOff: boolean;
      /** Fewer requests at once would help. */
      limited: boolean;
      retryAfterMs: number | null;
    }
);

/** An HTTP client for one base URL and key. */
export interface Provider {
  /** Sends exactly one request, and never throws. */
  send(codec: Codec, body: JsonObject, signal: AbortSignal): Promise<Attempt>;
  close(): Promise<void>;
}

export function errorText({ status, message }: { status: number | null; message: string }): string {
  return status === null ? message : `HTTP ${status}: ${message}`;
}
