/** `summary.json` and `--json`: the public contract. Fields may be added, never removed or renamed. */
import * as z from 'zod';
import { endingSchema, tokensSchema } from './episode.js';
import { formatVersionSchema } from './format.js';
import { findingSchema } from './manifest.js';

/** What was not measured is `null`, never 0. */
const measured = z.number().nullable();
const intervalSchema = z.tuple([z.number(), z.number()]).nullable();
const byCaller = <T extends z.ZodType>(value: T) => z.object({ agent: value, user: value, grader: value });

const episodeSummarySchema = z.object({
  task: z.string(),
  trial: z.number(),
  reward: measured,
  ending: endingSchema,
  lost: z.boolean(),
  matched: z.number(),
  expected: z.number(),
  regradedReward: measured.optional(),
  toolMismatches: measured.optional(),
});

const cellSchema = z.object({
  harness: z.string(),
  model: z.string(),
  planned: z.number(),
  passed: z.number(),
  lost: z.number(),
  complete: z.boolean(),
  pass1: z.number(),
  pass1Interval: intervalSchema,
  passK: z.array(z.number()),
  actions: z.object({ matched: z.number(), expected: z.number() }),
  writes: z.object({ matched: measured, expected: measured, unexpected: measured }),
  toolCalls: z.number(),
  repeats: z.number(),
  turns: z.number(),
  peakRssMiB: measured,
  requests: byCaller(measured),
  tokens: byCaller(tokensSchema.nullable()),
  costUsd: byCaller(measured),
  regradedPassed: measured.optional(),
  episodes: z.array(episodeSummarySchema),
});
export type CellSummary = z.infer<typeof cellSchema>;

const comparisonSchema = z.object({
  a: z.string(),
  b: z.string(),
  difference: measured,
  interval: intervalSchema,
  p: measured,
  verdict: z.enum(['better', 'worse', 'undecided']).nullable(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const gateResultSchema = z.object({
  harness: z.string(),
  model: z.string(),
  admitted: z.boolean(),
  checks: z.array(z.object({ name: z.string(), value: measured, limit: z.number(), ok: z.boolean() })),
});
export type GateResult = z.infer<typeof gateResultSchema>;

export const summarySchema = z.object({
  formatVersion: formatVersionSchema,
  runId: z.string(),
  runDir: z.string(),
  suite: z.string(),
  tasks: z.array(z.string()),
  trials: z.number(),
  /** The share of these tasks that doing nothing passes. */
  doNothingFloor: measured,
  cells: z.array(cellSchema),
  comparisons: z.array(comparisonSchema),
  gates: z.array(gateResultSchema),
  findings: z.array(findingSchema),
});
export type Summary = z.infer<typeof summarySchema>;
