import type { Episode } from '../records/episode.js';
import type { ProcessTable, MemoryReading } from './process-table.js';

const MAX_SAMPLES = 256;
/** Pages stop being shared with no change in RSS, so a steady tree is inspected this often too. */
const INSPECTION_MS = 500;
/** Inspecting a steady tree takes at most one part in this many of the runner's time. */
const INSPECTION_SHARE = 20;

const totalOf = (sizes: Record<string, number>): number => Object.values(sizes).reduce((a, b) => a + b, 0);

/** The peak and the course of one tree's memory. */
export class MemoryTrace {
  peakMiB = 0;
  /** `null` where the system has no PSS. */
  private peakPssMiB: number | null = null;
  private wrappersMiB: Record<string, number> = {};
  private inspected = { pids: '', mib: 0, overcountKiB: null as number | null, dueMs: 0 };
  private previous = new Map<number, MemoryReading>();
  private samples: [number, number][] = [];
  /** Samples closer together than this share a point, which keeps the highest. */
  private spacingMs = 10;
  private agent?: { pids: Set<number>; trace: MemoryTrace };

  /** A lone process under `lowestLimitMiB` is counted at its RSS, since reading PSS is slow and could change no verdict. */
  constructor(private readonly lowestLimitMiB: number = 0) {}

  /** The figure that a limit acts on. RSS counts a page once for every process that shares it. */
  get confirmedPeakMiB(): number {
    return this.peakPssMiB ?? this.peakMiB;
  }

  /** Keeps a second peak, of these processes alone. */
  followApart(pids: readonly number[]): void {
    this.agent ??= { pids: new Set(pids), trace: new MemoryTrace(this.lowestLimitMiB) };
  }

  /** Returns whether the tree changed noticeably since the last sample. */
  add(
    atMs: number,
    readings: Map<number, MemoryReading>,
    table: Pick<ProcessTable, 'inspect'> = {},
  ): boolean {
    if (readings.size === 0) return false;
    const { agent } = this;
    agent?.trace.add(atMs, new Map([...readings].filter(([pid]) => agent.pids.has(pid))), table);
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
    if (table.inspect) {
      const needsPss = readings.size > 1 || mib >= this.lowestLimitMiB;
      const pssMiB = needsPss ? this.estimatePss(atMs, mib, readings, table.inspect) : mib;
      if (pssMiB !== null) this.peakPssMiB = Math.max(this.peakPssMiB ?? 0, pssMiB);
    }
    this.peakMiB = Math.max(this.peakMiB, mib);
    this.plot(Math.round(atMs), mib);
    return moved > 1024;
  }

  /** `null` when the tree ended before its first sample. */
  result(): Episode['memory'] {
    const { peakMiB: peakRssMiB, peakPssMiB, wrappersMiB, samples } = this;
    if (samples.length === 0) return null;
    const agent = this.agent?.trace.result();
    return {
      peakRssMiB,
      peakPssMiB,
      ...(agent && { agentRssMiB: agent.peakRssMiB, agentPssMiB: agent.peakPssMiB }),
      ...(Object.keys(wrappersMiB).length > 0 && { wrappersMiB }),
      samples,
    };
  }

  /** Between inspections, what the same processes gain is taken to be their own. So is a spike. */
  private estimatePss(
    atMs: number,
    mib: number,
    readings: Map<number, MemoryReading>,
    inspect: NonNullable<ProcessTable['inspect']>,
  ): number | null {
    const pids = [...readings.keys()].join();
    const last = this.inspected;
    if (pids !== last.pids || atMs >= last.dueMs || Math.abs(mib - last.mib) > Math.max(4, last.mib / 10)) {
      const startMs = performance.now();
      const { overcountKiB, wrappersKiB } = inspect(readings);
      const dueMs = atMs + Math.max(INSPECTION_MS, INSPECTION_SHARE * (performance.now() - startMs));
      const wrappers = Object.fromEntries(
        Object.entries(wrappersKiB).map(([name, kib]) => [name, kib / 1024]),
      );
      if (totalOf(wrappers) > totalOf(this.wrappersMiB)) this.wrappersMiB = wrappers;
      this.inspected = { pids, mib, overcountKiB, dueMs };
    }
    const { overcountKiB } = this.inspected;
    return overcountKiB === null ? null : mib - overcountKiB / 1024;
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
