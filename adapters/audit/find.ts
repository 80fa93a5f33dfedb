/** Finds the runs that a path holds, other than tau2's. */
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../src/util/errors.js';
import { type FileKind, identify } from './identify.js';

/** A job or a trial is a folder. So is a run of Terminal-Bench's that has only its plan and its trials' files. */
export interface Found {
  kind: Exclude<FileKind, 'tau2'>;
  path: string;
}

const MAX_DEPTH = 6;
const isJson = (name: string): boolean => /^[^.].*\.json(\.gz)?$/i.test(name);
const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

function entriesOf(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => !/^(\.|node_modules$|__MACOSX$)/.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    throw new UsageError(`Cannot read ${folder}: ${messageOf(error)}. Check the path.`);
  }
}

export const foldersIn = (folder: string): string[] => entriesOf(folder).filter(isFolder);

async function findIn(folder: string, depth: number): Promise<Found[] | 'tau2'> {
  // One of our own runs, whose episodes are many. What it exported is audited by naming that folder.
  if (isFile(join(folder, 'run.json')) && isFolder(join(folder, 'episodes'))) return [];
  const files: Found[] = [];
  for (const path of entriesOf(folder).filter((one) => isJson(basename(one)) && isFile(one))) {
    const kind = await identify(path);
    if (kind === 'job' || kind === 'trial') return [{ kind, path: folder }];
    if (kind === 'tau2') {
      if (/^results\.json/i.test(basename(path))) return kind;
    } else if (typeof kind === 'string') files.push({ kind, path });
  }
  // Below a run of Terminal-Bench's, each trial has a file that repeats its part.
  const runs = files.filter(({ kind }) => kind === 'terminal-bench');
  if (runs.length > 0) return runs;
  if (files.some(({ kind }) => kind === 'terminal-bench-plan'))
    return [{ kind: 'terminal-bench-plan', path: folder }];
  for (const inner of depth < MAX_DEPTH ? foldersIn(folder) : []) {
    const found = await findIn(inner, depth + 1);
    if (found !== 'tau2') files.push(...found);
  }
  return files;
}

/** Empty when the path is left to tau2's reader, which also refuses what is no result at all. */
export async function findRuns(path: string): Promise<Found[]> {
  if (isFolder(path)) {
    const found = await findIn(path, 0);
    return found === 'tau2' ? [] : found;
  }
  // A pipe can be read only once.
  const kind = isFile(path) ? await identify(path) : null;
  if (kind instanceof UsageError) throw kind;
  if (kind === null || kind === 'tau2') return [];
  if (kind === 'terminal-bench') return [{ kind, path }];
  if (kind === 'terminal-bench-plan') return findRuns(dirname(path));
  if (kind !== 'atif') return [{ kind, path: dirname(path) }];
  // A trajectory has no reward, and the trial around it has.
  const trial = resolve(path, '../..');
  const result = join(trial, 'result.json');
  const isInTrial =
    resolve(path).endsWith('/agent/trajectory.json') &&
    isFile(result) &&
    (await identify(result)) === 'trial';
  return [isInTrial ? { kind: 'trial', path: trial } : { kind, path }];
}
