/** ATIF, Harbor's format for trajectories, up to v1.8: the parts that twoloop reads, as our transcript. */
import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import type { Usage } from '../../../src/records/episode.js';
import { type Call, toolResultSchema, type Turn, turnSchema } from '../../../src/records/transcript.js';
import { sumUsage } from '../../../src/records/usage.js';
import { UsageError } from '../../../src/util/errors.js';
import { isWithin } from '../../../src/util/paths.js';
import { lenient } from '../../audit/cell.js';
import { amountSchema, nameSchema, readResult, usageOf } from './files.js';

const partSchema = z.object({ type: z.string(), text: z.string().nullish() });
const textSchema = z
  .union([z.string(), z.array(partSchema)])
  .nullish()
  .transform((content) =>
    Array.isArray(content) ? content.map(({ type, text }) => text ?? `[${type}]`).join('\n') : content,
  );

/** What `export` adds where ATIF has no field. */
const extraSchema = <T extends z.ZodType>(twoloop: T) => lenient(z.object({ twoloop: twoloop.optional() }));
const ownCallSchema = turnSchema.shape.calls.element.pick({ arguments: true, rejected: true, kind: true });

const resultSchema = z.object({
  source_call_id: z.string().nullish(),
  content: textSchema,
  subagent_trajectory_ref: z.array(z.object({ trajectory_path: z.string().nullish() })).nullish(),
  extra: lenient(z.object({ is_error: lenient(z.boolean()), staged: toolResultSchema.shape.staged })),
});

const stepSchema = z.object({
  source: z.enum(['system', 'user', 'agent']),
  timestamp: lenient(z.string()),
  message: textSchema,
  tool_calls: z
    .array(
      z.object({
        tool_call_id: z.string(),
        function_name: z.string(),
        arguments: z.unknown(),
        extra: extraSchema(ownCallSchema.partial()),
      }),
    )
    .nullish(),
  observation: z.object({ results: z.array(resultSchema) }).nullish(),
  metrics: lenient(
    z.object({
      prompt_tokens: amountSchema,
      completion_tokens: amountSchema,
      cached_tokens: amountSchema,
      cost_usd: amountSchema,
    }),
  ),
  is_copied_context: z.boolean().nullish(),
  extra: extraSchema(turnSchema.pick({ calls: true, continued: true }).partial()),
});
type Step = z.infer<typeof stepSchema>;

const trajectorySchema = z.object({
  schema_version: z
    .string()
    .trim()
    .regex(/^ATIF-v1\.\d+$/i, 'twoloop reads ATIF-v1 only')
    .optional(),
  agent: z.object({ name: nameSchema, version: lenient(nameSchema), model_name: lenient(nameSchema) }),
  steps: z.array(stepSchema),
  final_metrics: lenient(
    z.object({
      total_prompt_tokens: amountSchema,
      total_completion_tokens: amountSchema,
      total_cached_tokens: amountSchema,
      total_cost_usd: amountSchema,
    }),
  ),
  continued_trajectory_ref: z.string().nullish(),
  extra: lenient(z.object({ twoloop: z.unknown().optional() })),
  get subagent_trajectories() {
    return z.array(trajectorySchema).nullish();
  },
});
export type Trajectory = z.infer<typeof trajectorySchema>;

export const openTrajectory = (path: string): Trajectory => readResult(trajectorySchema, path);

/** A reference is never followed out of the folder. One that leaves it is a path on the machine that wrote it. */
function beside(path: string, reference: string): string {
  const folder = resolve(dirname(path));
  const target = resolve(folder, reference);
  return isWithin(target, folder) ? target : join(folder, basename(reference));
}

const delegatedBy = ({ observation }: Step): string[] =>
  (observation?.results ?? []).flatMap((result) =>
    (result.subagent_trajectory_ref ?? []).flatMap(({ trajectory_path: path }) => path ?? []),
  );

/** The files that go on with this trajectory, or hold its subagents'. */
export const partsOf = (path: string, { steps, continued_trajectory_ref: next }: Trajectory): string[] =>
  [...steps.flatMap(delegatedBy), ...(next ? [next] : [])].map((reference) => beside(path, reference));

function callsOf({ tool_calls: given, observation }: Step): Call[] {
  const calls = (given ?? []).map(
    ({ tool_call_id: id, function_name: name, arguments: args, extra }): Call => ({
      id,
      name,
      arguments: args,
      result: null,
      ...extra?.twoloop,
    }),
  );
  const results = observation?.results ?? [];
  for (const { source_call_id: id, content, extra } of results) {
    const named = calls.filter((call) => id == null || call.id === id);
    const call = named.find(({ result }) => result === null) ?? named.at(-1) ?? calls.at(-1);
    if (!call) continue;
    call.result = {
      content: [call.result?.content, content].filter((text) => text != null).join('\n'),
      error: extra?.is_error ?? false,
      ...(extra?.staged && { staged: extra.staged }),
    };
  }
  // A terminal answers several commands with one screen, which names none of them.
  if (results.some(({ source_call_id: id }) => id == null))
    for (const call of calls) call.result ??= { content: '', error: false };
  return calls;
}

function turnOf(step: Step): Turn {
  const { source, message, tool_calls: calls, observation, is_copied_context: isCopied, extra } = step;
  const by = source === 'agent' ? 'agent' : 'user';
  // An agent that writes its commands as text makes no tool call, and gets an observation all the same.
  const actsInText = by === 'agent' && !calls?.length && Boolean(observation?.results.length);
  const action = { tool_call_id: '', function_name: 'action', arguments: { text: message ?? '' } };
  return {
    by,
    text: (!actsInText && message) || null,
    calls: callsOf(actsInText ? { ...step, tool_calls: [action] } : step),
    ...(isCopied && { given: true }),
    ...extra?.twoloop,
  };
}

export interface Played {
  transcript: Turn[];
  usage: Usage;
  /** Why a part of it could not be read. */
  unread?: string;
  /** The times of its first and last steps. */
  times: [start: string | undefined, end: string | undefined];
}

/** Joins a trajectory with the files that continue it. What its subagents did counts as its own. */
export function play(path: string, root: Trajectory = openTrajectory(path)): Played {
  const seen = new Set([resolve(path)]);
  let unread: string | undefined;
  let totals = root.final_metrics;

  function follow(from: string, reference: string): [file: string, part: Trajectory][] {
    const file = beside(from, reference);
    if (seen.has(file)) return [];
    seen.add(file);
    try {
      return [[file, openTrajectory(file)]];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      unread ??= error.message;
      return [];
    }
  }

  const isNew = ({ is_copied_context: isCopied }: Step): boolean => !isCopied;
  const subagentSteps = (file: string, part: Trajectory): Step[] =>
    stepsOf(file, part, false).filter((step) => step.source === 'agent' && isNew(step));

  function stepsOf(file: string, part: Trajectory, isMain: boolean): Step[] {
    const { steps, subagent_trajectories: embedded, continued_trajectory_ref: next } = part;
    // The last file's totals cover those before it, and its subagents.
    if (isMain) totals = next ? null : part.final_metrics;
    return [
      ...steps.flatMap((step) => [
        step,
        ...delegatedBy(step).flatMap((to) => follow(file, to).flatMap((found) => subagentSteps(...found))),
      ]),
      ...(embedded ?? []).flatMap((inner) => subagentSteps(file, inner)),
      ...(next ? follow(file, next) : []).flatMap((found) => stepsOf(...found, isMain).filter(isNew)),
    ];
  }

  const steps = stepsOf(path, root, true);
  const stepUsages = steps
    .filter((step) => step.source === 'agent' && isNew(step))
    .map(({ metrics: used }) =>
      usageOf({
        input: used?.prompt_tokens,
        output: used?.completion_tokens,
        cached: used?.cached_tokens,
        costUsd: used?.cost_usd,
      }),
    );
  const total = usageOf({
    input: totals?.total_prompt_tokens,
    output: totals?.total_completion_tokens,
    cached: totals?.total_cached_tokens,
    costUsd: totals?.total_cost_usd,
  });
  const summed = unread === undefined && stepUsages.length > 0 ? sumUsage(stepUsages) : total;
  const stamps = steps.flatMap(({ timestamp }) => timestamp ?? []);
  return {
    transcript: steps.filter(({ source }) => source !== 'system').map(turnOf),
    usage: { ...total, tokens: total.tokens ?? summed.tokens, costUsd: total.costUsd ?? summed.costUsd },
    unread,
    times: [stamps[0], stamps.length > 1 ? stamps.at(-1) : undefined],
  };
}
