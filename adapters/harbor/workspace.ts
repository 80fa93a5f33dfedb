/** The world that a Harbor task asks for. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { imageOf, type ImageSource } from '../../src/process/workspace/image.js';
import type { WorkspaceTask } from '../../src/records/workspace.js';
import { UsageError } from '../../src/util/errors.js';
import { digestOf } from '../../src/util/json.js';
import { type HarborTask, networkOf, runsAsRoot } from './task.js';

const present = (path: string): string | null => (existsSync(path) ? path : null);

/** As in Harbor, a named image is taken before a Dockerfile. */
export function imageSourceOf({ folder, config, task, environmentHash }: HarborTask): ImageSource | null {
  const { docker_image: name, build_timeout_sec: timeoutS } = config.environment;
  const context = join(folder, 'environment');
  const about = { subject: `Task ${task.id}`, timeoutS };
  if (name) return { ...about, from: { name }, hash: digestOf(name) };
  return existsSync(join(context, 'Dockerfile'))
    ? { ...about, from: { context }, hash: environmentHash }
    : null;
}

const TASK_VARIABLE = 'TWOLOOP_TASK_';
const TEMPLATE = /^\$\{(\w+)(?::-(.*))?\}$/s;

/** The variables that the task takes from this machine's environment, as written. */
export function templatesOf({ config }: HarborTask): [string, string][] {
  const written = [config.environment, config.verifier, config.solution].flatMap(({ env }) =>
    Object.entries(env),
  );
  return written.flatMap(([name, value]): [string, string][] => {
    const variable = TEMPLATE.exec(value)?.[1];
    return variable ? [[name, `\${${TASK_VARIABLE}${variable}}`]] : [];
  });
}

/**
 * A task is often a stranger's, so `${NAME}` is filled only from `TWOLOOP_TASK_NAME`: the user hands over each
 * variable on purpose.
 */
function filled(env: Record<string, string>, id: string): Record<string, string> {
  const entries = Object.entries(env).map(([name, written]) => {
    const [, variable, fallback] = TEMPLATE.exec(written) ?? [];
    const value = variable ? (process.env[`${TASK_VARIABLE}${variable}`] ?? fallback) : written;
    if (value !== undefined) return [name, value];
    throw new UsageError(
      `Task ${id} asks for the variable ${variable}. To hand it over, set ${TASK_VARIABLE}${variable}.`,
    );
  });
  return Object.fromEntries(entries) as Record<string, string>;
}

/** Builds its image, unless that has been done. */
export async function workspaceOf(
  harbor: HarborTask,
  machine: Pick<WorkspaceTask, 'isolation' | 'hidden'>,
): Promise<WorkspaceTask> {
  const { folder, config, task } = harbor;
  const { agent, verifier, environment, solution } = config;
  const source = imageSourceOf(harbor);
  const image = source && (await imageOf(source));
  // Only the built image shows a user that it inherits.
  if (!runsAsRoot(config, image?.user))
    throw new UsageError(
      `The image of task ${task.id} runs as ${image?.user}, and only root is supported. ` +
        'Set user = "root" under [agent] and [verifier] in its task.toml, or leave the task out.',
    );
  const hasDockerfile = existsSync(join(folder, 'environment/Dockerfile'));
  return {
    ...machine,
    instruction: task.scenario,
    image,
    workdir: environment.workdir ?? image?.workdir ?? '/app',
    files: hasDockerfile ? null : present(join(folder, 'environment')),
    env: filled(environment.env, task.id),
    hasNetwork: networkOf(config, agent.network_mode) === 'public',
    tests: {
      folder: join(folder, 'tests'),
      env: filled(verifier.env, task.id),
      hasNetwork: networkOf(config, verifier.network_mode) === 'public',
      timeoutS: verifier.timeout_sec,
    },
    solution: present(join(folder, 'solution/solve.sh'))
      ? { folder: join(folder, 'solution'), env: filled(solution.env, task.id) }
      : null,
  };
}
