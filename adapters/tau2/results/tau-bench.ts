/** The original tau-bench's results, a list of runs that each embed their task, as a tau2 result file. */
import { basename } from 'node:path';
import * as z from 'zod';
import { validate } from '../../../src/store/files.js';
import { STOP_TOKENS } from '../../../src/records/suite.js';
import { UsageError } from '../../../src/util/errors.js';
import { isObject, type JsonObject, tryParse } from '../../../src/util/json.js';
import { HAND_OFF_TOOLS } from '../../airline/tools.js';
import { WRITES_BY_DOMAIN } from './domains.js';
import { idSchema, type Info, type Simulation, simulationSchema } from './format.js';

const messageSchema = z.looseObject({
  role: z.string(),
  tool_calls: z
    .array(z.object({ id: z.unknown().optional(), function: z.looseObject({ name: z.string() }) }))
    .nullish(),
});
type Message = z.infer<typeof messageSchema>;

const taskSchema = z.object({
  instruction: z.string(),
  actions: z.array(z.object({ name: z.string(), kwargs: z.record(z.string(), z.unknown()) })),
  outputs: z.array(z.string()).default([]),
});

const entrySchema = z.object({
  task_id: idSchema,
  trial: z.int().nullish(),
  reward: z.number(),
  /** A run that raised has `error` and `traceback` in place of the rest. */
  info: z.object({
    task: taskSchema.nullish(),
    user_cost: z.number().nullish(),
    error: z.string().nullish(),
    traceback: z.string().nullish(),
  }),
  traj: z.array(messageSchema),
});
type Entry = z.infer<typeof entrySchema>;

/** tau-bench's name for a message to the user, which is no tool. */
const RESPOND = 'respond';
const API_OUTPUT = /^API output: /;
/** It names its files STRATEGY-MODEL-TEMPERATURE_range_A-B_user-MODEL-STRATEGY_TIME.json. */
const FILE_NAME = /^(tool-calling|few-shot|react|act)-(.+)-[\d.]+_range_.+_user-(.+)-\w+_\d+\./;

function taskOf(id: string, task: Entry['info']['task']): JsonObject {
  // Without its criteria, doing nothing would seem to pass it.
  if (!task)
    return {
      id,
      user_scenario: { instructions: '' },
      evaluation_criteria: { reward_basis: ['ENV_ASSERTION'], env_assertions: [{}] },
    };
  const actions = task.actions.filter(({ name }) => name !== RESPOND);
  return {
    id,
    user_scenario: { instructions: task.instruction },
    evaluation_criteria: {
      actions: actions.map(({ name, kwargs }) => ({ name, arguments: kwargs })),
      communicate_info: task.outputs,
    },
  };
}

/** The `act` and `react` strategies write a call as text, and get its result as a user's message. */
function toMessage({ role, content, tool_calls: calls }: Message, next: Message | undefined): JsonObject {
  const text = typeof content === 'string' ? content : '';
  if (role === 'user' && API_OUTPUT.test(text))
    return { role: 'tool', content: text.replace(API_OUTPUT, '') };
  const action = role === 'assistant' && !calls?.length ? tryParse(text.split('Action:').at(-1)!) : undefined;
  if (isObject(action) && action.name === RESPOND && isObject(action.arguments))
    return { role, content: action.arguments.content };
  if (isObject(action) && API_OUTPUT.test(String(next?.content))) return { role, tool_calls: [action] };
  return { role, content, tool_calls: calls?.map(({ id, function: call }) => ({ id, ...call })) };
}

function simulationOf({ task_id, trial, reward, info, traj }: Entry, what: string): Simulation {
  const messages = traj.map((message, index) => toMessage(message, traj[index + 1]));
  const parsed = validate(
    simulationSchema,
    { task_id, trial, messages, termination_reason: 'max_steps' },
    what,
  );
  if (info.error != null) {
    const type = [...(info.traceback ?? '').matchAll(/^([\w.]+)(?::|$)/gm)].at(-1)?.[1];
    const crash = { error: info.error, error_type: type, error_traceback: info.traceback };
    return { ...parsed, termination_reason: 'unexpected_error', info: crash };
  }
  const last = parsed.messages?.findLast(({ role }) => role !== 'tool');
  const handedOff = last?.tool_calls?.some(({ name }) => HAND_OFF_TOOLS.includes(name));
  const stopped = last?.role === 'user' && STOP_TOKENS.some((token) => last.content?.includes(token));
  const reason = stopped ? 'user_stop' : handedOff || reward > 0 ? 'agent_stop' : 'max_steps';
  return { ...parsed, termination_reason: reason, user_cost: info.user_cost, reward_info: { reward } };
}

function domainOf(tasks: readonly Entry['info']['task'][], policy: string): string {
  const names = new Set(tasks.flatMap((task) => task?.actions.map(({ name }) => name) ?? []));
  const domains = ['airline', 'retail'];
  return (
    domains.find((domain) => WRITES_BY_DOMAIN.get(domain)!.some((tool) => names.has(tool))) ??
    domains.find((domain) => policy.slice(0, 100).toLowerCase().includes(domain)) ??
    'unknown'
  );
}

export interface TauBenchResults {
  info: Info;
  tasks: JsonObject[];
  simulations: Simulation[];
  /** The tasks whose every run raised, so that the file does not hold them. */
  absentTasks: string[];
}

export async function readTauBench(items: AsyncIterable<unknown>, path: string): Promise<TauBenchResults> {
  const tasks = new Map<string, Entry['info']['task']>();
  const simulations: Simulation[] = [];
  let policy: string | undefined;
  for await (const item of items) {
    if (simulations.length === 0 && !(isObject(item) && 'traj' in item)) break;
    const what = `Run ${simulations.length + 1} of ${path}`;
    const entry = validate(entrySchema, item, what);
    tasks.set(entry.task_id, tasks.get(entry.task_id) ?? entry.info.task);
    const simulation = simulationOf(entry, what);
    policy ??= simulation.messages?.find(({ role }) => role === 'system')?.content ?? undefined;
    // Each run repeats the policy, which would be most of the memory.
    simulations.push({
      ...simulation,
      messages: simulation.messages?.filter(({ role }) => role !== 'system'),
    });
  }
  if (simulations.length === 0) {
    throw new UsageError(
      `${path} is not a tau2 result file: it is a JSON list, and not one of tau-bench's runs either. ` +
        'Give a file that tau2 run or tau-bench wrote.',
    );
  }
  const [, implementation = 'tau-bench', llm, userModel] = FILE_NAME.exec(basename(path)) ?? [];
  return {
    info: {
      agent_info: { implementation, llm },
      user_info: { llm: userModel },
      environment_info: { domain_name: domainOf([...tasks.values()], policy ?? ''), policy },
    },
    tasks: [...tasks].map(([id, task]) => taskOf(id, task)),
    simulations,
    absentTasks: [...tasks.keys()].filter((id) => !tasks.get(id)),
  };
}
