/** What a harness sees in its sandbox: the machine to read, and its own copy at the project's path. */
import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isWithin, packagePath } from '../../util/paths.js';
import { type Entry, entriesOf, isEnvFile, type Listing } from './project.js';
import { covered, machineMounts, type Mount, readOnly, writable } from './sandbox.js';
import type { Snapshot } from './snapshot.js';

/** Where a sandbox has the episode's `HOME` and `TMPDIR`. */
export const OWN_FOLDERS = '/tmp/twoloop';

/** A large entry is mounted beside its link, so that paths relative to it still hold. */
const mountPointOf = (path: string): string => join(dirname(path), `.large-${basename(path)}`);

/** What a sandbox's copy holds. The rest is mounted. */
export function mountable(listing: Listing): Listing {
  return new Map(
    [...listing].flatMap(([path, entry]): [string, Entry][] => {
      if (entry.kind === 'large') return [[path, { kind: 'symlink', target: mountPointOf(path) }]];
      return entry.kind === 'linked' ? [] : [[path, entry]];
    }),
  );
}

/** The entries of `folder` that any of `texts` leads into. */
function mentioned(folder: string, texts: readonly string[]): string[] {
  const rests = texts.flatMap((text) => text.split(`${folder}/`).slice(1));
  const names = rests.flatMap((rest) => [rest.split('/')[0]!, rest.split(/[/\s'":;]/)[0]!]);
  return [...new Set(names)].filter(Boolean).map((name) => join(folder, name));
}

const isInAny = (path: string, folders: readonly string[]): boolean =>
  folders.some((folder) => isWithin(path, folder));

/**
 * The machine, with `own` as `/tmp`. The real temporary folders hold other episodes, so of them the harness
 * sees only what its project, or its command and variables in `texts`, lead to.
 */
export function wholeMachine(
  { roots, listing, hidden, shared }: Snapshot,
  own: string,
  texts: readonly string[],
): Mount[] {
  const targets = [...listing.values()].flatMap((entry) => (entry.kind === 'symlink' ? entry.target : []));
  const leads = [...texts, ...targets, ...roots, packagePath(), process.execPath];
  const toCover = [...hidden].filter(
    (path) => existsSync(path) && !shared.includes(path) && !isInAny(path, roots),
  );
  return [
    ...machineMounts(),
    ...[...new Set(['/tmp', realpathSync(tmpdir())])].flatMap((folder) => [
      folder === '/tmp' ? writable(own, folder) : covered(folder),
      ...mentioned(folder, leads).map((path) => readOnly(path)),
    ]),
    ...toCover.map((path) => covered(path)),
  ];
}

/** What is the harness's own: the copy that `base` holds, what it shares, and its folders in `own`. */
export function ownMounts(
  { roots, listing, hidden, shared }: Snapshot,
  { base, own }: { base: string; own: string },
): Mount[] {
  const entries = [...listing];
  const linked = entries.flatMap(([path, { kind }]) => (kind === 'linked' ? path : []));
  const large = entries.flatMap(([path, { kind }]) => (kind === 'large' ? path : []));
  const uncopied = [...linked, ...large];
  const envFiles = uncopied
    .filter((path) => !shared.includes(path))
    .flatMap((path) => entriesOf(path).flatMap((found) => (found.isFile() ? join(path, found.name) : [])))
    .filter(isEnvFile);
  const toCover = [...hidden, ...envFiles].filter(
    (path) => existsSync(path) && !shared.includes(path) && isInAny(path, uncopied),
  );
  const placeOf = (path: string): string => {
    const top = large.find((one) => isWithin(path, one));
    return top ? mountPointOf(top) + path.slice(top.length) : path;
  };
  return [
    ...roots.filter((root) => !linked.includes(root)).map((root) => writable(base + root, root)),
    ...linked.map((path) => readOnly(path)),
    ...large.map((path) => readOnly(path, mountPointOf(path))),
    ...shared.map((path) => writable(path, placeOf(path))),
    ...toCover.map((path) => covered(path, placeOf(path))),
    ...shared.filter((path) => isInAny(path, toCover)).map((path) => writable(path, placeOf(path))),
    writable(join(own, 'twoloop'), OWN_FOLDERS),
  ];
}
