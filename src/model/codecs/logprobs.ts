/** Scored tokens, which chat completions and Responses write alike. */
import * as z from 'zod';
import type { ScoredToken } from '../request.js';

const alternative = z.looseObject({ token: z.string(), logprob: z.number().nullable() });
const scored = z.looseObject({
  token: z.string(),
  logprob: z.number().nullish(),
  top_logprobs: z.array(alternative).nullish(),
});
export const logprobsSchema = z.array(scored).nullish();

export function decodeLogprobs(tokens: readonly z.infer<typeof scored>[]): ScoredToken[] {
  return tokens.map(({ token, logprob, top_logprobs: top }) => ({ token, logprob, alternatives: top ?? [] }));
}

export function encodeLogprobs(tokens: readonly ScoredToken[]): object[] {
  const withBytes = ({ token, logprob }: Omit<ScoredToken, 'alternatives'>): object => ({
    token,
    logprob,
    bytes: [...Buffer.from(token)],
  });
  return tokens.map((token) => ({ ...withBytes(token), top_logprobs: token.alternatives.map(withBytes) }));
}
