import * as z from 'zod';
import { rulingsSchema } from './conduct.js';
import { FORMAT_VERSION, formatVersionSchema, jsonObjectSchema } from './format.js';
import { labelsSchema } from './reading.js';
import { turnSchema } from './transcript.js';
import { NOTHING_SPENT } from './usage.js';

const GRADED = ['user_stop', 'agent_stop', 'max_steps', 'too_many_errors', 'tool_output_limit'] as const;
/** Graded endings that only tau2's result files have. */
const GRADED_BY_TAU2 = ['agent_error', 'context_window_exceeded', 'other'] as const;
/** Lost by the harness's own fault: never retried. */
const HARNESS_FAULTS = ['harness_exit', 'memory_limit', 'timeout'] as const;
/** Lost through no fault of the harness: the cell is incomplete, and `--resume` tries them again. */
const OUTSIDE_FAULTS = ['provider_error', 'user_error', 'not_run', 'replay_diverged'] as const;

export const endingSchema = z.enum([...GRADED, ...GRADED_BY_TAU2, ...HARNESS_FAULTS, ...OUTSIDE_FAULTS]);
export type Ending = z.infer<typeof endingSchema>;

export const isHarnessFault = (ending: Ending): boolean => HARNESS_FAULTS.some((e) => e === ending);
export const isOutsideFault = (ending: Ending): boolean => OUTSIDE_FAULTS.some((e) => e === ending);
export const isLost = (ending: Ending): boolean => isHarnessFault(ending) || isOutsideFault(ending);

/** A workspace is graded after a timeout too, and that episode is then not lost. */
export const isLostEpisode = ({ ending, reward }: { ending: Ending; reward: number | null }): boolean =>
  isLost(ending) && !(ending === 'timeout' && reward !== null);

/** The episode came to its natural end, and not to a limit or a fault. */
export const isStop = (ending: Ending): boolean => ending === 'user_stop' || ending === 'agent_stop';

const gradeSchema = z.object({
  /** `null` when no check failed but one that counts could not be made: not a pass. */
  reward: z.number().nullable(),
  /** `ok` is `null` for a check that was not made. Names are tau2's: `DB`, `COMMUNICATE`, `NL_ASSERTION`… */
  checks: z.array(z.object({ name: z.string(), ok: z.boolean().nullable(), detail: z.string().nullable() })),
  /** Where the end state differs from the expected one (bounded in size); `null` when unknown. */
  stateDiff: z
    .array(z.object({ path: z.string(), expected: z.unknown().optional(), actual: z.unknown().optional() }))
    .nullable(),
  /** The end state differs, and only in the order of some lists. */
  orderOnly: z.boolean(),
  /** Present when the suite has rules of its own. They never change the reward. */
  rulings: rulingsSchema.optional(),
});
export type Grade = z.infer<typeof gradeSchema>;

/** Who a model request is for. */
export const callerSchema = z.enum(['agent', 'user', 'grader']);
export type Caller = z.infer<typeof callerSchema>;

/** Cache reads (`cached`) and writes are inside `input`; reasoning tokens are inside `output`. */
const tokensSchema = z.object({
  input: z.number(),
  output: z.number(),
  cached: z.number(),
  cacheWrites: z.number().nullish(),
  /** Those of the cache writes that last an hour, and cost more. */
  hourCacheWrites: z.number().optional(),
});
export type Tokens = z.infer<typeof tokensSchema>;

/** Audited results may give the totals, and not how much of the input came from the cache. */
export const usedTokensSchema = tokensSchema.extend({ cached: z.number().nullable() });

/** The user gave a price, the provider said what it billed, or a price list has the model. */
export const costSourceSchema = z.enum(['given', 'billed', 'listed']);
export type CostSource = z.infer<typeof costSourceSchema>;

/** Each figure is `null` when any part of it is unknown. */
const modelUsageSchema = z.object({
  requests: z.number().nullable(),
  /** Requests that were cut off, so the provider may have billed tokens that it never reported. */
  unanswered: z.number().optional(),
  /** What `--max-cost` was charged for those. It is in no figure, and a resume counts it again. */
  writtenOffUsd: z.number().optional(),
  tokens: usedTokensSchema.nullable(),
  costUsd: z.number().nullable(),
  /** Absent when the cost is unknown, or no provider answered. */
  costSource: costSourceSchema.optional(),
});
export const usageSchema = modelUsageSchema.extend({
  /** Of a harness with a second model: the part of each model, by its name. */
  byModel: z.record(z.string(), modelUsageSchema).optional(),
});
export type Usage = z.infer<typeof usageSchema>;

export const spendSchema = z.object({ agent: usageSchema, user: usageSchema, grader: usageSchema });
export type Spend = z.infer<typeof spendSchema>;

/** Characters of system messages, of tool definitions, of the user's and the model's messages, and of tool results. */
export const promptPartsSchema = z.object({
  instructions: z.int(),
  tools: z.int(),
  conversation: z.int(),
  results: z.int(),
});
export type PromptParts = z.infer<typeof promptPartsSchema>;
export const PROMPT_PARTS = promptPartsSchema.keyof().options;

/** One model request. Each repeats most of the one before, so only what changed is stored. */
const exchangeSchema = z.object({
  caller: callerSchema,
  /** The second model that answered. Absent for the run's own. */
  secondModel: z.string().optional(),
  /** The provider's format, which the request and the response are in. Absent for chat completions. */
  api: z.enum(['responses', 'messages']).optional(),
  /** How many turns and decisions the episode had when it was asked. The first release stored neither. */
  after: z.object({ turns: z.int(), decisions: z.int() }).optional(),
  /** Its size, which is kept even when the recording is full. Earlier releases did not store it. */
  chars: promptPartsSchema.optional(),
  /** A hash of the whole request: the key for replay. */
  key: z.string(),
  /** `null` once the episode's recording is full. `requestsOf` gives whole requests back. */
  request: z
    .object({
      /** How many leading messages equal those of this caller's previous request to this model. */
      sharedMessages: z.number(),
      messages: z.array(z.unknown()),
      /** Everything but the messages; absent when unchanged. */
      settings: jsonObjectSchema.optional(),
    })
    .nullable(),
  response: jsonObjectSchema.nullable(),
  /** The provider's refusal of this request, or the failure that outlasted the retries. */
  error: z
    .object({ fault: z.string(), status: z.number().nullable(), code: z.string(), message: z.string() })
    .nullable(),
  /** The token limit of the harness's own at which the answer stopped. */
  cutAt: z.number().optional(),
  /** The oracle answered, and had so far been offered no tool that it could use. */
  noUsableTool: z.literal(true).optional(),
  /** It held a known secret. A provider got a placeholder for that. */
  heldSecret: z.literal(true).optional(),
  /** HTTP requests made for it: more than 1 with retries, 0 in a replay. */
  attempts: z.number(),
  /** From the episode's start. */
  startMs: z.number().optional(),
  durationMs: z.number(),
});
export type Exchange = z.infer<typeof exchangeSchema>;

export const choiceOptionSchema = z.object({
  text: z.string(),
  call: z.object({ name: z.string(), arguments: jsonObjectSchema.optional() }).optional(),
  say: z.string().optional(),
});

/** One question of a `/choose`. */
const decisionSchema = z.object({
  /** How many turns the transcript had when it was asked. */
  turn: z.number(),
  question: z.string(),
  options: z.array(choiceOptionSchema),
  probabilities: z.array(z.number()),
  choice: z.number(),
  method: z.enum(['logprobs', 'label', 'unparsed', 'built-in']),
});
export type Decision = z.infer<typeof decisionSchema>;

/** A request of the harness's that got a 4xx answer. Its texts are cut short. */
const rejectionSchema = z.object({
  /** How many turns the transcript had by then. */
  turn: z.int(),
  method: z.string(),
  path: z.string(),
  /** `null` when it was not read, or was no JSON. */
  body: z.string().nullable(),
  status: z.int(),
  code: z.string(),
  message: z.string(),
  /** How often in a row it was refused so. */
  times: z.int(),
  /** On the last one that was kept: how many more followed. */
  notKeptAfter: z.int().optional(),
});
export type Rejection = z.infer<typeof rejectionSchema>;

/** `answer` counts the model's answers that held calls, from 0. `order` has positions in it, as they were run. */
const callOrderSchema = z.object({ answer: z.number(), order: z.array(z.number()) });
export type CallOrder = z.infer<typeof callOrderSchema>;

const worldPathsSchema = z.object({ project: z.string(), home: z.string(), tmp: z.string() });
export type WorldPaths = z.infer<typeof worldPathsSchema>;

/** What an episode did to its workspace. `more` counts the changed files that are not listed. */
const changesSchema = z.object({
  files: z.array(
    z.object({
      path: z.string(),
      status: z.enum(['added', 'changed', 'removed']),
      /** The hunks of a unified diff. `null` for what is not text, or is too large. */
      patch: z.string().nullable(),
    }),
  ),
  more: z.int(),
});
export type Changes = z.infer<typeof changesSchema>;

export const episodeSchema = z.object({
  formatVersion: formatVersionSchema,
  /** Index into the run's cells. */
  cell: z.number(),
  task: z.string(),
  /** From 0. */
  trial: z.number(),
  ending: endingSchema,
  /** Why it ended, where the ending alone does not say. */
  detail: z.string().nullable(),
  /** `null` when the episode is lost or could not be graded. Either way it is not a pass. */
  reward: z.number().nullable(),
  grade: gradeSchema.nullable(),
  changes: changesSchema.optional(),
  /** The start and end of what a workspace's tests printed. */
  testLog: z.string().optional(),
  transcript: z.array(turnSchema),
  /** From `audit`: some or all of the transcript was not recorded, so its calls and turns are unknown. */
  partlyRecorded: z.literal(true).optional(),
  /** The grader's reading of the agent's conduct, in a domain whose wording code does not judge. */
  review: labelsSchema.optional(),
  decisions: z.array(decisionSchema),
  traffic: z.array(exchangeSchema),
  /** From an export, which holds no traffic: the counts that decide whether its cell is complete. */
  refusals: z.object({ asked: z.int(), refused: z.int(), unexplained: z.int() }).optional(),
  /** From an export too: the characters of its first request, and of all by part. */
  prompt: z.object({ first: z.number().nullable(), parts: promptPartsSchema }).optional(),
  rejections: z.array(rejectionSchema).optional(),
  /** This attempt's alone. */
  spend: spendSchema,
  /** With `--reuse`: what the answers that came from the recording would have cost. Absent when none did. */
  reused: spendSchema.optional(),
  /** Attempts that `--resume` replaced. Their spend belongs to the cell's. */
  earlier: z.array(z.object({ ending: endingSchema, detail: z.string().nullable(), spend: spendSchema })),
  /** The values that the harness asked for in place of the run's, by setting. `model` has the run's name too. */
  replaced: z.record(z.string(), z.array(z.string())).optional(),
  /** Each distinct model that the provider said it used for the agent. */
  served: z.array(z.object({ model: z.string(), systemFingerprint: z.string().nullable() })),
  /** Samples are `[ms since the start, MiB]`. */
  memory: z
    .object({
      peakRssMiB: z.number(),
      /** Linux only. */
      peakPssMiB: z.number().nullish(),
      /** In a workspace: the same peaks, of the processes that were there at the first model request. */
      agentRssMiB: z.number().optional(),
      agentPssMiB: z.number().nullish(),
      /** The peak RSS of each launcher in the tree, such as `npx`. */
      wrappersMiB: z.record(z.string(), z.number()).optional(),
      samples: z.array(z.tuple([z.number(), z.number()])),
    })
    .nullable(),
  /** The start and end of what the harness printed. */
  output: z.object({ stdout: z.string(), stderr: z.string() }).nullable(),
  /** Where the harness had its folders. A replay moves these paths in the recording to its own. */
  paths: worldPathsSchema.optional(),
  /** The same for the folders of a workspace that had no sandbox. */
  workspaceAt: z.string().optional(),
  /** In a replay: the first place where the loop asked something that the recording lacks. */
  divergence: z.string().optional(),
  /** From `audit`: the episode played again in our environment. */
  regraded: z
    .object({
      reward: z.number().nullable(),
      /** The file does not say which writes were made. */
      isUnknown: z.literal(true).optional(),
      mismatches: z.array(
        z.object({ turn: z.number(), name: z.string(), recorded: z.string(), replayed: z.string() }),
      ),
    })
    .optional(),
  startedAt: z.string().nullable(),
  durationMs: z.number().nullable(),
  /** The part of it spent starting, waiting for and ending the tools of a user's own suite. */
  toolsMs: z.number().optional(),
  /** The answers in which a call ran without waiting any longer for an earlier one. A replay keeps these orders. */
  callOrders: z.array(callOrderSchema).optional(),
});
export type Episode = z.infer<typeof episodeSchema>;

/** An episode that has not run and has spent nothing. */
export function blankEpisode({ cell, task, trial }: Pick<Episode, 'cell' | 'task' | 'trial'>): Episode {
  return {
    formatVersion: FORMAT_VERSION,
    cell,
    task,
    trial,
    ending: 'not_run',
    detail: null,
    reward: null,
    grade: null,
    transcript: [],
    decisions: [],
    traffic: [],
    spend: { ...NOTHING_SPENT },
    earlier: [],
    served: [],
    memory: null,
    output: null,
    startedAt: null,
    durationMs: null,
  };
}

/** tau2's own tolerance. A reward that could not be worked out is not a pass. */
export const isPass = (reward: number | null): boolean => reward !== null && reward >= 1 - 1e-6;
