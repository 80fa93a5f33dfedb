/**
 * What the sandboxes of one episode share: a network with only loopback, and a writable copy of an image.
 * An idle process holds them, and each sandbox is started inside its namespaces.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Server } from 'node:net';
import { bubblewrap, type Mount, writable } from '../isolation/sandbox.js';
import { findProgram } from '../command.js';
import { allowedEnvironment } from '../environment.js';
import { runBriefly, type Service, startService } from '../service.js';
import type { Argv } from '../tree.js';

const IS_ROOT = process.getuid?.() === 0;
/** Anyone else becomes root in a user namespace, as a container's user is. */
const AS_ROOT = IS_ROOT ? [] : ['--unshare-user', '--uid', '0', '--gid', '0'];
const MACHINE = writable('/');

/** A socket stays in the network where it was made, whoever accepts on it. */
const HAND_OVER = `const server = require('net').createServer();
server.listen(0, '127.0.0.1', () => process.send('', server, () => process.exit()));`;

/** A copy of `folder` at `at` that is kept in memory, and costs nothing until it is written to. */
export const overlay = (folder: string, at: string): Mount => ['--overlay-src', folder, '--tmp-overlay', at];

/** Older builds of bubblewrap and of Linux have no overlays. */
export async function canOverlay(folder: string): Promise<boolean> {
  const argv: Argv = [bubblewrap(), ...AS_ROOT, ...MACHINE, ...overlay(folder, folder), '/bin/sh', '-c', ':'];
  return (await runBriefly(argv, { timeoutMs: 30_000 })).status === 0;
}

export class Namespaces {
  private constructor(
    private readonly holder: Service,
    private readonly pid: string,
  ) {}

  static async open(mounts: readonly Mount[]): Promise<Namespaces> {
    const idle = ['/bin/sh', '-c', 'echo $$; read -r _'];
    const holder = startService({
      argv: [bubblewrap(), ...AS_ROOT, '--unshare-net', ...MACHINE, ...mounts.flat(), ...idle],
      env: allowedEnvironment(),
      maxRssMiB: Infinity,
    });
    const first = await Promise.race([once(holder.stdout, 'data'), holder.ended]);
    if (Array.isArray(first)) return new Namespaces(holder, String(first[0]).trim());
    throw new Error(`the workspace's sandbox ${first.description}: ${first.stderr.trim()}`);
  }

  /** `argv`, started inside them. With `hasNetwork` it keeps the machine's network. */
  enter(argv: Argv, hasNetwork: boolean): Argv {
    const user = IS_ROOT ? [] : ['--user', '--preserve-credentials'];
    const nsenter = findProgram('nsenter', process.env.PATH ?? '') ?? 'nsenter';
    return [nsenter, '--target', this.pid, ...user, '--mount', ...(hasNetwork ? [] : ['--net']), ...argv];
  }

  /** A socket that listens on that network's loopback. */
  listen(): Promise<Server> {
    const [program, ...args] = this.enter([process.execPath, '-e', HAND_OVER], false);
    const child = spawn(program, args, {
      env: allowedEnvironment(),
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    return new Promise((resolve, reject) => {
      child.once('message', (_, server) => resolve(server as Server));
      child.once('error', reject);
      child.once('close', () => reject(new Error("no port could be opened in the workspace's network")));
    });
  }

  close(): Promise<void> {
    return this.holder.stop();
  }
}
