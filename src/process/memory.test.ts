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

test('pages that later workers share are not taken off what one process held alone', () => {
  const trace = new MemoryTrace();
  const sample = (atMs: number, mibs: number[], overcountMiB: number) =>
    trace.add(atMs, new Map(mibs.map((mib, pid) => [pid, { rssKiB: mib * 1024, highKiB: 0 }])), {
      inspect: () => ({ overcountKiB: overcountMiB * 1024, wrappersKiB: {} }),
    });
  sample(0, [300], 0);
  sample(50, [90, 90, 90, 90], 240);
  expect(trace.result()).toMatchObject({ peakRssMiB: 360, peakPssMiB: 300 });
});

test('a lone process is inspected only once it reaches a limit', () => {
  const trace = new MemoryTrace(200);
  const inspect = vi.fn(() => ({ overcountKiB: 50 * 1024, wrappersKiB: {} }));
  const sample = (mib: number) =>
    trace.add(0, new Map([[1, { rssKiB: mib * 1024, highKiB: 0 }]]), { inspect });
  sample(120);
  expect([trace.confirmedPeakMiB, inspect.mock.calls.length]).toEqual([120, 0]);
  sample(210);
  expect(trace.result()).toMatchObject({ peakRssMiB: 210, peakPssMiB: 160 });
});
