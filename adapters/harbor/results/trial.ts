/** One finished trial of Harbor's as one of our episodes. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Excerpt } from '../../../src/process/capture.js';
import { isLost, type Usage } from '../../../src/records/episode.js';
import { jsonObjectSchema } from '../../../src/records/format.js';
import { NOTHING_SPENT, sumUsage, UNKNOWN_SPEND } from '../../../src/records/usage.js';
import { readText } from '../../../src/store/files.js';
import { UsageError } from '../../../src/util/errors.js';
import { Redactor, secretsIn } from '../../../src/util/secrets.js';
import { clip } from '../../../src/util/text.js';
import { lenient } from '../../audit/cell.js';
import type { Agent, Outcome } from '../../audit/trials.js';
import { play, type Played } from './atif.js';
import { endingOf } from './endings.js';
import { amountSchema, graded, nameSchema, spendOf, timesOf, usageOf } from './files.js';

export const agentConfigSchema = z.object({
  name: lenient(nameSchema),
  import_path: lenient(nameSchema),
  model_name: lenient(nameSchema),
  /** These two can hold keys: they are searched for secrets and compared, and never stored. */
  kwargs: lenient(jsonObjectSchema),
  env: lenient(jsonObjectSchema),
  skills: lenient(z.array(z.unknown())),
  mcp_servers: lenient(z.array(z.unknown())),
});
export type AgentConfig = z.infer<typeof agentConfigSchema>;

export const taskConfigSchema = z.object({
  name: lenient(nameSchema),
  path: lenient(nameSchema),
  source: lenient(nameSchema),
});
export type TaskConfig = z.infer<typeof taskConfigSchema>;

export const trialConfigSchema = z.object({
  task: lenient(taskConfigSchema),
  agent: lenient(agentConfigSchema),
  timeout_multiplier: amountSchema,
  agent_timeout_multiplier: amountSchema,
  environment: lenient(z.object({ env: z.unknown().optional() })),
  verifier: lenient(z.object({ env: z.unknown().optional() })),
});
export type TrialConfig = z.infer<typeof trialConfigSchema>;

/** What a trial and each of its steps have alike. */
const phaseSchema = z.object({
  agent_result: lenient(
    z.object({
      n_input_tokens: amountSchema,
      n_output_tokens: amountSchema,
      n_cache_tokens: amountSchema,
      cost_usd: amountSchema,
    }),
  ),
  exception_info: z
    .object({
      exception_type: nameSchema,
      exception_message: lenient(z.string()),
      exception_traceback: lenient(z.string()),
    })
    .nullish(),
  agent_execution: z.object({ started_at: lenient(z.string()), finished_at: lenient(z.string()) }).nullish(),
});
type Phase = z.infer<typeof phaseSchema>;

export const trialResultSchema = phaseSchema.extend({
  id: lenient(nameSchema),
  task_name: nameSchema,
  source: lenient(nameSchema),
  task_checksum: lenient(nameSchema),
  config: lenient(trialConfigSchema),
  agent_info: z.object({
    name: nameSchema,
    version: lenient(nameSchema),
    model_info: z.object({ name: nameSchema }).nullish(),
  }),
  verifier_result: z.object({ rewards: z.record(z.string(), z.number().nullable()).nullish() }).nullish(),
  reward_valid: z.boolean().nullish(),
  started_at: lenient(z.string()),
  step_results: z.array(phaseSchema.extend({ step_name: z.string() })).nullish(),
});
export type TrialResult = z.infer<typeof trialResultSchema>;

/** Harbor has two agents of its own that use no model. */
export const roleOf = (agent: string): Agent['role'] =>
  agent === 'nop' ? 'baseline' : agent === 'oracle' ? 'solution' : 'candidate';
export const usesNoModel = (agent: string): boolean => roleOf(agent) !== 'candidate';

function endsOf(text: string): string {
  const excerpt = new Excerpt();
  excerpt.add(Buffer.from(text));
  return excerpt.text();
}

/** `null` unless each is a number. Harbor writes a NaN as `null`. */
function rewardsOf({ verifier_result: verifier }: TrialResult): Record<string, number> | null {
  const rewards = z.record(z.string(), z.number()).safeParse(verifier?.rewards).data ?? {};
  return Object.keys(rewards).length > 0 ? rewards : null;
}

/** `null` when the agent wrote no trajectory. One that cannot be read costs the trial nothing else. */
function playIn(folder: string): Played | null {
  const path = join(folder, 'agent/trajectory.json');
  try {
    return existsSync(path) ? play(path) : null;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return {
      transcript: [],
      usage: UNKNOWN_SPEND.agent,
      unread: error.message,
      times: [undefined, undefined],
    };
  }
}

function usageIn({ agent_result: used }: Phase, played: Played | null): Usage {
  const { tokens, costUsd } = usageOf({
    input: used?.n_input_tokens,
    output: used?.n_output_tokens,
    cached: used?.n_cache_tokens,
    costUsd: used?.cost_usd,
  });
  return {
    requests: null,
    tokens: tokens ?? played?.usage.tokens ?? null,
    costUsd: costUsd ?? played?.usage.costUsd ?? null,
  };
}

export function outcomeOf(folder: string, result: TrialResult): Outcome {
  // A task with steps has all of this for each, in a folder of its own.
  const steps = result.step_results?.map((step) => ({
    ...step,
    folder: join(folder, 'steps', step.step_name),
  }));
  const phases = steps?.length ? steps : [{ ...result, folder }];
  const played = phases.map((phase) => playIn(phase.folder));
  const logs = phases.map((phase) => join(phase.folder, 'verifier/test-stdout.txt')).filter(existsSync);
  const [exception] = [result, ...phases].flatMap((phase) => phase.exception_info ?? []);
  const error =
    exception && [exception.exception_type, exception.exception_message].filter(Boolean).join(': ');

  const given = rewardsOf(result);
  const ending = endingOf({
    exception: exception?.exception_type,
    hasReward: given !== null,
    isRewardValid: result.reward_valid,
    agentStarted: phases[0]!.agent_execution !== null,
  });
  const rewards = result.reward_valid === false ? null : given;
  const isGraded = !isLost(ending) || (ending === 'timeout' && rewards !== null);
  const usage = usesNoModel(result.agent_info.name)
    ? NOTHING_SPENT.agent
    : sumUsage(phases.map((phase, index) => usageIn(phase, played[index]!)));
  const times = phases.map(({ agent_execution: span }) => timesOf(span?.started_at, span?.finished_at));
  const spans = times.flatMap(({ durationMs }) => durationMs ?? []);

  // No score is read from these texts, so every secret can go, whoever said it first.
  const redactor = new Redactor(secretsIn(result.config));
  const detail = error ? clip(redactor.text(error), 2000) : null;
  const log = redactor.text(logs.map((path) => readText(path, { lenient: true })).join('\n'));
  const stderr = redactor.text(exception?.exception_traceback ?? '');
  return {
    ending,
    detail,
    ...(isGraded && graded(rewards ?? detail ?? 'the tests gave no reward')),
    transcript: redactor.value(played.flatMap((part) => part?.transcript ?? [])),
    ...(played.some((part) => !part || part.unread) && { partlyRecorded: true }),
    unread: played.find((part) => part?.unread)?.unread,
    ...(logs.length > 0 && { testLog: endsOf(log) }),
    output: stderr ? { stdout: '', stderr: endsOf(stderr) } : null,
    spend: spendOf(usage),
    startedAt: times[0]!.startedAt ?? result.started_at ?? null,
    durationMs: spans.length === phases.length ? spans.reduce((sum, span) => sum + span) : null,
  };
}
