/** Reads one task folder in Harbor's layout. */
import { createHash } from 'node:crypto';
import { constants, existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import type { Task } from '../../src/records/task.js';
import { readText, validate } from '../../src/store/files.js';
import { messageOf, UsageError } from '../../src/util/errors.js';
import { digestOf } from '../../src/util/json.js';

export const TASK_FILE = 'task.toml';
const COMPOSE_FILE = /^(docker-|singularity-)?compose\.ya?ml$/i;
/** Harbor keeps these lines, which mark a benchmark's text for crawlers, from the agent. */
const CANARY = /^([ \t]*(<!--.*canary.*-->|#.*canary.*)[ \t]*\n)+\s*/i;
const IGNORED = ['.DS_Store', '__pycache__'];

const word = z.string().trim().toLowerCase();
const seconds = z.coerce.number().positive().max(2_000_000);
const envSchema = z.record(z.string(), z.string()).default({});
const phase = {
  network_mode: word.pipe(z.enum(['public', 'no-network', 'allowlist'])).optional(),
  user: z.union([z.string(), z.number()]).optional(),
};
const configSchema = z.object({
  metadata: z.object({ split: word.optional(), category: z.unknown().optional() }).prefault({}),
  agent: z.object({ ...phase, timeout_sec: seconds.optional() }).prefault({}),
  verifier: z.looseObject({ ...phase, timeout_sec: seconds.default(600), env: envSchema }).prefault({}),
  solution: z.object({ env: envSchema }).prefault({}),
  environment: z
    .looseObject({
      network_mode: phase.network_mode,
      allow_internet: z.boolean().optional(),
      docker_image: z.string().regex(/^\S+$/, 'must be the name of an image').optional(),
      build_timeout_sec: seconds.default(600),
      workdir: z.string().refine(isAbsolute, 'must be an absolute path').optional(),
      memory_mb: z.coerce.number().optional(),
      os: word.default('linux'),
      env: envSchema,
    })
    .prefault({}),
  steps: z.unknown().optional(),
});
export type TaskConfig = z.infer<typeof configSchema>;

export interface HarborTask {
  folder: string;
  config: TaskConfig;
  task: Task;
  /** `dev` for a task that names none. */
  split: string;
  /** Of `environment/`. */
  environmentHash: string;
  /** What it needs that twoloop does not offer, by name. */
  unsupported: string[];
}

export function networkOf({ environment }: TaskConfig, own?: string): string {
  return own ?? environment.network_mode ?? (environment.allow_internet === false ? 'no-network' : 'public');
}

const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/** The argument of the last such instruction in the last stage of the task's own Dockerfile. */
function instructionIn(folder: string, name: 'USER' | 'ENTRYPOINT'): string | undefined {
  const path = join(folder, 'environment/Dockerfile');
  // A comment, a continued line or a here-document holds no instruction, even if it starts with "from" or "user".
  const stages = (existsSync(path) ? readText(path, { lenient: true }) : '')
    .replace(/^[ \t]*#.*\r?\n/gm, '')
    .replace(/\\[ \t]*\r?\n/g, ' ')
    .replace(/<<-?["']?(\w+)[^]*?^\t*\1$/gm, '')
    .split(/^[ \t]*FROM\s/im);
  return [...stages.at(-1)!.matchAll(new RegExp(`^[ \\t]*${name}[ \\t]+(.*\\S)`, 'gim'))].at(-1)?.[1];
}

/** `imageUser` is a Dockerfile's `USER`, which holds where the settings name none. */
export const runsAsRoot = ({ agent, verifier }: TaskConfig, imageUser: string = 'root'): boolean =>
  [agent, verifier].every(({ user = imageUser }) => /^(0|root)(:|$)/.test(String(user)));

function unsupportedIn(folder: string, config: TaskConfig): string[] {
  const { agent, verifier, environment, steps } = config;
  const files = existsSync(join(folder, 'environment')) ? readdirSync(join(folder, 'environment')) : [];
  const needs = {
    'a compose file': files.some((name) => COMPOSE_FILE.test(name)),
    steps,
    GPUs: environment.gpus,
    'a TPU': environment.tpu,
    'MCP servers': environment.mcp_servers,
    'a health check': environment.healthcheck,
    'an ENTRYPOINT': (instructionIn(folder, 'ENTRYPOINT') ?? '[]') !== '[]',
    skills: environment.skills_dir,
    [`the system ${environment.os}`]: environment.os !== 'linux',
    'a separate environment for its tests': verifier.environment ?? verifier.environment_mode === 'separate',
    'a list of allowed hosts': [agent, verifier].some(
      (one) => networkOf(config, one.network_mode) === 'allowlist',
    ),
    'a user other than root': !runsAsRoot(config, instructionIn(folder, 'USER')),
  };
  return Object.entries(needs).flatMap(([name, value]) => (isSet(value) ? name : []));
}

/** Of its files' names and contents, and which are executable. Links are as an episode gets them: followed, or kept. */
function hashOf(folder: string, links: 'followed' | 'kept'): string {
  const hash = createHash('sha256');
  for (const name of existsSync(folder) ? readdirSync(folder).sort() : []) {
    if (IGNORED.includes(name)) continue;
    const path = join(folder, name);
    const stats = links === 'followed' && existsSync(path) ? statSync(path) : lstatSync(path);
    hash.update(`\0${name}\0`);
    if (stats.isDirectory()) hash.update(hashOf(path, links));
    else if (stats.isSymbolicLink()) hash.update(readlinkSync(path));
    else hash.update(readFileSync(path)).update(stats.mode & constants.S_IXUSR ? '\0x' : '');
  }
  return hash.digest('hex');
}

function readConfig(path: string): TaskConfig {
  if (!existsSync(path)) throw new UsageError(`${path} is missing. Add it; it may be empty.`);
  const text = readText(path);
  let parsed: unknown;
  try {
    parsed = parse(text);
  } catch (error) {
    throw new UsageError(`${path} is not valid TOML. Correct it: ${messageOf(error)}`);
  }
  return validate(configSchema, parsed, path);
}

export function readTask(folder: string): HarborTask {
  const config = readConfig(join(folder, TASK_FILE));
  const { metadata, agent, verifier, environment } = config;
  if (environment.workdir) environment.workdir = resolve(environment.workdir);
  const unsupported = unsupportedIn(folder, config);
  const isRunnable = unsupported.length === 0;
  const scenario = isRunnable ? readText(join(folder, 'instruction.md')).replace(CANARY, '').trim() : '';
  if (isRunnable && scenario === '')
    throw new UsageError(`${join(folder, 'instruction.md')} is empty. Write the task in it.`);
  if (isRunnable && !existsSync(join(folder, 'tests/test.sh')))
    throw new UsageError(
      `${folder} has no tests/test.sh. Add one that writes 0 or 1 to /logs/verifier/reward.txt.`,
    );
  const environmentHash = hashOf(join(folder, 'environment'), 'kept');
  const task: Task = {
    id: basename(folder),
    scenario,
    expected: [],
    outcomeOnly: true,
    communicate: [],
    family: (typeof metadata.category === 'string' && metadata.category) || null,
    heldout: metadata.split === 'heldout',
    passesIdle: null,
    timeoutS: agent.timeout_sec,
    filesHash: digestOf([
      environmentHash,
      hashOf(join(folder, 'tests'), 'followed'),
      agent,
      verifier,
      environment,
    ]),
    source: null,
  };
  return { folder, config, task, split: metadata.split ?? 'dev', environmentHash, unsupported };
}
