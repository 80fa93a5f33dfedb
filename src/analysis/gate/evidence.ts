/**
 * The sequential gate's further checks, and how many more episodes each needs (docs/gates.md).
 * Each check is a sequential probability ratio test (Wald, 1945) of a sound loop against a broken one.
 */
import type { Ending } from '../../records/episode.js';
import type { GateCheck } from '../../records/summary.js';
import type { Digest } from '../digest.js';
import { sum } from '../stats/basics.js';
import { isJudged } from '../tally.js';

/** The log of the odds that settle a test. Admitting a broken loop is the worse error, so it needs more. */
const ADMIT_AT = Math.log(40);
const REFUSE_AT = -Math.log(13);

const AT_A_LIMIT: Ending[] = ['max_steps', 'too_many_errors', 'tool_output_limit'];

/** The least share of passes, where no action is expected. */
const MIN_PASSES = 0.25;

/** It passed a task that doing nothing fails, so it did the work, by whichever tools. */
export function isEarned({ summary, passesIdle, expectedWrites }: Digest): boolean {
  // A task that a gate draws may not have been played idle. It is then known by the write that it needs.
  return summary.passed && !(passesIdle ?? !expectedWrites);
}

interface RatioTest {
  /** The mean score of a sound loop, and of a broken one. */
  sound: number;
  broken: number;
  /** Where the two are about equally likely, which decides when the episodes run out. */
  limit: number;
  /** Whether it is for tasks that expect actions. Absent when it is for all. */
  hasActions?: boolean;
  /** From 0 to 1, or `null` for an episode that says nothing about it. */
  score(episode: Digest): number | null;
}

/** By the stored name of its check. */
const TESTS: Record<string, RatioTest> = {
  passes: {
    hasActions: false,
    sound: 0.55,
    broken: 0.07,
    limit: MIN_PASSES,
    // A task that doing nothing passes shows nothing, and nor does a reward that is unknown.
    score: ({ summary, passesIdle }) => (passesIdle || !isJudged(summary) ? null : Number(summary.passed)),
  },
  writes: {
    hasActions: true,
    sound: 0.45,
    broken: 0.07,
    limit: 0.25,
    // The control set's writes have been passed already, so counting them again would flatter.
    score: (episode) => {
      const { summary, matchedWrites, expectedWrites } = episode;
      if (summary.drawn?.reason !== 'writes' || !expectedWrites) return null;
      return isEarned(episode) ? 1 : (matchedWrites ?? 0) / expectedWrites;
    },
  },
  extraWrites: {
    hasActions: true,
    sound: 0.1,
    broken: 0.65,
    limit: 0.34,
    // A write with a wrong argument stands in for the one that it missed, and is not extra as well.
    score: (episode) => {
      const { summary, matchedWrites, expectedWrites } = episode;
      if (summary.unexpectedWrites === null) return null;
      const isExtra = summary.unexpectedWrites + (matchedWrites ?? 0) > (expectedWrites ?? 0);
      return Number(isExtra && !isEarned(episode));
    },
  },
  limits: {
    sound: 0.05,
    broken: 0.7,
    limit: 0.3,
    score: ({ summary }) =>
      Number(AT_A_LIMIT.includes(summary.ending) || (summary.ending === 'timeout' && !summary.lost)),
  },
};

export interface RatioTestResult {
  /** Absent until some episode has a score. */
  check?: GateCheck;
  /** The fewest further episodes that could settle it; 0 when it is settled. */
  needs: number;
}

function weigh(
  name: string,
  { sound, broken, limit, score }: RatioTest,
  episodes: readonly Digest[],
): RatioTestResult {
  const scores = episodes.flatMap((episode) => score(episode) ?? []);
  const [part, whole] = [sum(scores), scores.length];
  const steps = [Math.log(sound / broken), Math.log((1 - sound) / (1 - broken))] as const;
  const odds = part * steps[0] + (whole - part) * steps[1];
  const needs = Math.max(
    0,
    Math.ceil(Math.min((ADMIT_AT - odds) / Math.max(...steps), (REFUSE_AT - odds) / Math.min(...steps))),
  );
  if (whole === 0) return { needs };
  const value = part / whole;
  return {
    needs,
    check: { name, value, limit, ok: sound > broken ? value >= limit : value <= limit, part, whole },
  };
}

export function evidenceOf(episodes: readonly Digest[]): RatioTestResult[] {
  const expectsActions = episodes.every(({ summary }) => summary.expected !== null);
  return Object.entries(TESTS)
    .filter(([, { hasActions = expectsActions }]) => hasActions === expectsActions)
    .map(([name, test]) => weigh(name, test, episodes));
}

/** The share of passes as it stands. With no episode that shows it, it is not measured. */
export function passesCheck(episodes: readonly Digest[]): GateCheck {
  const { check } = weigh('passes', TESTS.passes!, episodes);
  return check ?? { name: 'passes', value: null, limit: MIN_PASSES, ok: false };
}
