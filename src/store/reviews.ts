/** A run's `reviews.jsonl`: every reading that was paid for, oldest first. */
import { join } from 'node:path';
import { type EpisodeReview, episodeReviewSchema } from '../records/review.js';
import { groupBy } from '../util/group.js';
import { appendRecord, readRecords } from './journal.js';
import type { Slot } from './runs.js';

const pathIn = (dir: string): string => join(dir, 'reviews.jsonl');
const keyOf = ({ cell, task, trial }: Slot): string => `${cell} ${trial} ${task}`;

export function saveReview(dir: string, review: EpisodeReview): void {
  appendRecord(pathIn(dir), review);
}

/** Gives a function from an episode to its reviews that have a reading, oldest first. */
export function loadReviews(dir: string): (slot: Slot) => EpisodeReview[] {
  const read = readRecords(episodeReviewSchema, pathIn(dir)).filter(({ reading }) => reading !== null);
  const bySlot = groupBy(read, keyOf);
  return (slot) => bySlot.get(keyOf(slot)) ?? [];
}
