/** What a request may cost, before its provider has said. */
import type { JsonObject } from '../util/json.js';
import type { Meter } from './meter.js';

/** The longest answer that today's models give, for a request that sets no limit. */
const MAX_OUTPUT_TOKENS = 128_000;

/**
 * `mostUsd` takes each byte for a token and the answer to its limit, and is `null` with no price. `likelyUsd` leaves
 * the answer out. Neither is under `dearestUsd`, the most that a request has cost so far.
 */
export function costBounds(
  body: JsonObject,
  meter: Meter,
  dearestUsd: number,
): { likelyUsd: number; mostUsd: number | null } {
  const input = Buffer.byteLength(JSON.stringify(body));
  const limit = Number(body.max_output_tokens ?? body.max_completion_tokens ?? body.max_tokens);
  const mostUsd = meter.quote(
    input,
    (limit > 0 ? limit : MAX_OUTPUT_TOKENS) * Math.max(1, Number(body.n) || 1),
  );
  return {
    likelyUsd: Math.max(dearestUsd, meter.quote(input, 0) ?? 0),
    mostUsd: mostUsd === null ? null : Math.max(dearestUsd, mostUsd),
  };
}
