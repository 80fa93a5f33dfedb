/**
 * Bounds the requests in flight by additive increase and multiplicative decrease: a rate limit halves the
 * bound, and it grows by one for each bound's worth of successes.
 */
export class Throttle {
  /** Unbounded until the first rate limit. */
  limit = Infinity;
  private active = 0;
  private epoch = 0;
  private readonly waiting = new Set<() => void>();

  /** Resolves to the function that gives the place back, or to `null` once `signal` aborts. */
  async enter(signal: AbortSignal): Promise<((outcome: 'ok' | 'limited' | 'other') => void) | null> {
    if (this.active + 1 <= this.limit && this.waiting.size === 0) this.active++;
    else if (!(await this.queue(signal))) return null;
    const epoch = this.epoch;
    return (outcome) => {
      // Requests that went out together are refused together, and that is one signal, not many.
      if (outcome === 'limited' && epoch === this.epoch) {
        this.limit = Math.max(1, Math.min(this.limit, this.active) / 2);
        this.epoch++;
      }
      if (outcome === 'ok') this.limit += 1 / this.limit;
      this.active--;
      for (const admit of this.waiting) if (this.active + 1 <= this.limit) admit();
    };
  }

  private queue(signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const leave = (admitted: boolean): void => {
        this.waiting.delete(admit);
        signal.removeEventListener('abort', abandon);
        if (admitted) this.active++;
        resolve(admitted);
      };
      const admit = (): void => leave(true);
      const abandon = (): void => leave(false);
      this.waiting.add(admit);
      signal.addEventListener('abort', abandon);
    });
  }
}
