/** Children other than harnesses: a supervised helper that talks over pipes, and one-off commands. */
import type { Readable, Writable } from 'node:stream';
import { execa } from 'execa';
import { allowedEnvironment } from './environment.js';
import { startTree, type TreeOptions } from './tree.js';

interface ServiceEnd {
  reason: 'exit' | 'memory_limit';
  description: string;
  stderr: string;
}

export interface Service {
  readonly pid: number | undefined;
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Settles once the whole tree is gone. */
  readonly ended: Promise<ServiceEnd>;
  stop(): Promise<void>;
}

export function startService(options: Pick<TreeOptions, 'argv' | 'cwd' | 'env' | 'maxRssMiB'>): Service {
  let overLimit: string | undefined;
  const tree = startTree({
    ...options,
    piped: true,
    onMemoryLimit(peakMiB) {
      overLimit = `held ${Math.round(peakMiB)} MiB, over its limit of ${options.maxRssMiB}`;
    },
  });
  const ended = tree.exited.then(async (exit): Promise<ServiceEnd> => {
    await tree.end(0);
    const reason = overLimit ? 'memory_limit' : 'exit';
    return { reason, description: overLimit ?? exit.description, stderr: tree.output().stderr };
  });
  return {
    pid: tree.pid,
    // A write to a helper that has just died must not throw: `ended` tells the caller.
    stdin: tree.stdin!.on('error', () => {}),
    stdout: tree.stdout,
    ended,
    async stop() {
      await tree.end(500);
      await ended;
    },
  };
}

/** Runs a short command to its end. `status` is `null` when it could not start, timed out or was killed. */
export async function runBriefly(
  [program, ...args]: readonly [string, ...string[]],
  {
    cwd,
    env = allowedEnvironment(),
    timeoutMs,
  }: { cwd?: string; env?: NodeJS.ProcessEnv; timeoutMs: number },
): Promise<{ status: number | null; stdout: string; stderr: string }> {
  const result = await execa(program, args, {
    cwd,
    env,
    extendEnv: false,
    timeout: timeoutMs,
    stdin: 'ignore',
    maxBuffer: 16 * 1024 * 1024,
    reject: false,
    // Its signal handlers would leave SIGXFSZ fatal, where Node turns it into a failed write.
    cleanup: false,
  });
  const stderr = result.stderr || (result.exitCode === undefined ? (result.shortMessage ?? '') : '');
  return { status: result.exitCode ?? null, stdout: result.stdout ?? '', stderr };
}
