/** One episode as an ATIF trajectory (docs/audit.md). */
import * as z from 'zod';
import { type Episode, episodeSchema } from '../../../src/records/episode.js';
import type { CellPlan, Manifest } from '../../../src/records/manifest.js';
import { type Task, taskSchema } from '../../../src/records/task.js';
import type { Call, Turn } from '../../../src/records/transcript.js';
import { isObject, type JsonObject } from '../../../src/util/json.js';
import { marksOf, marksSchema, withTrafficFigures } from '../../audit/exported.js';

/** What ATIF has no place for. It goes under `extra.twoloop`, and lets an audit give the run's own figures. */
export const exportedSchema = marksSchema.extend({
  /** The whole cell's, so that a file which goes missing leaves no denominator. */
  plan: z.object({
    tasks: z.array(z.string()),
    trials: z.int().min(1),
    seed: z.number(),
    domain: z.string(),
    userModel: z.string().nullable(),
    solo: z.boolean(),
    policy: z.string().nullable(),
    hasRules: z.boolean(),
  }),
  task: taskSchema,
  /** Absent when the episode left no record. */
  episode: episodeSchema.omit({ transcript: true, traffic: true, paths: true, workspaceAt: true }).optional(),
  slot: episodeSchema.pick({ cell: true, trial: true }),
});
export type Exported = z.infer<typeof exportedSchema>;

/** `undefined`, which JSON leaves out, when none of the values is set. */
const extra = (twoloop: JsonObject): JsonObject | undefined =>
  Object.values(twoloop).some((value) => value !== undefined) ? { twoloop } : undefined;

function callsOf(calls: readonly Call[]): JsonObject {
  const areUnique = new Set(calls.map(({ id }) => id)).size === calls.length;
  const idOf = (index: number): string => (areUnique ? calls[index]!.id : `${calls[index]!.id}#${index}`);
  const results = calls.flatMap(({ result }, index) => {
    if (!result) return [];
    const { content, error, staged } = result;
    return { source_call_id: idOf(index), content, extra: { is_error: error, staged } };
  });
  return {
    tool_calls: calls.map(({ name, arguments: args, rejected, kind }, index) => ({
      tool_call_id: idOf(index),
      function_name: name,
      arguments: isObject(args) ? args : {},
      extra: extra({ arguments: isObject(args) ? undefined : args, rejected, kind }),
    })),
    observation: results.length > 0 ? { results } : undefined,
  };
}

function stepOf({ by, text, calls, given, continued }: Turn): JsonObject {
  const hasCalls = calls.length > 0;
  return {
    source: by,
    message: text ?? '',
    ...(hasCalls && by === 'agent' && callsOf(calls)),
    is_copied_context: given,
    // In ATIF only an agent calls tools.
    extra: extra({ continued, calls: hasCalls && by === 'user' ? calls : undefined }),
  };
}

export interface Exporting {
  manifest: Manifest;
  cell: CellPlan;
  task: Task;
  slot: Exported['slot'];
  episode: Episode | null;
}

export function toTrajectory({ manifest, cell, task, slot, episode }: Exporting): JsonObject {
  const { tokens, costUsd } = episode?.spend.agent ?? {};
  const turns = episode?.transcript.map(stepOf) ?? [];
  // A trajectory must have a step.
  const steps = turns.length > 0 ? turns : [{ source: 'system', message: 'The episode has no messages.' }];
  return {
    schema_version: 'ATIF-v1.7',
    session_id: `${manifest.runId}-${slot.cell}-${task.id}-${slot.trial}`,
    agent: {
      name: cell.harness,
      version: cell.version ?? cell.fingerprint ?? 'unknown',
      model_name: cell.model,
    },
    notes: cell.builtInModel ? "The model is one of twoloop's simulated ones, not a real model." : undefined,
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: {
      total_prompt_tokens: tokens?.input,
      total_completion_tokens: tokens?.output,
      total_cached_tokens: tokens?.cached ?? undefined,
      total_cost_usd: costUsd ?? undefined,
      total_steps: steps.length,
    },
    extra: {
      twoloop: exportedSchema.parse({
        ...marksOf(manifest, cell),
        plan: {
          ...cell,
          ...cell.rules,
          ...cell.briefing,
          tasks: cell.tasks.map(({ id }) => id),
          seed: manifest.seed,
        },
        task: { ...task, source: null },
        episode: episode ? withTrafficFigures(episode) : undefined,
        slot,
      }),
    },
  };
}
