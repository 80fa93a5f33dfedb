import { expect, test, vi } from 'vitest';
import { MemoryTrace } from './memory.js';

/** Each sample maps a pid to its [RSS, high-water mark] in MiB. */
function peakOf(...samples: Record<number, [number, number]>[]) {
  const trace = new MemoryTrace();
  for (const [index, sample] of samples.entries()) {
    const entries = Object.entries(sample).map(
      ([pid, [rss, high]]) => [Number(pid), { rssKiB: rss * 1024, highKiB: high * 1024 }] as const,
    );
    trace.add(index * 50, new Map(entries));
  }
  return trace.result()?.peakRssMiB ?? null;
}

test('a spike between two samples is added to what the others held', () => {
  expect(peakOf({ 1: [40, 40], 2: [10, 10] }, { 1: [40, 40], 2: [10, 300] })).toBe(340);
});

test('peaks at different times are not added up', () => {
  expect(
    peakOf({ 1: [300, 300], 2: [10, 10] }, { 1: [10, 300], 2: [200, 200] }, { 1: [10, 300], 2: [10, 200] }),
  ).toBe(310);
});

test('a tree that was never seen has no figure', () => {
  expect(peakOf({})).toBeNull();
});

test('a long trace stays small and keeps its peak', () => {
  const trace = new MemoryTrace();
  for (let i = 0; i < 50_000; i++)
    trace.add(i * 50, new Map([[1, { rssKiB: i === 777 ? 9216 : 1024, highKiB: 0 }]]));
  const { samples } = trace.result()!;
  expect(samples.length).toBeLessThanOrEqual(256);
  expect(Math.max(...samples.map(([, mib]) => mib))).toBe(9);
});

/** One process, of which 20 MiB are counted for others too. */
function loneProcess(limitMiB?: number) {
  const trace = new MemoryTrace(limitMiB);
  const inspect = vi.fn(() => ({ overcountKiB: 20 * 1024, wrappersKiB: {} }));
  const sample = (atMs: number, mib: number, mayBeLast = false) =>
    trace.add(atMs, new Map([[1, { rssKiB: mib * 1024, highKiB: 0 }]]), { inspect }, mayBeLast);
  return { trace, inspect, sample };
}

test('a short, lone process is inspected once, and its PSS still has its peak', () => {
  const { trace, inspect, sample } = loneProcess();
  for (const [step, mib] of [25, 40, 90, 60].entries()) sample(step * 10, mib);
  sample(50, 60, true);
  expect(inspect).toHaveBeenCalledTimes(1);
  expect(trace.result()).toMatchObject({ peakRssMiB: 90, peakPssMiB: 70 });
});

test('a lone process is inspected as soon as it passes the limit', () => {
  const { trace, sample } = loneProcess(100);
  sample(0, 110);
  expect(trace.confirmedPeakMiB).toBe(90);
  sample(10, 150);
  expect(trace.confirmedPeakMiB).toBe(130);
});

test('a process that dies before it is inspected has an unknown PSS', () => {
  const { trace, sample } = loneProcess();
  sample(0, 40);
  expect(trace.result()).toMatchObject({ peakRssMiB: 40, peakPssMiB: null });
});
