export interface Period {
  fromMs: number;
  /** `Infinity` while it lasts. */
  untilMs: number;
}

/** The time up to `endMs` that at least one of these covers. Waits that overlap count once. */
export function coveredMs(periods: Iterable<Period>, endMs: number = Infinity): number {
  let [total, reachedMs] = [0, -Infinity];
  for (const { fromMs, untilMs } of [...periods].sort((a, b) => a.fromMs - b.fromMs)) {
    total += Math.max(0, Math.min(untilMs, endMs) - Math.max(fromMs, reachedMs));
    reachedMs = Math.max(reachedMs, untilMs);
  }
  return total;
}
