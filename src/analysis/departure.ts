/** Where an episode first leaves what its task expects. Lookups and wording are free, so they never count. */
import { type Episode, isOutsideFault } from '../records/episode.js';
import type { ScoringRules } from '../records/manifest.js';
import { timelyTurns, tookEffect, unstated } from '../records/match.js';
import type { ExpectedAction, Task } from '../records/task.js';
import type { ArgumentDifference } from './nearest.js';
import type { EpisodeScore } from './score.js';

/** `call` is an index into the score's calls. What was left out departs only when the conversation ends. */
export type Departure =
  | { kind: 'wrong_write'; call: number; differences: ArgumentDifference[] }
  | { kind: 'extra_write' | 'failed_write'; call: number }
  | { kind: 'missing_write'; action: ExpectedAction }
  | { kind: 'missing_statement'; information: string };

function firstWrite(score: EpisodeScore, writeTools: readonly string[]): Departure | null {
  const { calls, missed, pairing, unexpectedWrites, passed } = score;
  for (const [call, made] of calls.entries()) {
    if (!writeTools.includes(made.name)) continue;
    // A write that failed changed nothing, so it counts only as the nearest that a missed one came.
    const miss = missed.find(({ nearest }) => nearest === made);
    if (miss) return { kind: 'wrong_write', call, differences: miss.differences };
    if (unexpectedWrites?.includes(call)) return { kind: 'extra_write', call };
    if (!passed && made.result && !tookEffect(made) && pairing.includes(call))
      return { kind: 'failed_write', call };
  }
  return null;
}

/** `null` when there is none, and `undefined` when that cannot be known. */
export function departureOf(
  { transcript, ending }: Episode,
  task: Task,
  score: EpisodeScore,
  { writeTools }: ScoringRules,
): Departure | null | undefined {
  const write = writeTools && firstWrite(score, writeTools);
  if (write) return write;
  // The loop had no chance to do the rest, or did it in calls that the file hides.
  if (isOutsideFault(ending) || score.matched === null) return undefined;
  const missing = score.missed.find(({ action }) => writeTools?.includes(action.name));
  if (missing) return { kind: 'missing_write', action: missing.action };
  const [information] = unstated(task, timelyTurns(task, transcript, writeTools ?? []));
  if (information !== undefined) return { kind: 'missing_statement', information };
  return writeTools === null ? undefined : null;
}
