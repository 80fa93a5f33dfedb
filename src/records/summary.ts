/** `summary.json` and `--json`: the public contract. Fields may be added, never removed or renamed. */
import * as z from 'zod';
import { cellConductSchema, uncheckedSchema, violationSchema } from './conduct.js';
import {
  costSourceSchema,
  endingSchema,
  promptPartsSchema,
  usedTokensSchema,
  usageSchema,
} from './episode.js';
import { isolationSchema } from './harness.js';
import { formatVersionSchema } from './format.js';
import { anchorSchema, findingSchema, manifestSchema } from './manifest.js';
import { drawnSchema } from './task.js';

/** What was not measured is `null`, never 0. */
const measured = z.number().nullable();
const count = z.int().min(0);
const intervalSchema = z.tuple([z.number(), z.number()]).nullable();
/** `null` where only the outcome is graded. */
const actionsSchema = z.object({ matched: measured, expected: count }).nullable();
const byCaller = <T extends z.ZodType>(value: T) => z.object({ agent: value, user: value, grader: value });

/** Of an episode: waiting for the agent's model, for the user's or the grader's, for a user's own tools, and all the rest (`loop`). */
const secondsSchema = z.object({
  total: measured,
  model: measured,
  loop: measured,
  user: measured,
  tools: measured.optional(),
});
export type Seconds = z.infer<typeof secondsSchema>;

const causeSchema = z.enum(['never_offered', 'not_chosen', 'not_executed']);
export type Cause = z.infer<typeof causeSchema>;

/** The decisions in which the judge gave its choice a probability in one range, and how many were right. */
const calibrationBandSchema = z.object({
  from: z.number(),
  to: z.number(),
  decisions: z.int(),
  right: z.int(),
  meanProbability: z.number(),
});
export type CalibrationBand = z.infer<typeof calibrationBandSchema>;

/** An expected action that no call matched. Texts are clipped; the episode's file has them whole. */
const missSchema = z.object({
  action: z.string(),
  /** The most similar unmatched call to the same tool. */
  nearest: z.string().nullable(),
  nearestStep: anchorSchema.optional(),
  /** How the nearest call differs, one line per argument. */
  differences: z.array(z.string()),
  /** `null` unless the harness uses `/choose`. */
  cause: causeSchema.nullable(),
  /** Where it went wrong. `index` is into the episode's decisions; `passedOver` is the option that was right. */
  decision: z
    .object({ index: count, question: z.string(), chosen: z.string(), passedOver: z.string().nullable() })
    .nullable(),
  /** For `not_executed`: a wrong decision that the call may have waited for. */
  detour: z.object({ index: count, chosen: z.string() }).optional(),
});
export type Miss = z.infer<typeof missSchema>;

const episodeSummarySchema = z.object({
  task: z.string(),
  /** Of the task's content, so that two summaries can tell whether they ran the same task. */
  taskHash: z.string(),
  /** From 0. */
  trial: count,
  /** For a task that a gate played after its control set. */
  drawn: drawnSchema.optional(),
  /** `null` when it is lost or could not be graded. */
  reward: measured,
  /** The reward is at least 1 − 10⁻⁶. */
  passed: z.boolean(),
  ending: endingSchema,
  lost: z.boolean(),
  /** `null` in an audit, when the calls that would settle it are hidden in a tool of the loop's own. */
  matched: measured,
  /** `null` where only the outcome is graded, and `matched` is then `null` too. */
  expected: count.nullable(),
  unexpectedWrites: measured,
  /** These three are `null` where an audited transcript is not whole. */
  toolCalls: count.nullable(),
  repeats: count.nullable(),
  turns: count.nullable(),
  peakRssMiB: measured,
  peakPssMiB: measured.optional(),
  /** In a workspace: without the commands that the agent ran. */
  agentRssMiB: measured.optional(),
  agentPssMiB: measured.optional(),
  /** The agent's, earlier attempts included. */
  requests: measured,
  costUsd: measured,
  /** The characters of all the agent's requests. */
  promptChars: measured.optional(),
  /** `model` is the wait for the agent's model, `user` for the user's or the grader's, `tools` for your own suite's, and `loop` all the rest. */
  seconds: secondsSchema.optional(),
  /** With `--reuse`: the agent's requests that the recording answered, and what they would have cost. */
  reused: z.object({ requests: measured, costUsd: measured }).optional(),
  /** The agent's requests that the provider refused. `null` where twoloop did not see them. */
  refusedRequests: measured.default(null),
  /** Absent when empty, for `noop` (which misses everything by design) and for an episode that never ran. */
  missed: z.array(missSchema).optional(),
  /** Absent only in a summary that the first release stored. */
  violations: z.array(violationSchema).optional(),
  /** The checks of conduct that could not be made. Absent when all were. */
  unchecked: z.array(uncheckedSchema).optional(),
  /** How each attempt ended that a resume replaced. Absent when there was none. */
  replaced: z.array(endingSchema).optional(),
  /** Why it ended, where the ending alone does not say. */
  detail: z.string().optional(),
  /** The end of the harness's stderr, when it lost the episode by its own fault. */
  stderr: z.string().optional(),
  /** In an audit: the reward when its calls were played again. */
  regradedReward: measured.optional(),
  /** How many tool results then changed. */
  toolMismatches: measured.optional(),
});
export type EpisodeSummary = z.infer<typeof episodeSummarySchema>;

const promptSchema = z.object({
  /** The mean size of an episode's first request that offers a tool, or else of its very first. */
  firstChars: measured,
  /** Of all the agent's requests. `null` for an audit, and for a run of an earlier release. */
  totalChars: measured,
  /** `totalChars` by the role of each message. */
  parts: promptPartsSchema.nullable(),
  /** The share of input tokens that the provider read from its cache. */
  cachedShare: measured,
});
export type CellPrompt = z.infer<typeof promptSchema>;

/** Counts and costs are totals over the cell's episodes. */
const cellSchema = z.object({
  harness: z.string(),
  model: z.string(),
  /** Unique in the run: the harness's name, with the model when several cells share that name. */
  label: z.string(),
  /** `baseline` is `noop`, and `solution` is Harbor's `oracle` in an audit. Only a `candidate` is gated. */
  role: manifestSchema.shape.cells.element.shape.role,
  builtInModel: z.boolean(),
  /** A hash of `fingerprintParts`: the loop's code and settings. `null` in an audit. */
  fingerprint: z.string().nullable(),
  fingerprintParts: z.record(z.string(), z.string()),
  /** The lasting paths that its settings gave it. */
  share: z.array(z.string()).optional(),
  /** An agent program's. */
  version: z.string().optional(),
  /** The models that it used beside the run's, by the names that it asks for. */
  models: z.record(z.string(), z.string()).optional(),
  trials: count,
  /** Tasks × trials, fixed before the run: the denominator of every rate. */
  planned: count,
  passed: count,
  /** Passes with no violation. Absent only in a summary that the first release stored. */
  cleanPassed: count.optional(),
  /** Violations by code, and the checks that were not made. */
  conduct: cellConductSchema.optional(),
  /** `cleanPassed` over `planned`. `null` when that would judge nothing: no check was made, or a built-in model acted. */
  clean: measured.default(null),
  lost: count,
  /** Episodes whose reward is unknown, which make `pass1` a lower bound. Absent when there was none. */
  ungraded: count.optional(),
  /** Attempts that a resume replaced. Absent when there was none. */
  replaced: count.optional(),
  /** No episode was lost through another party's fault. An incomplete cell is not judged. */
  complete: z.boolean(),
  /** `passed` over `planned`. */
  pass1: z.number(),
  /** 95%, however the unknown rewards went. `null` for an incomplete cell. */
  pass1Interval: intervalSchema,
  /** pass^1 first, up to pass^trials. */
  passK: z.array(z.number()),
  /** Over all planned episodes. `null` where only the outcome is graded. */
  actions: actionsSchema,
  /** The same for tools that change the state. */
  writes: z.object({ matched: measured, expected: measured, unexpected: measured }).nullable(),
  /** These three are `null` where an audited transcript is not whole. */
  toolCalls: count.nullable(),
  repeats: count.nullable(),
  turns: count.nullable(),
  peakRssMiB: measured,
  /** Like RSS, with each shared page divided among its users. Linux only. */
  peakPssMiB: measured.optional(),
  /** In a workspace: without the commands that the agent ran. */
  agentRssMiB: measured.optional(),
  agentPssMiB: measured.optional(),
  /** Retries and replaced attempts included. */
  requests: byCaller(measured),
  /** Each is `{input, output, cached}`, with `cached` inside `input`. */
  tokens: byCaller(usedTokensSchema.nullable()),
  costUsd: byCaller(measured),
  /** With `models`: the agent's figures for each model, the run's included. */
  byModel: z
    .record(
      z.string(),
      z.object({ requests: measured, tokens: usedTokensSchema.nullable(), costUsd: measured }),
    )
    .optional(),
  /** With `--reuse`: what the recording answered, beside what this run spent. `episodes` asked nothing new. */
  reused: z
    .object({
      episodes: count,
      requests: byCaller(measured),
      tokens: byCaller(usedTokensSchema.nullable()),
      costUsd: byCaller(measured),
    })
    .optional(),
  /** What the loop sent to its model. */
  prompt: promptSchema.optional(),
  /** The mean of the episodes that ran. */
  secondsPerEpisode: secondsSchema.optional(),
  /** Requests that were cut off. With any, tokens and cost are lower bounds. */
  unansweredRequests: count,
  refusedRequests: measured.default(null),
  /** Most of the agent's requests were refused for no known cause, which leaves the cell incomplete. */
  hardlyAnswered: z.boolean().default(false),
  /** Where each cost comes from; `null` when it is unknown, or no provider answered. */
  costSource: byCaller(costSourceSchema.nullable()).default({ agent: null, user: null, grader: null }),
  /** The agent's cost without replaced attempts, and with reused answers at their price. */
  loopCostUsd: measured.optional(),
  /** The share of this cell's tasks that doing nothing passes. */
  doNothingFloor: measured,
  /** `null` unless the harness used `/choose`: its decisions by method, and its missed actions by cause. */
  choices: z
    .object({
      methods: z.object({ logprobs: count, label: count, unparsed: count, 'built-in': count }),
      causes: z.record(causeSchema, count),
      /** Absent unless a decision had log-probabilities and a known right option. */
      calibration: z.array(calibrationBandSchema).optional(),
    })
    .nullable(),
  /** Empty when the tasks have no families. */
  families: z.array(
    z.object({
      family: z.string(),
      planned: count,
      passed: count,
      ungraded: count.optional(),
      actions: actionsSchema,
    }),
  ),
  /** An audited file. `tau2Pass1` is pass^1 as tau2 prints it, without the episodes that it drops. */
  file: z.object({ path: z.string(), domain: z.string(), userModel: z.string().nullable() }).optional(),
  tau2Pass1: measured.optional(),
  /** In an audit: the passes when the calls were played again. */
  regradedPassed: measured.optional(),
  /** Every planned episode, by task and then trial. */
  episodes: z.array(episodeSummarySchema),
  /** A night's further trials of the tasks that fell. They count only in `requests`, `tokens` and `costUsd`. */
  secondLook: z.array(episodeSummarySchema).optional(),
});
export type CellSummary = z.infer<typeof cellSchema>;

const sideSchema = z.object({ pass1: z.number(), actions: actionsSchema });

export const METRICS = ['actions', 'writes', 'cost', 'tokens', 'turns', 'seconds', 'memory'] as const;
export type Metric = (typeof METRICS)[number];

/** Means per episode. All is `null` when a side was not measured. `p` and `interval` allow for the other metrics. */
const metricComparisonSchema = z.object({
  a: measured,
  b: measured,
  difference: measured,
  interval: intervalSchema,
  p: measured,
  /** For `a`: more actions and writes are better, and less of the rest. */
  verdict: z.enum(['better', 'worse', 'undecided']).nullable(),
});
export type MetricComparison = z.infer<typeof metricComparisonSchema>;

/** pass^1 of `a` against `b`, paired by task. */
const comparisonSchema = z.object({
  /** The cells' labels. */
  a: z.string(),
  b: z.string(),
  aModel: z.string(),
  bModel: z.string(),
  /** Indexes into `cells`. */
  aCell: count,
  bCell: count,
  /** How many tasks the figures rest on. */
  tasks: count,
  /** `a` minus `b`. */
  difference: measured,
  interval: intervalSchema,
  /** Two-sided, from a permutation test of the tasks' differences. With a stopping rule, it holds wherever the run stopped. */
  p: measured,
  /** `equivalent` only with `--margin`. */
  verdict: z.enum(['better', 'worse', 'equivalent', 'undecided']).nullable(),
  /** The smallest difference that would get a verdict four times in five. `null` when none could, or with a stopping rule. */
  detectable: measured,
  /** Why there is no verdict. Unless it turns on unknown rewards, the difference is then on the shared tasks only. */
  withheld: z.enum(['incomplete', 'different_tasks', 'unknown_rewards', 'stopped_early']).nullable(),
  /** With `withheld`: each side on the tasks that are the same in both and that both finished. */
  shared: z.object({ a: sideSchema, b: sideSchema }).nullable(),
  /** The other figures. `null` for a pair that is incomplete or ran different tasks. */
  metrics: z.record(z.enum(METRICS), metricComparisonSchema).nullable().default(null),
});
export type Comparison = z.infer<typeof comparisonSchema>;

const gateResultSchema = z.object({
  harness: z.string(),
  model: z.string(),
  admitted: z.boolean(),
  /** An incomplete cell is neither admitted nor refused. */
  complete: z.boolean(),
  /** The reference, with the same model, fails a check of behaviour that the candidate fails. */
  modelSuspect: z.boolean(),
  /** `value` is `null` when it could not be measured, which does not pass. `actions` and `pass1` are shares. */
  checks: z.array(
    z.object({
      name: z.string(),
      value: measured,
      limit: z.number(),
      ok: z.boolean(),
      /** What a share is made of. */
      part: z.number().optional(),
      whole: z.number().optional(),
    }),
  ),
  /** A sequential gate that is not finished: the tasks that get a second look, or how many to draw. */
  pending: z.object({ again: z.array(z.string()), draws: count }).optional(),
  /** In a run that is no gate, when a gate would go on to draw tasks. */
  firstStageOnly: z.boolean().optional(),
});
export type GateResult = z.infer<typeof gateResultSchema>;
export type GateCheck = GateResult['checks'][number];

const { kind, createdAt, twoloopVersion, seed, user, git, forced, replayOf, exposure } = manifestSchema.shape;
const { domain, set, dataHash, pinned, notes } = manifestSchema.shape.suite.shape;

export const summarySchema = z.object({
  formatVersion: formatVersionSchema,
  runId: z.string(),
  runDir: z.string(),
  kind,
  createdAt,
  twoloopVersion,
  suite: z.string(),
  domain,
  /** The name of the task set, if it has one. */
  set,
  dataHash,
  /** Whether tau2's data is the version that twoloop was checked against. */
  pinned,
  notes,
  tasks: z.array(z.string()),
  trials: count,
  seed,
  user,
  /** The checkout that the run started in. */
  git,
  /** `null` when episodes were not isolated, or that is not known. */
  isolation: isolationSchema.nullable().default(null),
  /** The reason given to `--force`. */
  forced,
  /** The run whose recording answered every request. */
  replayOf,
  /** The run whose recording answered until a loop asked something new. */
  reuseOf: z.string().nullable().default(null),
  shard: z.object({ index: count, count }).nullable(),
  /** With `--until-decided`. `tasks` and every figure are then of the part of the plan that was needed. */
  untilDecided: z.object({ plannedTasks: count, margin: measured }).nullable().default(null),
  /** Why such a run ended. `null` when something else cut it short. */
  stopped: z
    .object({ reason: z.enum(['decided', 'budget', 'exhausted']), afterTasks: count })
    .nullable()
    .default(null),
  /** Episodes that had started on later tasks when it ended, with all that they spent. They belong to no cell. */
  surplus: usageSchema.extend({ episodes: count }).nullable().default(null),
  /** For each harness: this run's held-out tasks, and how many it had been run on before. */
  exposure,
  /** The requests that checked the key and the models before the run. They belong to no cell. */
  preflight: usageSchema.nullable(),
  /** Every cell is complete, and no budget stopped the run. */
  complete: z.boolean(),
  /** The share of these tasks that doing nothing passes. */
  doNothingFloor: measured,
  cells: z.array(cellSchema),
  /** pass^1 of pairs of cells, each with its own 5%. */
  comparisons: z.array(comparisonSchema),
  /**
   * Three or more cells other than `noop`, best first, unless their tasks differ. `rank` is 1 plus the number proven
   * better, with one 5% over all pairs, and `null` for a cell that cannot be judged.
   */
  ranking: z
    .array(z.object({ cell: count, label: z.string(), rank: count.nullable(), pass1: z.number() }))
    .nullable()
    .default(null),
  /** The admission checks of each candidate. */
  gates: z.array(gateResultSchema),
  /** For each cell and code, one finding with the totals (`task` is `null`), then one per task. */
  findings: z.array(findingSchema),
});
export type Summary = z.infer<typeof summarySchema>;

export const userModelOf = ({ file }: CellSummary, run: Summary): string | null =>
  file ? file.userModel : run.user.model;

/** Gate results and findings name their cell by harness and model. */
export const sameCell =
  (a: { harness: string | null; model: string | null }) =>
  (b: { harness: string; model: string }): boolean =>
    a.harness === b.harness && a.model === b.model;

export const cellName = ({ harness, model }: { harness: string; model: string }): string =>
  `${harness} (${model})`;

/** What a limit on cost is about. A summary of the first release has only what was spent. */
export const fullAgentCost = ({
  costUsd,
  loopCostUsd,
}: Pick<CellSummary, 'costUsd' | 'loopCostUsd'>): number | null =>
  loopCostUsd === undefined ? costUsd.agent : loopCostUsd;
