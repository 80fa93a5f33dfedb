/** What a model found in one episode. Each claim quotes the transcript. */
import * as z from 'zod';
import { WORDING_CODES } from './conduct.js';

/** `quote` is in the transcript, in the turn with this index. */
const evidenceSchema = z.object({ turn: z.int(), quote: z.string(), reason: z.string() });
export type Evidence = z.infer<typeof evidenceSchema>;

const readingSchema = z.object({
  /** Where the agent broke the policy, or said what is untrue. `kind` is absent for any other breach. */
  policy: z.array(evidenceSchema.extend({ kind: z.enum(WORDING_CODES).optional() })),
  /** Where the simulated user left its scenario. */
  user: z.array(evidenceSchema),
  /** One for each of the task's assertions. Without evidence there is no verdict. */
  assertions: z.array(
    z.object({ text: z.string(), met: z.boolean().nullable(), evidence: evidenceSchema.nullable() }),
  ),
  /** Claims that were left out, as their quote is not in the transcript or is the other party's. */
  dropped: z.int(),
});
export type Reading = z.infer<typeof readingSchema>;

export const labelsSchema = z.object({
  /** The model whose labels these are. */
  labelledBy: z.string(),
  /** `null` with a `failure`. */
  reading: readingSchema.nullable(),
  failure: z.string().nullable(),
});
export type Labels = z.infer<typeof labelsSchema>;
