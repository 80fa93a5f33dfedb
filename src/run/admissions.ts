/** The append-only record of every gate's verdicts (docs/gates.md). */
import { join } from 'node:path';
import * as z from 'zod';
import { digestSchema, FORMAT_VERSION, formatVersionSchema } from '../records/format.js';
import { gateRulesSchema, type Manifest } from '../records/manifest.js';
import type { Summary } from '../records/summary.js';
import { appendRecord, readRecords } from '../store/journal.js';
import { unwrittenParts } from './fingerprint.js';
import { inTodaysTerms } from './released-fingerprint.js';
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
  /** The hashes of files that the fingerprint took for outputs, and that the gate run did not write. */
  unwritten: z.record(z.string(), z.string()).optional(),
  admitted: z.boolean(),
  /** `tasks` is the control set that was run. */
  rules: gateRulesSchema,
  /** How many tasks it rests on. One that does not say is outweighed by any later gate. */
  taskCount: z.number().default(0),
  failedChecks: z.array(z.object({ name: z.string(), value: z.number().nullable(), limit: z.number() })),
});
export type GateVerdict = z.infer<typeof verdictSchema>;

const pathIn = (out: string): string => join(out, 'admissions.jsonl');

/** Oldest first. A verdict of an earlier release on one of `cells` gets that cell's fingerprint of today. */
export function readVerdicts(out: string, cells: readonly Cell[] = []): GateVerdict[] {
  return readRecords(verdictSchema, pathIn(out)).map((verdict) => {
    const cell = cells.find(({ spec }) => spec.harness === verdict.harness && spec.model === verdict.model);
    return cell ? inTodaysTerms(verdict, cell) : verdict;
  });
}

/** Records a finished gate run. A candidate that an outage kept from being measured gets no verdict. */
export function recordVerdicts(
  out: string,
  manifest: Manifest,
  summary: Summary,
  played: readonly Cell[],
): void {
  const cells = manifest.cells.map((spec, index) => ({ spec, figures: summary.cells[index]! }));
  const complete = cells.filter(({ figures }) => figures.complete);
  const known = readVerdicts(out).filter(({ runId }) => runId === manifest.runId);
  for (const { harness, model, admitted, checks, pending } of summary.gates) {
    const spec = complete.find((cell) => cell.spec.harness === harness && cell.spec.model === model)?.spec;
    const failedChecks = checks
      .filter(({ ok }) => !ok)
      .map(({ name, value, limit }) => ({ name, value, limit }));
    const undecided =
      !admitted && complete.length < cells.length && failedChecks.every(({ value }) => value === null);
    if (!spec?.fingerprint || !manifest.gate || undecided || pending) continue;
    if (known.some((verdict) => verdict.harness === harness && verdict.model === model)) continue;
    appendRecord(pathIn(out), {
      formatVersion: FORMAT_VERSION,
      at: new Date().toISOString(),
      runId: manifest.runId,
      harness,
      model,
      fingerprint: spec.fingerprint,
      fingerprintParts: spec.fingerprintParts,
      fingerprintVersion: spec.fingerprintVersion,
      unwritten: unwrittenParts(played[manifest.cells.indexOf(spec)]!.harness),
      admitted,
      rules: manifest.gate,
      taskCount: new Set(
        manifest.tasks.flatMap(({ id, drawn }) =>
          !drawn || spec.drawn?.includes(id) ? [drawn?.task ?? id] : [],
        ),
      ).size,
      failedChecks,
    } satisfies GateVerdict);
  }
}
