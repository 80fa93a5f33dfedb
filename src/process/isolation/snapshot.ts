/** A harness's project as it was when the run began. */
import { basename, dirname } from 'node:path';
import type { HarnessSpec } from '../../records/harness.js';
import { UsageError } from '../../util/errors.js';
import { isWithin, packagePath, realPathOf } from '../../util/paths.js';
import { isScript } from '../command.js';
import {
  addEntry,
  entryAt,
  isInstalled,
  type Listing,
  type ListingRules,
  listProject,
  MAX_EXTRA,
  MAX_PROJECT,
  projectOf,
  readContents,
  statsOf,
} from './project.js';

export interface Snapshot {
  /** The project, then that of each script which the command runs from elsewhere, if it is small. */
  roots: [string, ...string[]];
  listing: Listing;
  /** The real paths that no episode may read, and those that all may write. */
  hidden: ReadonlySet<string>;
  shared: string[];
}

async function listWhole(
  { name, cwd, sources }: HarnessSpec,
  rules: ListingRules,
  wanted: string[],
): Promise<Listing> {
  const hasSources = Object.keys(sources).length > 0 && rules.root !== '/';
  const listing =
    (await listProject(rules, MAX_PROJECT)) ??
    (hasSources ? await listProject({ ...rules, only: [cwd, ...wanted] }, MAX_PROJECT) : null);
  if (listing) return listing;
  throw new UsageError(
    `Each episode of ${name} gets a copy of its project, and ${rules.root} is too large for that (over ${MAX_PROJECT.files} ` +
      `files or ${MAX_PROJECT.mib} MiB). Run it from a folder of its own, or list its files in harnesses.${name}.sources.`,
  );
}

export async function takeSnapshot(harness: HarnessSpec, toHide: readonly string[]): Promise<Snapshot> {
  const { cwd, sources, named = {}, share = {} } = harness;
  const shared = Object.values(share);
  const database = shared.find((path) => /\.(db|sqlite3?)$/i.test(path) && !statsOf(path)?.isDirectory());
  if (database)
    throw new UsageError(
      `${database} cannot be shared alone, since a database keeps its journal beside it. ` +
        `Move it to a folder, and list that in harnesses.${harness.name}.share.`,
    );
  const isShared = (path: string): boolean => shared.some((folder) => isWithin(path, folder));
  const wanted = Object.values({ ...named, ...sources }).filter((path) => !basename(path).startsWith('.env'));
  const hidden = new Set(toHide.map(realPathOf).filter((path) => !isWithin(cwd, path)));
  const root = projectOf(cwd);
  const rules = { root, hidden, linked: new Set(shared) };
  const snapshot: Snapshot = { roots: [root], listing: new Map(), hidden, shared };
  const { roots, listing } = snapshot;
  const isInRoots = (path: string): boolean => roots.some((one) => isWithin(path, one));
  const add = (more: Listing): void => more.forEach((entry, path) => addEntry(listing, path, entry));

  add(isShared(root) ? new Map([[root, { kind: 'linked' }]]) : await listWhole(harness, rules, wanted));
  for (const script of Object.values(named).filter(isScript).map(realPathOf)) {
    if (isInRoots(script) || isShared(script) || isInstalled(script) || isWithin(script, packagePath()))
      continue;
    const other = projectOf(dirname(script));
    const files = await listProject({ ...rules, root: other }, MAX_EXTRA);
    if (!files) continue;
    roots.push(other);
    add(files);
  }
  // What the harness is told to use is there, even in a folder that was left out.
  addEntry(listing, cwd, { kind: 'folder' });
  for (const path of shared.filter(isInRoots)) addEntry(listing, path, { kind: 'linked' });
  for (const path of wanted.filter(isInRoots)) addEntry(listing, path, entryAt(path) ?? { kind: 'linked' });
  readContents(listing);
  return snapshot;
}
