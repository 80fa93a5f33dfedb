/** Runs `compare` on one task against a provider that a test has spoiled. */
import { cli, tempDir } from './cli.js';
import type { Imitation } from './imitations.js';
import { playing, type Reply, type Role } from './provider.js';
import { bundledTasks, provider } from './runs.js';

const tasks = await bundledTasks('dev3');
export const play = playing(tasks);
export const ONE_TASK = ['--tasks', tasks[0]!.id];
export const REFERENCE = ['--harness', 'reference'];

/** Gives `reply` to a role's first `times` requests. */
export const giving =
  (reply: Reply, times = Infinity, role: Role = 'agent'): Imitation =>
  (model) =>
  (seen) =>
    seen.role === role && seen.index < times ? reply : model(seen);

export async function compareOn(imitation: Imitation, flags = REFERENCE, files: Record<string, string> = {}) {
  const server = await provider(imitation(play));
  const cwd = tempDir(files);
  const again = (...args: string[]) => cli(args, { env: server.env, cwd });
  const result = await again('compare', ...server.flags, ...ONE_TASK, '--json', ...flags);
  const sentBy = (role: Role): any[] =>
    server.seen.filter((one) => one.role === role).map(({ sent }) => sent);
  return { server, result, again, sentBy };
}
