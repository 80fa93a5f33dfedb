/** What a provider says that it billed for an answer. */
import * as z from 'zod';
import type { JsonObject } from '../util/json.js';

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
