/**
 * The parts of tau2's result format that twoloop reads, old and new alike. Whatever is not named here is
 * dropped on parsing. The `twoloop` fields are what an export adds, and tau2 ignores.
 */
import * as z from 'zod';
import { toolResultSchema } from '../../../src/records/transcript.js';
import { episodeSchema } from '../../../src/records/episode.js';
import { taskSchema } from '../../../src/records/task.js';
import { lenient } from '../../audit/cell.js';
import { marksSchema } from '../../audit/exported.js';

export const idSchema = z.union([z.string(), z.number()]).transform(String);

/** What tau2's format has no place for, of a run. */
export const runExtrasSchema = marksSchema.extend({
  tasks: z.array(
    taskSchema.pick({ id: true, family: true, heldout: true, passesIdle: true, communicateFirst: true }),
  ),
});
export type RunExtras = z.infer<typeof runExtrasSchema>;

/** The same, of an episode. */
export const episodeExtrasSchema = episodeSchema
  .pick({
    formatVersion: true,
    ending: true,
    detail: true,
    reward: true,
    grade: true,
    decisions: true,
    spend: true,
    reused: true,
    earlier: true,
    served: true,
    refusals: true,
    prompt: true,
    memory: true,
  })
  .extend({
    givenTurns: z.int().min(0),
    /** tau2 demands a number, where this may be unknown. */
    durationMs: episodeSchema.shape.durationMs.optional(),
  });
export type EpisodeExtras = z.infer<typeof episodeExtrasSchema>;

/** tau2's calls need an object, so an export keeps other arguments under this key. */
export const UNPARSED = 'twoloop_unparsed_arguments';

const partyInfoSchema = z.object({
  implementation: z.string().nullish(),
  llm: z.string().nullish(),
  /** Can hold an API key: it is searched for secrets and compared, and never stored. */
  llm_args: z.unknown().optional(),
});

export const infoSchema = z.object({
  num_trials: z.int().min(0).nullish(),
  seed: lenient(z.number()),
  agent_info: partyInfoSchema,
  user_info: partyInfoSchema.nullish(),
  environment_info: z.object({ domain_name: z.string().trim(), policy: lenient(z.string()) }),
  audio_native_config: z.unknown().optional(),
  twoloop: z.unknown().optional(),
});
export type Info = z.infer<typeof infoSchema>;

const count = lenient(z.number().min(0));
const contentSchema = z.unknown().optional().transform(textOf);

/** Custom agents also write OpenAI's lists of parts, and bare JSON values. */
function textOf(content: unknown): string | null {
  if (content == null || typeof content === 'string') return content ?? null;
  const parts = z.array(z.object({ type: z.literal('text'), text: z.string() })).safeParse(content).data;
  return parts?.length ? parts.map(({ text }) => text).join('') : JSON.stringify(content);
}

const callsSchema = z
  .array(z.object({ id: lenient(idSchema), name: z.string(), arguments: z.unknown().optional() }))
  .nullish();

const resultSchema = z.object({
  content: contentSchema,
  error: z.boolean().nullish(),
  /** Only in twoloop's own exports. */
  staged: toolResultSchema.shape.staged.catch(undefined),
  /** What a loop's code tool called on the way to this result. */
  implied_tool_calls: callsSchema,
});

const messageSchema = resultSchema.extend({
  role: z.enum(['system', 'assistant', 'user', 'tool']),
  tool_calls: callsSchema,
  tool_messages: z.array(resultSchema).nullish(),
  usage: lenient(z.object({ prompt_tokens: count, completion_tokens: count })),
  raw_data: lenient(
    z.object({
      model: lenient(z.string()),
      system_fingerprint: lenient(z.string()),
      usage: lenient(
        z.object({
          prompt_cache_hit_tokens: count,
          prompt_tokens_details: lenient(z.object({ cached_tokens: count })),
        }),
      ),
    }),
  ),
});
export type Tau2Message = z.infer<typeof messageSchema>;

const checks = <T extends z.ZodRawShape>(shape: T) => lenient(z.array(z.object(shape)));
const met = z.boolean();

const rewardInfoSchema = z.object({
  reward: z.number().nullable(),
  reward_basis: lenient(z.array(z.string())),
  reward_breakdown: lenient(z.record(z.string(), z.number())),
  db_check: lenient(z.object({ db_match: met })),
  action_checks: checks({
    action: z.object({ name: z.string(), arguments: z.unknown() }),
    action_match: met,
  }),
  communicate_checks: checks({ info: z.string(), met }),
  nl_assertions: checks({ nl_assertion: z.string(), met }),
  env_assertions: checks({ env_assertion: z.object({ func_name: z.string() }), met }),
});
export type RewardInfo = z.infer<typeof rewardInfoSchema>;

export const simulationSchema = z.object({
  id: lenient(idSchema),
  task_id: idSchema,
  trial: lenient(z.int()),
  termination_reason: z.string().trim().toLowerCase(),
  start_time: lenient(z.string()),
  duration: count,
  agent_cost: count,
  user_cost: count,
  reward_info: rewardInfoSchema.nullish(),
  messages: z.array(messageSchema).nullish(),
  info: lenient(
    z.object({
      error: lenient(z.string()),
      error_type: lenient(z.string()),
      error_traceback: lenient(z.string()),
      twoloop: z.unknown().optional(),
    }),
  ),
});
export type Simulation = z.infer<typeof simulationSchema>;
