/** Builds a Dockerfile once, and keeps its files unpacked under the hash of what it was built from. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { ContainerImage } from '../../records/workspace.js';
import { UsageError } from '../../util/errors.js';
import { cachePath } from '../../util/paths.js';
import { findProgram } from '../command.js';
import { remove } from '../isolation/copy.js';
import { runBriefly } from '../service.js';

/** Those that need no engine come first. */
const BUILDERS = ['buildah', 'podman', 'docker'];
const LOG_LINES = 15;

const configSchema = z.object({
  Env: z.array(z.string()).nullish(),
  WorkingDir: z.string().nullish(),
  User: z.string().nullish(),
});
const inspectedSchema = z.union([
  z.object({ OCIv1: z.object({ config: configSchema }) }).transform(({ OCIv1 }) => OCIv1.config),
  z.tuple([z.object({ Config: configSchema })]).transform(([{ Config }]) => Config),
]);

export interface ImageSource {
  /** Says what it is for, in a message. */
  subject: string;
  from: { context: string } | { name: string };
  /** Of all that it is built from. */
  hash: string;
  timeoutS: number;
}

const folderOf = ({ hash }: ImageSource): string => cachePath('images', hash.slice(0, 32));

export const isBuilt = (source: ImageSource): boolean => existsSync(folderOf(source));

/** Fills `folder` with `root` and `config.json`. */
async function build({ subject, from, hash, timeoutS }: ImageSource, folder: string): Promise<void> {
  const builder = BUILDERS.find((name) => findProgram(name, process.env.PATH ?? ''));
  if (!builder)
    throw new UsageError(`${subject} needs an image. Install buildah, podman or docker to build it.`);
  const run = (...args: string[]): ReturnType<typeof runBriefly> =>
    runBriefly([builder, ...args], { env: process.env, timeoutMs: timeoutS * 1000 });
  async function step(...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await run(...args);
    if (status === 0) return stdout;
    const log = `${stdout}\n${stderr}`.trim().split('\n').slice(-LOG_LINES).join('\n');
    const cause = status === null ? `did not finish (build_timeout_sec is ${timeoutS})` : 'failed';
    throw new UsageError(`${subject}: ${builder} ${cause}. Correct that, or leave the task out.\n${log}`);
  }
  const contextFrom = (name: string): string => {
    const context = mkdtempSync(join(folder, 'context-'));
    writeFileSync(join(context, 'Dockerfile'), `FROM ${name}\n`);
    return context;
  };

  const tag = `localhost/twoloop:${hash.slice(0, 32)}-${process.pid}`;
  await step('build', '--tag', tag, 'name' in from ? contextFrom(from.name) : from.context);
  try {
    const inspected = await step('inspect', '--type', 'image', tag);
    writeFileSync(join(folder, 'config.json'), JSON.stringify(inspectedSchema.parse(JSON.parse(inspected))));
    // Without the last two flags buildah keeps a container, and with it the image.
    const output = ['--output', `type=local,dest=${join(folder, 'root')}`, '--no-cache', '--force-rm'];
    await step('build', ...output, contextFrom(tag));
  } finally {
    await run('rmi', tag);
  }
}

export async function imageOf(source: ImageSource): Promise<ContainerImage> {
  const folder = folderOf(source);
  if (!isBuilt(source)) {
    mkdirSync(join(folder, '..'), { recursive: true });
    const draft = mkdtempSync(`${folder}.`);
    try {
      await build(source, draft);
      // Another run may have built it meanwhile.
      if (!isBuilt(source)) renameSync(draft, folder);
    } finally {
      remove(draft);
    }
  }
  const { Env, WorkingDir, User } = configSchema.parse(
    JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8')),
  );
  const variables = (Env ?? []).map((line) => line.split(/=(.*)/s, 2) as [string, string]);
  return {
    root: join(folder, 'root'),
    env: Object.fromEntries(variables),
    workdir: WorkingDir || '/',
    user: User || 'root',
  };
}
