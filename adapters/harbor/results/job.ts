/** A job of Harbor's: its trials, and those that it planned and has no result for. */
import { basename, join } from 'node:path';
import * as z from 'zod';
import { groupBy } from '../../../src/util/group.js';
import { digestOf } from '../../../src/util/json.js';
import { bareTask, checkSize, lenient, NO_MODEL, settingsHash, UNKNOWN_MODEL } from '../../audit/cell.js';
import { foldersIn } from '../../audit/find.js';
import type { Agent, Trial } from '../../audit/trials.js';
import { readIfThere } from './files.js';
import {
  agentConfigSchema,
  outcomeOf,
  roleOf,
  type TaskConfig,
  taskConfigSchema,
  type TrialConfig,
  trialConfigSchema,
  type TrialResult,
  trialResultSchema,
  usesNoModel,
} from './trial.js';

const jobResultSchema = z.object({ n_total_trials: z.int().min(0) });
const jobConfigSchema = trialConfigSchema.extend({
  n_attempts: z.int().min(1).nullish(),
  agents: z.array(agentConfigSchema).nullish(),
  tasks: z.array(taskConfigSchema).nullish(),
  /** A job that regrades others takes its trials from them. */
  source_jobs: lenient(z.array(z.unknown())),
});
/** Newer versions list every planned trial. */
const lockSchema = z.object({ trials: lenient(z.array(z.object({ task: taskConfigSchema }))) });

function agentOf(config: TrialConfig | null | undefined, info?: TrialResult['agent_info']): Agent {
  const {
    name,
    import_path: path,
    model_name: asked,
    kwargs,
    env,
    skills,
    mcp_servers: servers,
  } = config?.agent ?? {};
  const agent = info?.name ?? name ?? path ?? 'agent';
  // Harbor's name for a model is what follows its provider's.
  const named = info?.model_info?.name ?? asked?.replace(/^[^/]+\//, '');
  const model = usesNoModel(agent) ? NO_MODEL : (named ?? UNKNOWN_MODEL);
  const limit = config?.agent_timeout_multiplier ?? config?.timeout_multiplier ?? 1;
  return {
    key: digestOf([
      path ?? name ?? agent,
      asked ?? model,
      kwargs ?? {},
      env ?? {},
      skills ?? [],
      servers ?? [],
      limit,
    ]),
    agent,
    model,
    role: roleOf(agent),
    settings: settingsHash({ ...kwargs, timeout_multiplier: limit === 1 ? null : limit }),
  };
}

/** The name by which a plan knows a task, which its own `task.toml` can replace. */
const plannedName = ({ name, path }: TaskConfig): string | undefined =>
  name ?? (path ? basename(path) : undefined);
const plannedKey = (task: TaskConfig): string => JSON.stringify([task.source ?? null, plannedName(task)]);

/** A trial, and how its job's plan refers to its task. */
type Started = Trial & { planned: TaskConfig };

/** One that is under way, or was killed, has only its `config.json`. Any other folder is no trial. */
function startedIn(folder: string, run: string): Started[] {
  const result = readIfThere(trialResultSchema, join(folder, 'result.json'));
  const config = result ? result.config : readIfThere(trialConfigSchema, join(folder, 'config.json'));
  const planned = config?.task ?? { name: result?.task_name, source: result?.source };
  const id = result?.task_name ?? plannedName(planned);
  if (id === undefined) return [];
  const { version } = result?.agent_info ?? {};
  return [
    {
      agent: agentOf(config, result?.agent_info),
      task: { ...bareTask(id), filesHash: result?.task_checksum ?? undefined },
      planned,
      run,
      suite: result?.source ?? planned.source ?? undefined,
      ...(result && {
        id: result.id ?? undefined,
        startedAt: result.started_at,
        version: version && version !== 'unknown' ? version : undefined,
        read: () => outcomeOf(folder, result),
      }),
    },
  ];
}

export const readTrial = (folder: string): Trial[] => startedIn(folder, '');

/** Each planned task's id and dataset. Two datasets can each have a task of one name. */
function tasksOf(
  started: readonly Started[],
  listed: readonly TaskConfig[],
): Map<string, Pick<Trial, 'task' | 'suite'>> {
  const tasks = new Map<string, Pick<Trial, 'task' | 'suite'>>();
  for (const { planned, task, suite, read } of started) {
    if (read || !tasks.has(plannedKey(planned)))
      tasks.set(plannedKey(planned), { task: bareTask(task.id), suite });
  }
  for (const planned of listed) {
    const [key, id] = [plannedKey(planned), plannedName(planned)];
    if (id && !tasks.has(key)) tasks.set(key, { task: bareTask(id), suite: planned.source ?? undefined });
  }
  for (const namesakes of groupBy(tasks.values(), ({ task }) => task.id).values()) {
    if (namesakes.length > 1)
      for (const { task, suite } of namesakes) task.id = `${suite ?? 'local'}/${task.id}`;
  }
  return tasks;
}

/** A job plans each agent on each task, `n_attempts` times. */
export function readJob(run: string): Trial[] {
  const total = readIfThere(jobResultSchema, join(run, 'result.json'))?.n_total_trials ?? 0;
  const given = readIfThere(jobConfigSchema, join(run, 'config.json'));
  const config = given?.source_jobs?.length ? undefined : given;
  const lock = readIfThere(lockSchema, join(run, 'lock.json'));
  const started = foldersIn(run).flatMap((folder) => startedIn(folder, run));

  const agents = new Map(started.map(({ agent }) => [agent.key, agent]));
  const listed = (config?.agents ?? []).map((agent) => agentOf({ ...config, agent }));
  for (const agent of listed) {
    if (agents.size < listed.length && !agents.has(agent.key)) agents.set(agent.key, agent);
  }
  const tasks = tasksOf(started, lock?.trials?.map(({ task }) => task) ?? config?.tasks ?? []);
  const keyOf = (agent: string, task: string): string => `${agent} ${task}`;
  const found = groupBy(started, ({ agent, planned }) => keyOf(agent.key, plannedKey(planned)));
  const attempts =
    config?.n_attempts ?? [...found.values()].reduce((most, { length }) => Math.max(most, length), 1);

  // Without a lock file, the tasks of a dataset that were never started are known only by their number.
  const planned = agents.size === 0 ? 0 : Math.ceil(total / agents.size / attempts);
  checkSize(run, Math.max(planned, tasks.size), attempts);
  for (let n = 1; tasks.size < planned && started.length < total; n++)
    tasks.set(String(n), { task: bareTask(`${basename(run)}: never started ${n}`) });

  // The names of trials' folders end in random letters, so they give no order.
  const placeOf = (agent: Agent): number => listed.findIndex(({ key }) => key === agent.key);
  return [...agents.values()]
    .sort((a, b) => placeOf(a) - placeOf(b))
    .flatMap((agent) =>
      [...tasks].flatMap(([key, { task, suite }]) => {
        const own = found.get(keyOf(agent.key, key)) ?? [];
        const missing = Math.max(0, attempts - new Set(own.map((trial) => trial.id ?? trial)).size);
        return [
          ...own.map((trial) => ({ ...trial, task: { ...trial.task, id: task.id }, plannedAs: key })),
          ...Array.from({ length: missing }, () => ({ agent, task, suite, run, plannedAs: key })),
        ];
      }),
    );
}
