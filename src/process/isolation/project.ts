/** Which files of a harness's project its episodes get, read once into memory so that a later edit reaches none. */
import {
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ancestorsOf, isWithin, realPathOf } from '../../util/paths.js';
import { runBriefly } from '../service.js';

/**
 * `content` is what a read gives. A `linked` entry is not copied: episodes read the real one. Nor is a `large`
 * one, but episodes reach it through a symbolic link, which shows whether they used it.
 */
export type Entry =
  | { kind: 'file'; size: number; mode: number; mtime: Date; content?: Buffer }
  | { kind: 'symlink'; target: string; content?: Buffer }
  | { kind: 'large'; content?: Buffer }
  | { kind: 'folder' | 'linked' };

/** By real path. A folder comes before what it holds. */
export type Listing = Map<string, Entry>;

export interface Size {
  files: number;
  mib: number;
}

export const MAX_PROJECT: Size = { files: 20_000, mib: 256 };
/** What is copied of anything but the project proper, such as an ignored `dist`. */
export const MAX_EXTRA: Size = { files: 2000, mib: 64 };
const MAX_FILE_BYTES = 32 * 2 ** 20;

export const SCRATCH_PREFIX = 'twoloop-episodes-';
export const isEnvFile = (path: string): boolean => /^\.env(rc|[._-].*)?$|\.env$/i.test(basename(path));

export const isInstalled = (path: string): boolean =>
  /(^|\/)(node_modules|(site|dist)-packages)(\/|$)/.test(path);

/** Python reads a cached module in place of its source, which would then not count as read. */
const isLeftOut = (name: string): boolean =>
  name === '.git' || name === '__pycache__' || name.startsWith(SCRATCH_PREFIX);

/** The git checkout that holds `folder`, or else that folder. */
export function projectOf(folder: string): string {
  return [folder, ...ancestorsOf(folder)].find((place) => existsSync(join(place, '.git'))) ?? folder;
}

async function ignoredIn(root: string): Promise<Set<string>> {
  if (!existsSync(join(root, '.git'))) return new Set();
  const { stdout } = await runBriefly(
    ['git', 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'],
    { cwd: root, timeoutMs: 30_000 },
  );
  const folders = stdout.split('\0').filter((name) => name.endsWith('/'));
  return new Set(folders.map((name) => join(root, name.slice(0, -1))));
}

/** Nothing for a folder that this user may not read, which is all that the harness would get. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** `undefined` for what is gone, or out of reach. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function entryAt(path: string): Entry | undefined {
  const stats = statsOf(path);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return { kind: 'symlink', target: readlinkSync(path) };
  if (!stats.isFile()) return { kind: 'linked' };
  if (stats.size > MAX_FILE_BYTES) return { kind: 'large' };
  return { kind: 'file', size: stats.size, mode: stats.mode, mtime: stats.mtime };
}

/** Stands for the content of what is too large to read: each file's name, size and modification time. */
export function sizesAndTimesOf(path: string): string {
  const stats = statsOf(path);
  if (!stats?.isDirectory()) return `${basename(path)} ${stats?.size} ${stats?.mtimeMs}\n`;
  const names = entriesOf(path).flatMap(({ name }) => (isLeftOut(name) ? [] : name));
  return names
    .sort()
    .map((name) => sizesAndTimesOf(join(path, name)))
    .join('');
}

export interface ListingRules {
  root: string;
  /** Paths that are left out. */
  hidden: ReadonlySet<string>;
  /** Paths that are linked, whatever they hold. */
  linked: ReadonlySet<string>;
  /** With it, only these files are copied, and the folders that lead to none of them are linked. */
  only?: readonly string[];
}

/** `null` as soon as the folder is seen to hold more than `limit`. */
function list(start: string, limit: Size, rules: ListingRules, ignored: ReadonlySet<string>): Listing | null {
  const { hidden, linked, only } = rules;
  const listing: Listing = new Map();
  const folders = [start];
  let [files, bytes] = [0, 0];
  for (const folder of folders) {
    const entries = entriesOf(folder);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const isRun = has('run.json') && has('episodes');
    const holdsPackages = basename(folder) === 'node_modules' || has('pyvenv.cfg') || has('conda-meta');
    if (isRun && folder !== rules.root) continue;
    const isLinked = holdsPackages && folder !== rules.root;
    listing.set(folder, { kind: isLinked ? 'linked' : 'folder' });
    for (const found of isLinked ? [] : entries) {
      const path = join(folder, found.name);
      if (hidden.has(path) || isLeftOut(found.name)) continue;
      if (linked.has(path)) listing.set(path, { kind: 'linked' });
      else if (!found.isDirectory()) {
        if (only && found.isFile() && found.name !== 'package.json' && !only.includes(path)) continue;
        if (isEnvFile(path) && !statsOf(realPathOf(path))?.isDirectory()) continue;
        const entry = entryAt(path);
        if (entry) listing.set(path, entry);
        bytes += entry?.kind === 'file' ? entry.size : 0;
        if (++files > limit.files || bytes > limit.mib * 2 ** 20) return null;
      } else if (only && !only.some((file) => isWithin(file, path))) listing.set(path, { kind: 'linked' });
      else if (!ignored.has(path)) folders.push(path);
      else {
        const inner = list(path, MAX_EXTRA, rules, new Set());
        for (const [place, entry] of inner ?? [[path, { kind: 'large' }] as const]) listing.set(place, entry);
      }
    }
    if (folders.length > limit.files) return null;
  }
  return listing;
}

export async function listProject(rules: ListingRules, limit: Size): Promise<Listing | null> {
  return list(rules.root, limit, rules, await ignoredIn(rules.root));
}

/** Puts a new entry in, with the folders that lead to it. One behind a link is there already. */
export function addEntry(listing: Listing, path: string, entry: Entry): void {
  if (listing.has(path)) return;
  const folder = dirname(path);
  if (folder !== path) addEntry(listing, folder, { kind: 'folder' });
  if (folder === path || listing.get(folder)?.kind === 'folder') listing.set(path, entry);
}

/** A file that this user may not read is linked, so that the harness gets the same error. */
export function readContents(listing: Listing): void {
  for (const [path, entry] of listing) {
    try {
      if (entry.kind === 'file') entry.content = readFileSync(path);
      if (entry.kind === 'symlink')
        entry.content =
          entryAt(realPathOf(path))?.kind === 'file' ? readFileSync(path) : Buffer.from(entry.target);
    } catch {
      listing.set(path, { kind: 'linked' });
    }
  }
}
