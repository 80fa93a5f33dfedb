/** Hands each path to the reader of its format. */
import { dirname } from 'node:path';
import { UsageError } from '../../src/util/errors.js';
import { readJob, readTrial } from '../harbor/results/job.js';
import { readTerminalBench } from '../harbor/results/terminal-bench.js';
import { readTrajectories } from '../harbor/results/trajectories.js';
import type { Regrading } from '../tau2/results/domains.js';
import { importFile } from '../tau2/results/import-file.js';
import type { Destination, ImportedCell } from './cell.js';
import { findRuns, type Found } from './find.js';
import { importTrials, shareTaskIds, type Trial } from './trials.js';

function trialsOf(given: string, found: readonly Found[]): Trial[] {
  const trials = found.flatMap(({ kind, path }) => {
    if (kind === 'atif') return [];
    if (kind === 'job') return readJob(path);
    return kind === 'trial' ? readTrial(path) : readTerminalBench(path, given);
  });
  trials.push(...readTrajectories(found.filter(({ kind }) => kind === 'atif').map(({ path }) => path)));
  if (trials.some(({ read }) => read)) return trials;
  throw new UsageError(`${given} has no finished trial. Audit it once its run has some.`);
}

/**
 * What one path holds is pooled by agent and model, and two paths are never pooled, since naming both asks for
 * their comparison. The exception is single trials and trajectories, as a shell's `*` lists them.
 */
export async function importPaths(
  paths: readonly string[],
  save: Destination['save'],
  database: () => Regrading,
): Promise<ImportedCell[]> {
  const sources: { path: string; found: Found[] }[] = [];
  let singles: Found[] | undefined;
  for (const path of paths) {
    const found = await findRuns(path);
    const isSingle = found.length === 1 && (found[0]!.kind === 'trial' || found[0]!.kind === 'atif');
    if (isSingle && singles) singles.push(...found);
    else sources.push({ path: isSingle ? dirname(path) : path, found });
    if (isSingle) singles ??= found;
  }
  const trials = sources.map(({ path, found }) =>
    found.length === 0 ? [] : trialsOf(found.length === 1 ? found[0]!.path : path, found),
  );
  shareTaskIds(trials.flat());
  const cells: ImportedCell[] = [];
  for (const [index, { path, found }] of sources.entries()) {
    const to = { cell: cells.length, save };
    if (found.length === 0) cells.push(await importFile(path, to, database));
    else cells.push(...importTrials(path, trials[index]!, to));
  }
  return cells;
}
