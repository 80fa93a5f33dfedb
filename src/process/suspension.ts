/** When this process stood still, as after Ctrl-Z or `scontrol suspend`. Nothing tells it of a stop, only of the end of one. */
const BEAT_MS = 100;

export class Suspensions {
  private readonly seen: { endMs: number; ms: number }[] = [];
  private beatMs = performance.now();
  private gapMs = 0;
  private readonly timer = setInterval(() => this.beat(), BEAT_MS).unref();

  constructor() {
    process.on('SIGCONT', this.onContinue);
  }

  /** The longest one that ended after `startMs`. */
  longestMsSince(startMs: number): number {
    return this.seen.reduce((most, { endMs, ms }) => (endMs > startMs ? Math.max(most, ms) : most), 0);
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
