/** A model's reading of one episode: a line of `reviews.jsonl` (docs/results.md). It changes no figure. */
import * as z from 'zod';
import { usageSchema } from './episode.js';
import { formatVersionSchema } from './format.js';

/** `quote` is in the transcript, in the turn with this index. */
const evidenceSchema = z.object({ turn: z.int(), quote: z.string(), reason: z.string() });
export type Evidence = z.infer<typeof evidenceSchema>;

const readingSchema = z.object({
  /** Where the agent broke the policy. */
  policy: z.array(evidenceSchema),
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

export const episodeReviewSchema = z.object({
  formatVersion: formatVersionSchema,
  cell: z.int(),
  task: z.string(),
  trial: z.int(),
  /** The model whose labels these are. */
  labelledBy: z.string(),
  /** Of the request, so that the same question is paid for once. */
  requestHash: z.string(),
  /** A resumed run may have played the episode again since. */
  transcriptHash: z.string(),
  /** `null` with a `failure`. */
  reading: readingSchema.nullable(),
  failure: z.string().nullable(),
  usage: usageSchema,
});
export type EpisodeReview = z.infer<typeof episodeReviewSchema>;

export interface Review {
  runId: string;
  labelledBy: string;
  /** Every episode has a reading. */
  complete: boolean;
  /** Why the review stopped early. */
  stopped: string | null;
  /** What this command spent, the opening check included. */
  usage: z.infer<typeof usageSchema>;
  /** How many readings an earlier review had paid for. */
  reused: number;
  episodes: (Pick<EpisodeReview, 'cell' | 'task' | 'trial' | 'reading' | 'failure'> & {
    label: string;
    passed: boolean;
  })[];
}
