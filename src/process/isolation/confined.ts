/**
 * What a model's shell sees of this machine: the system's programs and those that it is told of. It lists what
 * is shown and not what is hidden, since a credential can be anywhere.
 */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isWithin, realPathOf } from '../../util/paths.js';
import { entriesOf, statsOf } from './project.js';
import { covered, type Mount, readOnly } from './sandbox.js';

const SYSTEM = '/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /nix /gnu /snap /sys /home/linuxbrew'.split(' ');

export const isSystem = (path: string): boolean => /^\/(usr|s?bin|lib\w*|etc)(\/|$)/.test(path);

export const DEVICES: Mount[] = [
  ['--dev', '/dev'],
  ['--proc', '/proc'],
];

/** What other users may not read, such as /etc/shadow. */
function privateIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return [];
    if (!((statsOf(path)?.mode ?? 0o4) & 0o4)) return [path];
    return entry.isDirectory() ? privateIn(path) : [];
  });
}

let privateSettings: string[] | undefined;

/** Shows `shown` to read, without what is `hidden` in it. The longer path decides. */
export function mountsShowing(shown: readonly string[], hidden: readonly string[]): Mount[] {
  const rules = [
    ...shown.filter((path) => !hidden.includes(path)).map((path) => ({ path, isShown: true })),
    ...hidden.map((path) => ({ path, isShown: false })),
  ].sort((a, b) => a.path.length - b.path.length);
  const applied: typeof rules = [];
  for (const rule of rules) {
    const isShown = applied.findLast(({ path }) => isWithin(rule.path, path))?.isShown ?? false;
    if (isShown !== rule.isShown && existsSync(rule.path)) applied.push(rule);
  }
  return applied.map(({ path, isShown }) => {
    if (!isShown) return covered(path);
    // A link stays one, since a program finds its own files from where it really is.
    return statsOf(path)?.isSymbolicLink() ? ['--symlink', realPathOf(path), path] : readOnly(path);
  });
}

/** The system and `installs`, for a root that is otherwise empty. */
export function confinedMounts(installs: readonly string[], hidden: readonly string[]): Mount[] {
  privateSettings ??= process.getuid?.() === 0 ? privateIn('/etc') : [];
  const home = homedir() === '/' ? [] : [realPathOf(homedir())];
  return mountsShowing(
    [...SYSTEM, realPathOf('/etc/resolv.conf'), ...installs],
    [...hidden, ...home, ...privateSettings],
  );
}
