import * as z from 'zod';
import { digestOf } from '../util/json.js';
import { jsonObjectSchema } from './format.js';
import { partySchema } from './transcript.js';

const expectedActionSchema = z.object({
  name: z.string(),
  arguments: jsonObjectSchema,
  by: partySchema,
  /** The only arguments that count; `null` means all. */
  compareArgs: z.array(z.string()).nullable(),
});
export type ExpectedAction = z.infer<typeof expectedActionSchema>;

/** Why a gate added an episode to its plan, and the id by which the suite knows that task. */
export const drawnSchema = z.object({ task: z.string(), reason: z.enum(['second_look', 'writes']) });

/** For a task that sets no time of its own. */
export const DEFAULT_TIMEOUT_S = 1800;

export const taskSchema = z.object({
  id: z.string(),
  /** All that the user knows and wants, as text. */
  scenario: z.string(),
  expected: z.array(expectedActionSchema),
  /** Only its outcome is graded: it expects no particular action, so none is counted. */
  outcomeOnly: z.literal(true).optional(),
  /** What the agent must say. */
  communicate: z.array(z.string()),
  /** It counts only when said before the first write. */
  communicateFirst: z.literal(true).optional(),
  /** Whether the user first asks for something else, or takes a request back. Absent when that is not known. */
  changesMind: z.boolean().optional(),
  family: z.string().nullable(),
  /** Running a harness on it goes into the exposure record. */
  heldout: z.boolean(),
  /** Whether an agent that does nothing earns the reward; `null` when that cannot be worked out. */
  passesIdle: z.boolean().nullable(),
  /** The time that it gives an agent. `--timeout` overrides it. */
  timeoutS: z.number().optional(),
  drawn: drawnSchema.optional(),
  /** A hash of the files that decide its score, where it has any. */
  filesHash: z.string().optional(),
  /** The task in tau2's format. Only adapters read it. */
  source: z.unknown(),
});
export type Task = z.infer<typeof taskSchema>;

/** The id by which the suite knows it. A gate gives another to a task that it plays again. */
export const suiteIdOf = ({ id, drawn }: Task): string => drawn?.task ?? id;

/** Covers all that decides a score, and not the id. A summary stores it as `taskHash`. */
export const scoringHash = ({ scenario, expected, communicate, filesHash }: Task): string =>
  digestOf([scenario, expected, communicate, ...(filesHash ? [filesHash] : [])]);
