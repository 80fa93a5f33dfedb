/** What a loop sent to its model, in characters, and how much of it the provider read from its cache. */
import { type Exchange, PROMPT_PARTS, type PromptParts, type Usage } from '../records/episode.js';
import type { CellPrompt, CellSummary } from '../records/summary.js';
import { mean, sum } from './stats/basics.js';

export interface EpisodePrompt {
  /** `null` when it made no request. */
  first: number | null;
  parts: PromptParts;
}

/** A cell's prompt, and the number of episodes that sent it. */
export interface Sender {
  prompt?: CellPrompt;
  ran: number;
}

export const senderOf = ({ prompt, episodes }: CellSummary): Sender => ({
  prompt,
  ran: episodes.filter(({ ending, promptChars }) => ending !== 'not_run' || promptChars).length,
});

export const totalChars = (parts: PromptParts): number => sum(PROMPT_PARTS.map((part) => parts[part]));

const addParts = (all: readonly PromptParts[]): PromptParts =>
  Object.fromEntries(PROMPT_PARTS.map((part) => [part, sum(all.map((one) => one[part]))])) as PromptParts;

/** `null` when the requests were not seen or not kept, or a release stored them without their sizes. */
export function episodePrompt(
  traffic: readonly Exchange[] | null,
  requests: number | null,
): EpisodePrompt | null {
  const sizes = traffic?.filter(({ caller }) => caller === 'agent').map(({ chars }) => chars);
  if (!sizes?.every((size) => size !== undefined)) return null;
  if (sizes.length === 0 && requests !== 0) return null;
  // An agent program may open with a small request on the side, as for a title, which offers no tool.
  const first = sizes.find(({ tools }) => tools > 0) ?? sizes[0];
  return { first: first ? totalChars(first) : null, parts: addParts(sizes) };
}

export function cellPrompt(episodes: readonly (EpisodePrompt | null)[], tokens: Usage['tokens']): CellPrompt {
  const cachedShare = tokens?.cached != null && tokens.input > 0 ? tokens.cached / tokens.input : null;
  if (!episodes.every((one) => one !== null))
    return { firstChars: null, totalChars: null, parts: null, cachedShare };
  const firsts = episodes.flatMap(({ first }) => first ?? []);
  const parts = addParts(episodes.map((one) => one.parts));
  return {
    firstChars: firsts.length === 0 ? null : Math.round(mean(firsts)),
    totalChars: totalChars(parts),
    parts,
    cachedShare,
  };
}
