/**
 * Measures how long this process was suspended, as by Ctrl-Z or `scontrol suspend`. It is told only of the end, by
 * SIGCONT, so the length is the gap between two beats of a timer.
 */
const BEAT_MS = 100;

export class Suspensions {
  private readonly seen: { endMs: number; ms: number }[] = [];
  private beatMs = performance.now();
  private gapMs = 0;
  private readonly timer = setInterval(() => this.beat(), BEAT_MS).unref();

  constructor() {
    process.on('SIGCONT', this.onContinue);
  }

  /** The total of those that ended after `startMs`. */
  msSince(startMs: number): number {
    return this.seen.reduce((total, { endMs, ms }) => (endMs > startMs ? total + ms : total), 0);
  }

  close(): void {
    clearInterval(this.timer);
    process.off('SIGCONT', this.onContinue);
  }

  private beat(): void {
    const nowMs = performance.now();
    [this.gapMs, this.beatMs] = [nowMs - this.beatMs, nowMs];
  }

  /** The overdue beat may have come before the signal. */
  private readonly onContinue = (): void => {
    const earlierGapMs = this.gapMs;
    this.beat();
    this.seen.push({ endMs: this.beatMs, ms: Math.max(earlierGapMs, this.gapMs) });
    this.gapMs = 0;
  };
}
