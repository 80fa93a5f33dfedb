/** The append-only record of which held-out tasks each harness has been run on. */
import { join } from 'node:path';
import * as z from 'zod';
import { digestOf } from '../util/json.js';
import { digestSchema, FORMAT_VERSION, formatVersionSchema } from '../records/format.js';
import type { Task } from '../records/task.js';
import { appendRecord, readRecords } from './journal.js';

const exposureSchema = z.object({
  formatVersion: formatVersionSchema,
  at: z.string(),
  runId: z.string(),
  harness: z.string(),
  model: z.string(),
  suite: z.string(),
  set: z.string().nullable(),
  task: z.string(),
  /** Of the task's content, so that the same task counts under any suite name or id. */
  taskHash: digestSchema,
});
export type Exposure = z.infer<typeof exposureSchema>;

const pathIn = (out: string): string => join(out, 'exposure.jsonl');

/** Covers what running a task gives away. The exposure record stores it as `taskHash`. */
export function exposureHash({ scenario, expected }: Task): string {
  return digestOf([scenario, expected]);
}

export function readExposure(out: string): Exposure[] {
  return readRecords(exposureSchema, pathIn(out));
}

export function recordExposure(out: string, entry: Omit<Exposure, 'formatVersion' | 'at'>): void {
  appendRecord(pathIn(out), { formatVersion: FORMAT_VERSION, at: new Date().toISOString(), ...entry });
}

/** Per harness, how many of the held-out ones among `tasks` it has been run on. Harnesses with none are absent. */
export function seenBy(record: readonly Exposure[], tasks: readonly Task[]): Map<string, number> {
  const wanted = new Set(tasks.filter((task) => task.heldout).map(exposureHash));
  const seen = new Map<string, Set<string>>();
  for (const entry of record) {
    if (!wanted.has(entry.taskHash)) continue;
    seen.set(entry.harness, (seen.get(entry.harness) ?? new Set<string>()).add(entry.taskHash));
  }
  return new Map([...seen].map(([harness, hashes]) => [harness, hashes.size]));
}
