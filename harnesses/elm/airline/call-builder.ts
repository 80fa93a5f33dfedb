/** A call under assembly, and the bag counts that bookings and changes share. */
import type { ToolCall } from '../loop/tools.js';
import { countsOf } from '../text/numbers.js';
import { counted, distinct } from '../text/words.js';
import type { AirlineContext } from './references.js';
import { BAGS } from './cues.js';

/** Each option's `call` is the call as choosing it would leave it. */
export class CallBuilder {
  constructor(
    private readonly tool: string,
    private readonly args: Record<string, unknown>,
  ) {}

  with(more: Record<string, unknown>): ToolCall {
    return { name: this.tool, arguments: { ...this.args, ...more } };
  }

  set(more: Record<string, unknown>): void {
    Object.assign(this.args, more);
  }

  get call(): ToolCall {
    return { name: this.tool, arguments: { ...this.args } };
  }
}

interface BagTotal {
  value: number;
  source?: string;
}

const MAX_READINGS = 4;

/** The totals that the customer's words about bags could mean, given what is checked and what is free. */
export function bagTotals(c: AirlineContext, checked: number, free: number, party: number): BagTotal[] {
  const counts = c.dialogue.heard.toReversed().flatMap((message) => countsOf(message, BAGS));
  const spoken = counts.flatMap((count) =>
    distinct([1, party]).flatMap((times) => {
      const whose = times > 1 ? ' for each passenger' : '';
      return checked === 0
        ? { value: count * times, source: times > 1 ? `${count}${whose}` : `the customer said ${count}` }
        : [
            { value: checked + count * times, source: `${count} more${whose}` },
            { value: count * times, source: `${count} in all${whose}` },
          ];
    }),
  );
  const beyond = /\b(free|allowance)\b/i.test(c.dialogue.text) ? counts : [];
  const every = c.dialogue.hasAsked('bags')
    ? Array.from({ length: 18 }, (_, more) => checked + more + 1)
    : [];
  const readings: BagTotal[] = [
    ...spoken,
    { value: free, source: 'the whole free allowance' },
    ...beyond.map((count) => ({
      value: free + count,
      source: `${counted(count, 'bag')} over the allowance`,
    })),
    ...every.map((value) => ({ value })),
  ];
  // One total may fit several readings, and the judge knows which of them the customer meant.
  return distinct(readings.map(({ value }) => value)).map((value) => {
    const sources = distinct(readings.flatMap((one) => (one.value === value && one.source) || []));
    return { value, source: sources.slice(0, MAX_READINGS).join(', or ') || undefined };
  });
}
