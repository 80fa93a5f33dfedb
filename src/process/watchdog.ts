/**
 * Nothing in a process that gets SIGKILL can clean up, so a shell waits outside for the runner's end of a
 * pipe to close. It holds under 2 MiB, and becomes the reaper only if trees were alive at that moment.
 */
import type { Socket } from 'node:net';
import { execa } from 'execa';
import { packagePath } from '../util/paths.js';
import { allowedEnvironment } from './environment.js';

const SCRIPT = 'while read -r line; do roots=$line; done; [ -z "$roots" ] || exec "$@" $roots';

export interface Watchdog {
  /** Tells it the roots of the living trees. 0 stands for one that is about to start. */
  watch(roots: readonly number[]): void;
}

export function startWatchdog(markerPrefix: string): Watchdog {
  const reaper = [process.execPath, packagePath('dist/reaper.js'), markerPrefix];
  const shell = execa('/bin/sh', ['-c', SCRIPT, 'twoloop-watchdog', ...reaper], {
    detached: true,
    cleanup: false,
    reject: false,
    stdout: 'ignore',
    stderr: 'ignore',
    extendEnv: false,
    env: { ...allowedEnvironment(), TWOLOOP_SAMPLER: process.env.TWOLOOP_SAMPLER },
  });
  shell.unref();
  (shell.stdin as Socket).on('error', () => {}).unref();
  // Pid 0 would name the kernel's own threads as a group.
  return { watch: (roots) => void shell.stdin.write(`${roots.map((root) => root || -1).join(' ')}\n`) };
}
