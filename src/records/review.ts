/** A model's reading of one episode: a line of `reviews.jsonl` (docs/results.md). It changes no figure. */
import * as z from 'zod';
import { usageSchema } from './episode.js';
import { formatVersionSchema } from './format.js';
import { labelsSchema } from './reading.js';

export const episodeReviewSchema = labelsSchema.extend({
  formatVersion: formatVersionSchema,
  cell: z.int(),
  task: z.string(),
  trial: z.int(),
  /** Of the request, so that the same question is paid for once. */
  requestHash: z.string(),
  /** A resumed run may have played the episode again since. */
  transcriptHash: z.string(),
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
