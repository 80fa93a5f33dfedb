/** What the built-in models share when they are asked with tools. */
import { type Part, partsOf } from '../../src/model/request.js';
import type { Turn } from '../../src/records/transcript.js';

export const FREE_TEXT_REFUSAL = {
  refusal:
    'A built-in model writes no free text: it answers only requests that offer tools, and /choose. ' +
    "Run this harness with --model and a provider's model.",
};

export function callMessage(transcript: readonly Turn[], name: string, args: unknown): Part[] {
  return partsOf(null, [{ id: `call_${transcript.length}`, name, arguments: JSON.stringify(args) }]);
}
