/**
 * Injected tool faults ("mishaps" in a stored task): calls that a task makes fail on purpose, each once. One
 * that ran counts as the write that it was, and one that did not matches no expected action. Trying it again,
 * or reading a record again after either, is no repeat. tau2 itself stages no failure in an exported task.
 */
import * as z from 'zod';
import type { Environment } from '../src/records/suite.js';
import type { ToolResult } from '../src/records/transcript.js';

export const mishapSchema = z.object({
  tool: z.string(),
  /** Which call of that tool, from 1. Calls that the tool itself refuses are not counted. */
  call: z.int().min(1),
  kind: z.enum(['unavailable', 'request lost', 'answer lost']),
});
export type Mishap = z.infer<typeof mishapSchema>;

const TIMED_OUT = 'Error: The request timed out after 30 seconds.';

/** The two time-outs read alike, so only a look at the records tells them apart. */
const RESULTS: Record<Mishap['kind'], ToolResult> = {
  unavailable: { content: 'Error: The service is temporarily unavailable.', error: true, staged: 'not run' },
  'request lost': { content: TIMED_OUT, error: true, staged: 'not run' },
  'answer lost': { content: TIMED_OUT, error: true, staged: 'ran' },
};

export function withMishaps(environment: Environment, mishaps: readonly Mishap[]): Environment {
  const counts = new Map<string, number>();
  return {
    ...environment,
    async call(name, args, by) {
      const count = (counts.get(name) ?? 0) + 1;
      const mishap = mishaps.find(({ tool, call }) => tool === name && call === count);
      const staged = mishap && { ...RESULTS[mishap.kind] };
      const result = staged?.staged === 'not run' ? staged : await environment.call(name, args, by);
      if (result.error && !result.staged) return result;
      counts.set(name, count);
      return staged ?? result;
    },
  };
}
