/** The agent's requests that its provider refused (docs/models.md). */
import type { Episode } from '../records/episode.js';
import { totalOf } from './tally.js';

/** The refusals that are known to be the loop's own doing. Any other refusal of a request counts as unexplained. */
const SELF_INFLICTED = ['context_length_exceeded', 'broken_history', 'malformed_tool_call', 'built_in_model'];

export interface Refusals {
  asked: number;
  refused: number;
  unexplained: number;
  /** The provider's words for the last one. */
  reason: string | null;
}

export function refusalsOf({ traffic, refusals }: Episode): Refusals {
  if (refusals) return { ...refusals, reason: null };
  const asked = traffic.filter(({ caller }) => caller === 'agent');
  // A failure that outlasted its retries is no refusal, unless the provider was limiting us.
  const refused = asked.flatMap(({ error }) =>
    error?.status && error.status < 500 && error.status >= 400 ? [error] : [],
  );
  return {
    asked: asked.length,
    refused: refused.length,
    unexplained: totalOf(refused, ({ fault, code }) => fault === 'request' && !SELF_INFLICTED.includes(code)),
    reason: refused.at(-1)?.message ?? null,
  };
}

/** With most requests refused for no known cause, a cell's scores say nothing about its loop. */
export function isHardlyAnswered(episodes: readonly Refusals[]): boolean {
  return totalOf(episodes, ({ unexplained }) => unexplained) > totalOf(episodes, ({ asked }) => asked) / 2;
}
