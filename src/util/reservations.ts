/**
 * Keeps requests that are sent together within a budget. Each episode may have one request in flight on trust, so
 * a loop that asks one thing at a time never waits for more than other episodes' reservations. Any further one must
 * first reserve the most that it can cost. So a run passes its budget by at most one request for each episode.
 */
export class Reservations {
  private readonly reserved = new Set<{ usd: number }>();
  private readonly trusted = new WeakSet<object>();
  private readonly waiting = new Set<() => void>();

  constructor(private readonly leftUsd: () => number) {}

  /** Gives the function to call once the request's cost is charged, or `null` when it must wait. */
  take(episode: object, mostUsd: number): (() => void) | null {
    const freeUsd = this.leftUsd() - [...this.reserved].reduce((sum, { usd }) => sum + usd, 0);
    const reservation = { usd: mostUsd };
    const isTrusted = !this.trusted.has(episode);
    if (isTrusted ? freeUsd <= 0 : mostUsd > freeUsd) return null;
    if (isTrusted) this.trusted.add(episode);
    else this.reserved.add(reservation);
    return () => {
      if (isTrusted) this.trusted.delete(episode);
      this.reserved.delete(reservation);
      this.wake();
    };
  }

  /** Resolves when it is worth trying again, or `signal` aborts. */
  changed(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        this.waiting.delete(done);
        signal.removeEventListener('abort', done);
        resolve();
      };
      this.waiting.add(done);
      signal.addEventListener('abort', done);
    });
  }

  wake(): void {
    for (const done of this.waiting) done();
  }
}
