import { once, setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import { Reservations } from './reservations.js';
import { within } from './time.js';

export type Log = Pick<Logger, 'info' | 'warn' | 'error'>;
export const SILENT: Log = { info() {}, warn() {}, error() {} };

const INTERRUPT_GRACE_MS = 1000;

/** Whether a run goes on, and why not. The first cause wins. */
export class RunControl {
  stopReason: string | null = null;
  interrupted = false;
  /** The log of the run in progress. */
  log: Log = SILENT;
  /** All that is known to be spent, and `writtenOffUsd`. */
  spentUsd = 0;
  /** What a budget has been charged for requests that never reported their cost. */
  private writtenOffUsd = 0;
  readonly reservations = new Reservations(() => (this.budgetUsd ?? Infinity) - this.spentUsd);
  private readonly aborter = new AbortController();
  private readonly aborted = once(this.aborter.signal, 'abort');

  constructor(readonly budgetUsd: number | null = null) {
    setMaxListeners(0, this.aborter.signal);
  }

  get isOverBudget(): boolean {
    return this.budgetUsd !== null && this.spentUsd >= this.budgetUsd;
  }

  /** Aborts when the episodes in progress must end now. */
  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  /** Starts no more episodes or requests. Those in flight finish, so they are metered. */
  drain(reason: string): void {
    if (this.stopReason === null) this.log.warn({ reason }, 'stopping');
    this.stopReason ??= reason;
    this.reservations.wake();
  }

  abort(reason: string): void {
    this.drain(reason);
    this.aborter.abort();
  }

  interrupt(): void {
    this.interrupted = true;
    this.abort('The run was interrupted');
  }

  /**
   * A scheduler that stops a job signals each of its processes in turn, and the runner may be the last to hear.
   * So a failure that the death of any of them could explain waits for this before it counts.
   */
  async awaitInterrupt(): Promise<void> {
    if (!this.signal.aborted) await within(INTERRUPT_GRACE_MS, this.aborted);
  }

  /** `null` is an answer of unknown cost, after which no budget can be kept. */
  charge(costUsd: number | null): void {
    this.spentUsd += costUsd ?? 0;
    if (this.budgetUsd === null) return;
    if (costUsd === null) return this.drain('The provider reported no usage, so --max-cost cannot be kept');
    if (!this.isOverBudget) return;
    const unseen =
      this.writtenOffUsd > 0
        ? `, counting $${this.writtenOffUsd.toPrecision(3)} for requests that were cut off and may have been billed`
        : '';
    this.drain(`The budget of $${this.budgetUsd} (--max-cost) is spent${unseen}`);
  }

  /** Charges what a request that was cut off may have cost. */
  writeOff(costUsd: number | null): void {
    this.writtenOffUsd += costUsd ?? 0;
    this.charge(costUsd);
  }
}
