import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';

export type Log = Pick<Logger, 'info' | 'warn' | 'error'>;
export const SILENT: Log = { info() {}, warn() {}, error() {} };

/** Whether a run goes on, and why not. The first cause wins. */
export class RunControl {
  stopReason: string | null = null;
  interrupted = false;
  /** The log of the run in progress. */
  log: Log = SILENT;
  /** Counted only under a budget. */
  spentUsd = 0;
  private readonly aborter = new AbortController();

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
  }

  abort(reason: string): void {
    this.drain(reason);
    this.aborter.abort();
  }

  interrupt(): void {
    this.interrupted = true;
    this.abort('The run was interrupted');
  }

  /** `null` is an answer of unknown cost, after which no budget can be kept. */
  charge(costUsd: number | null): void {
    if (this.budgetUsd === null) return;
    if (costUsd === null) return this.drain('The provider reported no usage, so --max-cost cannot be kept');
    this.spentUsd += costUsd;
    if (this.isOverBudget) this.drain(`The budget of $${this.budgetUsd} (--max-cost) is spent`);
  }
}
