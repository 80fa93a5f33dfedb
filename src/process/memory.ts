import type { Episode } from '../records/episode.js';
import type { Reading } from './census.js';

const MAX_SAMPLES = 256;

/** The peak and the course of one tree's memory. */
export class MemoryTrace {
  peakMiB = 0;
  private previous = new Map<number, Reading>();
  private samples: [number, number][] = [];
  /** Samples closer together than this share a point, which keeps the highest. */
  private spacingMs = 10;

  /** Returns whether the tree changed noticeably since the last sample. */
  add(atMs: number, readings: Map<number, Reading>): boolean {
    if (readings.size === 0) return false;
    // A high-water mark that rose shows a spike between the samples. It is added to what the others held
    // throughout, never to their own marks, since those need not have been reached at the same time.
    let now = 0;
    let throughout = 0;
    let spike = 0;
    let moved = 0;
    for (const [pid, { rssKiB, highKiB }] of readings) {
      const before = this.previous.get(pid) ?? { rssKiB: 0, highKiB: 0 };
      const held = Math.min(rssKiB, before.rssKiB);
      now += rssKiB;
      throughout += held;
      moved += Math.abs(rssKiB - before.rssKiB);
      if (highKiB > before.highKiB) spike = Math.max(spike, highKiB - held);
    }
    this.previous = readings;
    const mib = Math.max(now, throughout + spike) / 1024;
    this.peakMiB = Math.max(this.peakMiB, mib);
    this.plot(Math.round(atMs), mib);
    return moved > 1024;
  }

  /** `null` when the tree ended before its first sample. */
  result(): Episode['memory'] {
    return this.samples.length === 0 ? null : { peakRssMiB: this.peakMiB, samples: this.samples };
  }

  private plot(atMs: number, mib: number): void {
    const last = this.samples.at(-1);
    if (last && atMs - last[0] < this.spacingMs) last[1] = Math.max(last[1], mib);
    else this.samples.push([atMs, mib]);
    if (this.samples.length <= MAX_SAMPLES) return;
    this.spacingMs *= 2;
    for (const sample of this.samples.splice(0)) this.plot(...sample);
  }
}
