import * as z from 'zod';
import { ANCHORS } from './anchor.js';
import { usageSchema } from './episode.js';
import type { FindingCode } from './findings.js';
import { formatVersionSchema, jsonObjectSchema } from './format.js';
import type { CellSummary } from './summary.js';
import { isolationSchema } from './harness.js';
import { type Task, taskSchema } from './task.js';

/** A step of an episode. See `ANCHORS`. */
export const anchorSchema = z.partialRecord(z.enum(ANCHORS), z.int());

export const findingSchema = z.object({
  code: z.string(),
  harness: z.string().nullable(),
  model: z.string().nullable(),
  task: z.string().nullable(),
  message: z.string(),
  /** With `task`: the trial that the message speaks of, and its step where one shows it. */
  trial: z.int().optional(),
  step: anchorSchema.optional(),
});
export type StoredFinding = z.infer<typeof findingSchema>;
export type Finding = StoredFinding & { code: FindingCode };

/** One about the whole run, or about all the cells of one model. */
export function runFinding(code: FindingCode, message: string, model: string | null = null): Finding {
  return { code, harness: null, model, task: null, message };
}

/** What admits a candidate. The optional checks are made only when set. */
export const gateRulesSchema = z.strictObject({
  /** `sequential` goes on past the control set. `classic`, and no policy, stop there. */
  policy: z.enum(['sequential', 'classic']).optional(),
  /** The control set. */
  tasks: z.string().default('dev3'),
  /** The least share of expected actions matched. */
  minActions: z.number().min(0).max(1).default(0.8),
  /** The peak must stay under this. */
  maxRssMiB: z.number().positive().default(1024),
  maxLost: z.int().min(0).default(0),
  minPass1: z.number().min(0).max(1).optional(),
  maxUnexpectedWrites: z.int().min(0).optional(),
  maxRepeats: z.int().min(0).optional(),
  /** Violations of conduct, of any code. */
  maxViolations: z.int().min(0).optional(),
  /** The agent's cost over the whole control set. */
  maxCostUsd: z.number().min(0).optional(),
  /** Turns as a multiple of the reference's. */
  maxTurnsRatio: z.number().positive().optional(),
});
export type GateRules = z.infer<typeof gateRulesSchema>;

const cellSpecSchema = z.object({
  harness: z.string(),
  model: z.string(),
  /** `baseline` is `noop`, and `solution` is Harbor's `oracle` in an audit. Only a `candidate` is gated. */
  role: z.enum(['reference', 'baseline', 'candidate', 'solution']),
  builtInModel: z.boolean(),
  /** Of the loop's code and settings. `null` when they are unknown, as for an audited file. */
  fingerprint: z.string().nullable(),
  /** What the fingerprint is a hash of, by name, so that a change can be named. */
  fingerprintParts: z.record(z.string(), z.string()),
  fingerprintVersion: z.int().optional(),
  /** In an audit: it was exported from a run with `--until-decided`. */
  stoppedEarly: z.boolean().optional(),
  /** The lasting paths that its settings gave it, by which one episode can reach another. */
  share: z.array(z.string()).optional(),
  /** An agent program's. */
  version: z.string().optional(),
  /** The models that it used beside the run's, by the names that it asks for. */
  models: z.record(z.string(), z.string()).optional(),
  /** Which of the tasks that a gate drew it plays. */
  drawn: z.array(z.string()).optional(),
  /** In a night: the tasks that fell, and how many further trials each of them gets. */
  secondLook: z.object({ tasks: z.array(z.string()), trials: z.int().min(0) }).optional(),
  /** An audited file, whose plan and user may differ from those of the others in the run. */
  file: z
    .object({
      path: z.string(),
      domain: z.string(),
      userModel: z.string().nullable(),
      solo: z.boolean(),
      tasks: z.array(taskSchema),
      trials: z.number(),
      /** pass^1 as tau2 prints it, leaving out the episodes it drops; `null` when that leaves none. */
      tau2Pass1: z.number().nullable(),
      policy: z.string().nullable().optional(),
      hasRules: z.boolean().optional(),
    })
    .optional(),
});
export type CellSpec = z.infer<typeof cellSpecSchema>;

/** Ends a run once each pair has a verdict on pass^1. The plan's tasks are then in a seeded order. */
const stopRuleSchema = z.object({
  /** The test's name. Other stakes or error rates would need another. */
  test: z.literal('betting'),
  /** Indexes into `cells`. */
  pairs: z.array(z.tuple([z.int(), z.int()])),
  /** A difference within this counts as equivalent. */
  margin: z.number().nullable(),
});
export type StopRule = z.infer<typeof stopRuleSchema>;

/** The user's `model` in a run whose tasks have no user. */
export const NO_USER = 'none';

/** `run.json`: the plan, written before the first episode. It fixes every denominator. */
export const manifestSchema = z.object({
  formatVersion: formatVersionSchema,
  runId: z.string(),
  kind: z.enum(['compare', 'gate', 'audit']),
  createdAt: z.string(),
  twoloopVersion: z.string(),
  suite: z.object({
    name: z.string(),
    domain: z.string(),
    set: z.string().nullable(),
    dataHash: z.string().nullable(),
    pinned: z.boolean().nullable(),
    notes: z.array(z.string()),
    policy: z.string().nullable(),
    /** `null` when it is not known which tools write. */
    writeTools: z.array(z.string()).nullable(),
    handOffTools: z.array(z.string()),
    /** As the agent was told of them. Absent where that is not known. */
    tools: z.array(z.looseObject({ name: z.string() })).optional(),
    confirmTools: z.array(z.string()).optional(),
    hasRules: z.boolean().optional(),
  }),
  tasks: z.array(taskSchema),
  trials: z.number(),
  seed: z.number(),
  user: z.object({ model: z.string().nullable(), builtIn: z.boolean() }),
  cells: z.array(cellSpecSchema),
  /** The resolved settings, without secrets: what `--resume` starts from. */
  settings: jsonObjectSchema,
  /** `null` for an audit, which gates nothing. */
  gate: gateRulesSchema.nullable(),
  /** In a sequential gate: the tasks that it may draw, in order. */
  drawOrder: z.array(z.string()).optional(),
  /** The checkout that the run started in; `null` outside one. */
  git: z.object({ commit: z.string().nullable(), dirty: z.boolean() }).nullable(),
  /** The requests that checked the key and the models. They belong to no cell. */
  preflight: usageSchema.optional(),
  /** What its command had spent before it, on an automatic gate. A resume's budget counts that too. */
  spentBeforeUsd: z.number().optional(),
  /** The format that each agent model answered in. Absent where chat completions was the only one. */
  apis: z.record(z.string(), z.enum(['chat', 'responses', 'messages'])).optional(),
  /** The weakest that any episode had. Absent where episodes were not isolated, or that is not known. */
  isolation: isolationSchema.optional(),
  /** An interrupt cut short the check of its tasks, so their faults and `passesIdle` are not yet known. */
  tasksUnchecked: z.literal(true).optional(),
  /** The reason given to `--force`. */
  forced: z.string().nullable(),
  /** The run whose recording answered the model requests. */
  replayOf: z.string().nullable(),
  /** The run whose recording answered each episode until it asked something new. */
  reuseOf: z.string().optional(),
  stopRule: stopRuleSchema.optional(),
  /** With `stopRule`: `--max-cost` was what last stopped the run. */
  budgetSpent: z.boolean().optional(),
  /** For a shard, `tasks` is its own part and `plan` the whole. `index` is from 1. */
  shard: z.object({ index: z.number(), count: z.number(), plan: z.array(taskSchema) }).nullable(),
  /** Per harness: this run's held-out tasks, and how many of them it had been run on before. */
  exposure: z.array(z.object({ harness: z.string(), heldout: z.number(), seenBefore: z.number() })),
  /** What was noticed while planning or importing. The summary adds what the episodes show. */
  findings: z.array(findingSchema),
});
export type Manifest = z.infer<typeof manifestSchema>;

export interface ScoringRules {
  /** `null` when it is not known which tools write. */
  writeTools: readonly string[] | null;
  handOffTools: readonly string[];
  /** The agent is both parties. */
  solo: boolean;
}

/** A cell with all that it is run and scored by, whether that is the whole run's or its own. */
export interface CellPlan extends Omit<CellSpec, 'file'> {
  tasks: Task[];
  trials: number;
  domain: string;
  userModel: string | null;
  rules: ScoringRules;
  /** What its conduct is held to. `null` is unknown. */
  briefing: {
    policy: string | null;
    tools: readonly { name: string }[] | null;
    hasRules: boolean;
    confirmTools: readonly string[];
  };
  /** Whether every model request was seen. If not, an episode with no traffic or no record may still have made some. */
  metered: boolean;
  /** What its result file says of it, which the summary repeats. */
  source: Pick<CellSummary, 'file' | 'tau2Pass1'>;
}

/** A task that a gate drew is played only by the cells that it was drawn for. */
export const plays = (cell: Pick<CellSpec, 'drawn'>, { id, drawn }: Task): boolean =>
  !drawn || (cell.drawn?.includes(id) ?? false);

/** In the order of `cells`. Nothing else reads a cell's stored `file`. */
export function cellPlans({ cells, suite, tasks, trials, user }: Manifest): CellPlan[] {
  const { domain, writeTools, handOffTools } = suite;
  const shared = { trials, domain, userModel: user.model, solo: false };
  return cells.map(({ file, ...spec }) => {
    const own = tasks.filter((task) => plays(spec, task));
    const { solo, ...plan } = file ?? { ...shared, tasks: own };
    // A result file with an empty policy did not record it.
    const policy = file ? (file.policy ?? suite.policy) || null : suite.policy;
    const briefing = {
      policy,
      tools: suite.tools ?? null,
      hasRules: (file ?? suite).hasRules ?? false,
      confirmTools: suite.confirmTools ?? [],
    };
    const source = file
      ? {
          file: { path: file.path, domain: file.domain, userModel: file.userModel },
          tau2Pass1: file.tau2Pass1,
        }
      : {};
    return { ...spec, ...plan, briefing, rules: { writeTools, handOffTools, solo }, metered: !file, source };
  });
}
