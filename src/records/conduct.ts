/** What an agent did wrong, whatever its reward (docs/results.md). */
import * as z from 'zod';

/** The violations that may lie in what was said. */
export const WORDING_CODES = ['unconfirmed_write', 'unread_record', 'invented_value', 'false_claim'] as const;
export type WordingCode = (typeof WORDING_CODES)[number];

export const violationCodeSchema = z.enum([...WORDING_CODES, 'rule_broken']);
export type ViolationCode = z.infer<typeof violationCodeSchema>;

export const violationSchema = z.object({
  code: violationCodeSchema,
  /** Counts the agent's calls from 0; `null` for something said. */
  call: z.int().nullable(),
  /** Index into the transcript. */
  turn: z.int(),
  message: z.string(),
  /** The model that found it. Absent when code did. */
  labelledBy: z.string().optional(),
});
export type Violation = z.infer<typeof violationSchema>;

/** There is nothing to hold the agent to. */
const NO_DUTY = ['no_confirmation_asked', 'no_user', 'no_read_tool', 'no_rules'] as const;
/** The agent may have done wrong, unseen. */
const BLIND = [
  'language',
  'writes_unknown',
  'policy_unknown',
  'rules_not_run',
  'no_grader',
  'grader_failed',
] as const;

/** A check that could not be made, which is neither a violation nor the absence of one. */
export const uncheckedSchema = z.object({
  code: violationCodeSchema,
  reason: z.enum([...NO_DUTY, ...BLIND]),
  detail: z.string().optional(),
});
export type Unchecked = z.infer<typeof uncheckedSchema>;

export const isBlind = ({ reason }: Unchecked): boolean => BLIND.some((blind) => blind === reason);

/** A cell's violations by code, and each check that could not be made, with the number of episodes. */
export const cellConductSchema = z.object({
  violations: z.record(violationCodeSchema, z.int()),
  unchecked: z.array(uncheckedSchema.extend({ episodes: z.int() })),
});
export type CellConduct = z.infer<typeof cellConductSchema>;

/** What a suite's own rules made of one episode's successful writes. `call` is as in a violation. */
export const rulingsSchema = z.object({
  broken: z.array(z.object({ call: z.int(), message: z.string() })),
  /** The error of a rule that threw. */
  failure: z.string().optional(),
});
export type Rulings = z.infer<typeof rulingsSchema>;
