import { canonical } from '../../src/util/json.js';
import type { Call } from '../../src/records/transcript.js';

const MAX_REPEATS = 3;
/** Turns in a row with no new call from the agent and nothing new from the customer. */
const MAX_IDLE_TURNS = 10;

/** Tells when a conversation has stopped making progress. */
export class StallDetector {
  private readonly calls = new Set<string>();
  /** How often each message has been heard since the last new call. */
  private readonly timesHeard = new Map<string, number>();
  private idleTurns = 0;
  private thingsTold = 0;
  /** The last message had been heard before, with no new call in between. */
  isRepeated = false;

  notice({ name, arguments: args }: Call): void {
    const key = canonical([name, args]);
    if (this.calls.has(key)) return;
    this.calls.add(key);
    this.timesHeard.clear();
    this.idleTurns = 0;
  }

  /** `thingsTold` counts the requests and details that the customer has given so far. */
  isStalledAt(message: string, thingsTold: number): boolean {
    this.idleTurns = thingsTold > this.thingsTold ? 1 : this.idleTurns + 1;
    this.thingsTold = thingsTold;
    const times = (this.timesHeard.get(message) ?? 0) + 1;
    this.timesHeard.set(message, times);
    this.isRepeated = times > 1;
    return times >= MAX_REPEATS || this.idleTurns > MAX_IDLE_TURNS;
  }
}
