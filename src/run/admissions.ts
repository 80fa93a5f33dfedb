/** The append-only record of every gate's verdicts (docs/gates.md). */
import { join } from 'node:path';
import * as z from 'zod';
import { digestSchema, FORMAT_VERSION, formatVersionSchema } from '../records/format.js';
import { gateRulesSchema, type Manifest, plays } from '../records/manifest.js';
import { sameCell, type Summary } from '../records/summary.js';
import { suiteIdOf } from '../records/task.js';
import { appendRecord, readRecords } from '../store/journal.js';
import { digestOf } from '../util/json.js';
import { changesSince, type Parts, partsOfFiles } from './fingerprint.js';
import type { Cell } from './setup.js';

const verdictSchema = z.object({
  formatVersion: formatVersionSchema,
  at: z.string(),
  runId: z.string(),
  harness: z.string(),
  model: z.string(),
  fingerprint: digestSchema,
  fingerprintParts: z.record(z.string(), z.string()),
  fingerprintVersion: z.int().optional(),
  /** A short hash of each project file, read or not, by which a later run knows one that the gate had too. */
  project: z.string().optional(),
  admitted: z.boolean(),
  /** `tasks` is the control set that was run. */
  rules: gateRulesSchema,
  /** How many tasks it rests on. */
  taskCount: z.number().default(0),
  failedChecks: z.array(z.object({ name: z.string(), value: z.number().nullable(), limit: z.number() })),
});
export type GateVerdict = z.infer<typeof verdictSchema>;

/** In place of a hash, which no file then matches. */
const NOT_GATED = 'not gated';

const pathIn = (out: string): string => join(out, 'admissions.jsonl');
const tagOf = (part: [string, string]): string => digestOf(part).slice(0, 8);

/** Oldest first. A later line on the same cell of the same gate adds the files that a wide run read. */
export function readVerdicts(out: string): GateVerdict[] {
  const verdicts = new Map<string, GateVerdict>();
  for (const line of readRecords(verdictSchema, pathIn(out))) {
    const key = JSON.stringify([line.runId, line.harness, line.model]);
    Object.assign(verdicts.get(key)?.fingerprintParts ?? {}, line.fingerprintParts);
    if (!verdicts.has(key)) verdicts.set(key, line);
  }
  return [...verdicts.values()];
}

/** Those on the cell as it is today, under any name. */
export function verdictsOn(cell: Cell, verdicts: readonly GateVerdict[]): GateVerdict[] {
  return verdicts.filter(({ fingerprintParts }) => changesSince(fingerprintParts, cell) === '');
}

/**
 * Brings files that a wide run has read under the cell's admission. Returns those that were different or
 * absent at its gate, which void it.
 */
export function extendAdmission(out: string, cell: Cell, read: Parts): string[] {
  const verdicts = readVerdicts(out);
  const latest = verdictsOn(cell, verdicts).at(-1);
  const isKnownUngated = (part: string): boolean =>
    verdicts.some(({ fingerprintParts }) => fingerprintParts[part] === NOT_GATED);
  if (!latest) return Object.keys(read).filter(isKnownUngated);
  const { project, ...verdict } = latest;
  if (!verdict.admitted || !project) return [];
  const added = Object.entries(read).filter(([part]) => !(part in verdict.fingerprintParts));
  const ungated = added.filter((part) => !project.includes(tagOf(part))).map(([part]) => part);
  const parts = added.map(([part, hash]) => [part, ungated.includes(part) ? NOT_GATED : hash]);
  if (parts.length > 0)
    appendRecord(pathIn(out), { ...verdict, fingerprintParts: Object.fromEntries(parts) as Parts });
  return ungated;
}

/** Records a finished gate run. A candidate that an outage kept from being measured gets no verdict. */
export function recordVerdicts(
  out: string,
  manifest: Manifest,
  summary: Summary,
  played: readonly Cell[],
): void {
  const complete = manifest.cells.filter((_, index) => summary.cells[index]!.complete);
  const known = readVerdicts(out).filter(({ runId }) => runId === manifest.runId);
  for (const { harness, model, admitted, checks, pending } of summary.gates) {
    const spec = complete.find(sameCell({ harness, model }));
    const failedChecks = checks
      .filter(({ ok }) => !ok)
      .map(({ name, value, limit }) => ({ name, value, limit }));
    const undecided =
      !admitted &&
      complete.length < manifest.cells.length &&
      failedChecks.every(({ value }) => value === null);
    if (!spec?.fingerprint || !manifest.gate || undecided || pending) continue;
    if (known.some(sameCell(spec))) continue;
    const { harness: loop } = played[manifest.cells.indexOf(spec)]!;
    appendRecord(pathIn(out), {
      formatVersion: FORMAT_VERSION,
      at: new Date().toISOString(),
      runId: manifest.runId,
      harness,
      model,
      fingerprint: spec.fingerprint,
      fingerprintParts: spec.fingerprintParts,
      fingerprintVersion: spec.fingerprintVersion,
      project: loop.worlds && Object.entries(partsOfFiles(loop, loop.worlds.files())).map(tagOf).join(' '),
      admitted,
      rules: manifest.gate,
      taskCount: new Set(manifest.tasks.filter((task) => plays(spec, task)).map(suiteIdOf)).size,
      failedChecks,
    } satisfies GateVerdict);
  }
}
