/** A task in tau2-bench's format, of any version and domain. Unknown keys are kept. */
import * as z from 'zod';
import { jsonObjectSchema } from '../../../src/records/format.js';
import type { ExpectedAction, Task } from '../../../src/records/task.js';

export const taskIdSchema = z.union([z.string().trim().min(1), z.number().transform(String)]);
const requestorSchema = z.enum(['assistant', 'user']);

const instructionsSchema = z.looseObject({
  domain: z.string().nullish(),
  reason_for_call: z.string().nullish(),
  known_info: z.string().nullish(),
  unknown_info: z.string().nullish(),
  task_instructions: z.string().nullish(),
});

const actionSchema = z.looseObject({
  name: z.string(),
  arguments: jsonObjectSchema,
  requestor: requestorSchema.nullish(),
  compare_args: z.array(z.string()).nullish(),
});

const messageSchema = z.looseObject({
  role: z.string(),
  content: z.string().nullish(),
  tool_calls: z
    .array(z.looseObject({ id: z.string().nullish(), name: z.string(), arguments: jsonObjectSchema }))
    .nullish(),
});

const initialStateSchema = z.looseObject({
  initialization_data: z.looseObject({ agent_data: jsonObjectSchema.nullish() }).nullish(),
  initialization_actions: z
    .array(z.looseObject({ func_name: z.string(), arguments: jsonObjectSchema }))
    .nullish(),
  message_history: z.array(messageSchema).nullish(),
});

const criteriaSchema = z.looseObject({
  actions: z.array(actionSchema).nullish(),
  env_assertions: z.array(z.unknown()).nullish(),
  communicate_info: z.array(z.string()).nullish(),
  nl_assertions: z.array(z.string()).nullish(),
  reward_basis: z.array(z.string()).nullish(),
});

export const tau2TaskSchema = z.looseObject({
  id: taskIdSchema,
  user_scenario: z.looseObject({
    persona: z.string().nullish(),
    instructions: z.union([z.string(), instructionsSchema]),
  }),
  initial_state: initialStateSchema.nullish(),
  evaluation_criteria: criteriaSchema.nullish(),
});
export type Tau2Task = z.infer<typeof tau2TaskSchema>;

/** The checks whose product is the reward. A task with no criteria has none, and always earns 1. */
export function rewardBasisOf({ evaluation_criteria: criteria }: Tau2Task): string[] {
  return criteria ? (criteria.reward_basis ?? ['DB', 'COMMUNICATE']) : [];
}

function scenarioText({ persona, instructions }: Tau2Task['user_scenario']): string {
  const parts: [string, string | null | undefined][] =
    typeof instructions === 'string'
      ? [['Instructions', instructions]]
      : [
          ['Domain', instructions.domain],
          ['Reason for call', instructions.reason_for_call],
          ['Known info', instructions.known_info],
          ['Unknown info', instructions.unknown_info],
          ['Task instructions', instructions.task_instructions],
        ];
  return [['Persona', persona] as const, ...parts]
    .flatMap(([heading, text]) => (text?.trim() ? [`${heading}:\n${text.trim()}`] : []))
    .join('\n\n');
}

function expectedOf(action: z.infer<typeof actionSchema>): ExpectedAction {
  return {
    name: action.name,
    arguments: action.arguments,
    by: action.requestor === 'user' ? 'user' : 'agent',
    compareArgs: action.compare_args ?? null,
  };
}

/** `raw` has been through `tau2TaskSchema`. The traits are what the task's own record cannot say. */
export function toTask(
  raw: Tau2Task,
  traits: Partial<Pick<Task, 'heldout' | 'passesIdle' | 'family' | 'communicateFirst'>> = {},
): Task {
  return {
    id: raw.id,
    scenario: scenarioText(raw.user_scenario),
    expected: (raw.evaluation_criteria?.actions ?? []).map(expectedOf),
    communicate: raw.evaluation_criteria?.communicate_info ?? [],
    ...(traits.communicateFirst && { communicateFirst: true }),
    family: traits.family ?? null,
    heldout: traits.heldout ?? false,
    passesIdle: traits.passesIdle ?? null,
    source: raw,
  };
}
