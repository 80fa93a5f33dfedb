/** What a harness sees in its sandbox: the machine to read, and its own copy at the project's path. */
import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isWithin, packagePath } from '../../util/paths.js';
import { covered, machineMounts, type Mount, readOnly, writable } from './sandbox.js';
import type { Snapshot } from './snapshot.js';

/** Where a sandbox has the episode's `HOME` and `TMPDIR`. */
export const OWN_FOLDERS = '/tmp/twoloop';

/** The entries of `folder` that any of `texts` leads into. */
function mentioned(folder: string, texts: readonly string[]): string[] {
  const rests = texts.flatMap((text) => text.split(`${folder}/`).slice(1));
  const names = rests.flatMap((rest) => [rest.split('/')[0]!, rest.split(/[/\s'":;]/)[0]!]);
  return [...new Set(names)].filter(Boolean).map((name) => join(folder, name));
}

/**
 * `base` holds the copy, and `own` becomes `/tmp`. The real temporary folders hold other episodes, so of them
 * the harness sees only what its project, or its command and variables in `texts`, lead to.
 */
export function mountsFor(
  { roots, listing, hidden, shared }: Snapshot,
  { base, own }: { base: string; own: string },
  texts: readonly string[],
): Mount[] {
  const entries = [...listing];
  const linked = entries.flatMap(([path, { kind }]) => (kind === 'linked' ? path : []));
  const targets = entries.flatMap(([, entry]) => (entry.kind === 'symlink' ? entry.target : []));
  const leads = [...texts, ...targets, ...roots, packagePath(), process.execPath];
  const isInAny = (path: string, folders: readonly string[]): boolean =>
    folders.some((folder) => isWithin(path, folder));
  const toCover = [...hidden].filter(
    (path) => existsSync(path) && !shared.includes(path) && (isInAny(path, linked) || !isInAny(path, roots)),
  );
  return [
    ...machineMounts(),
    ...[...new Set(['/tmp', realpathSync(tmpdir())])].flatMap((folder) => [
      folder === '/tmp' ? writable(own, folder) : covered(folder),
      ...mentioned(folder, leads).map(readOnly),
    ]),
    ...roots.filter((root) => !linked.includes(root)).map((root) => writable(base + root, root)),
    ...linked.map(readOnly),
    ...shared.map((path) => writable(path)),
    ...toCover.map(covered),
    ...shared.filter((path) => isInAny(path, toCover)).map((path) => writable(path)),
    writable(join(own, 'twoloop'), OWN_FOLDERS),
  ];
}
