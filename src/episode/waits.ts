/** Where one episode waited for a model. Waits that overlap count once. */
import { coveredMs, type Period } from '../util/periods.js';

function begin(periods: Period[]): () => void {
  const period = { fromMs: performance.now(), untilMs: Infinity };
  periods.push(period);
  return () => void (period.untilMs = performance.now());
}

export class Waits {
  private readonly requests: Period[] = [];
  private readonly delays: Period[] = [];
  private readonly holds: Period[] = [];

  /** Call what it returns once the request is answered. */
  request = (): (() => void) => begin(this.requests);

  /** A request waits for the budget, until what this returns is called. */
  held = (): (() => void) => begin(this.holds);

  /** `ms` are lost to the provider's failures or limits, of which `aheadMs` are still to come. */
  delayed = (ms: number, aheadMs: number = 0): void => {
    const untilMs = performance.now() + aheadMs;
    this.delays.push({ fromMs: untilMs - ms, untilMs });
  };

  get heldMs(): number {
    return coveredMs(this.holds, performance.now());
  }

  /** The time lost to the provider, counting the wait for an answer that is still outstanding. */
  get providerDelayMs(): number {
    const outstanding = this.requests.filter(({ untilMs }) => untilMs === Infinity);
    return coveredMs([...this.delays, ...outstanding, ...this.holds], performance.now()) - this.heldMs;
  }
}
