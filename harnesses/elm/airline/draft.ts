/** A call under assembly, and the bag counts that bookings and changes share. */
import type { Call } from '../loop/tools.js';
import { countsOf } from '../text/numbers.js';
import { counted, distinct } from '../text/words.js';
import type { Case } from './clues.js';
import { BAGS } from './cues.js';

/** Each option's `call` is the draft as choosing it would leave it. */
export class Draft {
  constructor(
    private readonly tool: string,
    private readonly args: Record<string, unknown>,
  ) {}

  with(more: Record<string, unknown>): Call {
    return { name: this.tool, arguments: { ...this.args, ...more } };
  }

  set(more: Record<string, unknown>): void {
    Object.assign(this.args, more);
  }

  get call(): Call {
    return { name: this.tool, arguments: { ...this.args } };
  }
}

/** The totals that the customer's words about bags could mean, given what is checked and what is free. */
export function bagTotals(
  c: Case,
  checked: number,
  free: number,
  party: number,
): { value: number; source?: string }[] {
  const counts = c.dialogue.heard.toReversed().flatMap((message) => countsOf(message, BAGS));
  const spoken = counts.flatMap((count) => [
    { value: checked + count, source: checked > 0 ? `${count} more` : `the customer said ${count}` },
    { value: count, source: `${count} in all` },
    { value: checked + count * party, source: `${count}${checked > 0 ? ' more' : ''} for each passenger` },
    { value: count * party, source: `${count} in all for each passenger` },
  ]);
  const beyond = /\b(free|allowance)\b/i.test(c.dialogue.text) ? counts : [];
  const every = c.dialogue.hasAsked('bags')
    ? Array.from({ length: 18 }, (_, more) => checked + more + 1)
    : [];
  return distinct(
    [
      ...spoken,
      { value: free, source: 'the whole free allowance' },
      ...beyond.map((count) => ({
        value: free + count,
        source: `${counted(count, 'bag')} over the allowance`,
      })),
      ...every.map((value) => ({ value })),
    ],
    ({ value }) => value,
  );
}
