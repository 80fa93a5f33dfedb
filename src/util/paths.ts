import { existsSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(folder: string): string {
  const found = existsSync(join(folder, 'package.json')) || dirname(folder) === folder;
  return found ? folder : findRoot(dirname(folder));
}

const root = findRoot(dirname(fileURLToPath(import.meta.url)));

/** A file that ships with twoloop, whether this code runs from the sources or from the bundle. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

/** What twoloop keeps between runs, and can make again. */
export function cachePath(...parts: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'twoloop', ...parts);
}

export const VERSION = (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string })
  .version;

/** Whether `path` is `folder` or lies in it. Both are absolute. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(join(folder, '/'));

function statsAt(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Both follow links, and are false for a path that cannot be looked at. */
export const isFile = (path: string): boolean => statsAt(path)?.isFile() ?? false;
export const isFolder = (path: string): boolean => statsAt(path)?.isDirectory() ?? false;

/** Shells leave a `~` alone after a colon, and no shell reads the settings or `.env`. */
export const expandHome = (path: string): string => path.replace(/^~(?=\/|$)/, homedir());

/** Nearest first. */
export function ancestorsOf(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...ancestorsOf(dirname(path))];
}

/** Absolute and without symbolic links, as far as it exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return resolve(path);
  }
}

/** `text` with each of the paths in `moves`, and what lies in it, at its new place. */
export function replacePaths(text: string, moves: ReadonlyMap<string, string>): string {
  const paths = [...moves.keys()].sort((a, b) => b.length - a.length);
  const any = paths.map((path) => path.replace(/[^\w/]/g, '\\$&')).join('|');
  const whole = new RegExp(`(?<![\\w.-])(?:${any})(?!\\.?[\\w-])`, 'g');
  return paths.length === 0 ? text : text.replace(whole, (path) => moves.get(path)!);
}
