/** Runs a command under bubblewrap: other processes are unseen, and only what is mounted for writing can be written. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { singleQuoted } from '../../util/text.js';
import { findProgram } from '../command.js';
import { runBriefly } from '../service.js';
import type { Argv } from '../tree.js';

/** One mount, as bubblewrap's arguments. A later one lies over an earlier one. */
export type Mount = readonly string[];
export const readOnly = (path: string, at: string = path): Mount => ['--ro-bind-try', path, at];
export const writable = (path: string, at: string = path): Mount => ['--dev-bind', path, at];
export const covered = (path: string, at: string = path): Mount =>
  statSync(path).isDirectory() ? ['--tmpfs', at] : ['--ro-bind', '/dev/null', at];

/** The machine's files to read, with its graphics cards. */
export function machineMounts(): Mount[] {
  const cards = readdirSync('/dev').filter((name) => /^(nvidia.*|dri|kfd)$/.test(name));
  const own = [readOnly('/'), ['--dev', '/dev'], ['--proc', '/proc']];
  return [...own, ...cards.map((name) => writable(`/dev/${name}`))];
}

/** Root keeps its way with files, and loses the power to mount, by which it could leave. */
const ROOT_POWERS = ['DAC_OVERRIDE', 'CHOWN', 'FOWNER', 'SETUID', 'SETGID'];

export interface SandboxOptions {
  /** It is started by the root of a user namespace. */
  isRoot?: boolean;
  /** What the command leaves running outlives it, until its tree is ended. */
  lingers?: boolean;
  /** The command is the sandbox's first process, which no other in it can kill. */
  isInit?: boolean;
}

function confinement({ isRoot, lingers, isInit }: SandboxOptions = {}): string[] {
  const powers = isRoot || process.getuid?.() === 0 ? ROOT_POWERS : [];
  return [
    '--unshare-pid',
    '--unshare-ipc',
    ...(lingers ? [] : ['--die-with-parent']),
    ...(isInit ? ['--as-pid-1'] : []),
    '--cap-drop',
    'ALL',
    ...powers.flatMap((name) => ['--cap-add', `CAP_${name}`]),
  ];
}

export const bubblewrap = (): string => findProgram('bwrap', process.env.PATH ?? '') ?? 'bwrap';

let fault: Promise<string | null> | undefined;

/** Why this machine has no sandbox; `null` when it has one. */
export function sandboxFault(): Promise<string | null> {
  const tryIt = async (): Promise<string | null> => {
    if (!existsSync(bubblewrap())) return 'bwrap is not on PATH';
    const argv: Argv = [bubblewrap(), ...confinement(), ...machineMounts().flat(), '/bin/sh', '-c', ':'];
    const { status, stderr } = await runBriefly(argv, { timeoutMs: 30_000 });
    return status === 0 ? null : stderr.trim() || 'bwrap did not finish';
  };
  return (fault ??= tryIt());
}

const ANNOUNCE = `echo >&4; exec 4>&-; read -r _ <&5
eval "$TWOLOOP_EXPORTS"; unset TWOLOOP_EXPORTS; exec "$@" 5<&-`;

/**
 * An environment that sets `env` only once inside a sandbox. A task's `PATH` or `LD_PRELOAD` must not reach
 * the programs that set the sandbox up.
 */
export function onceInside(env: Record<string, string>): Record<string, string> {
  const valid = Object.entries(env).filter(([name]) => /^[a-z_]\w*$/i.test(name));
  const exports = valid.map(([name, value]) => `export ${name}=${singleQuoted(value)}`);
  return { TWOLOOP_EXPORTS: exports.join('\n') };
}

/**
 * For `startTree` with `sandboxed`. Descriptor 3 gets the sandbox's pid, and 4 a line once it is set up. The
 * command starts when 5 is closed.
 */
export function inSandbox(argv: Argv, cwd: string, mounts: readonly Mount[], options?: SandboxOptions): Argv {
  const announce = ['/bin/sh', '-c', ANNOUNCE, 'sh'];
  return [
    bubblewrap(),
    ...confinement(options),
    ...mounts.flat(),
    '--chdir',
    cwd,
    '--info-fd',
    '3',
    ...announce,
    ...argv,
  ];
}
