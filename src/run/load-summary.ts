import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { summarize } from '../analysis/summarize.js';
import { UsageError } from '../util/errors.js';
import { isObject } from '../util/json.js';
import { type Summary, summarySchema } from '../records/summary.js';
import { readJson, validateStored } from '../store/files.js';
import { episodesOf, findRun, type Run } from '../store/runs.js';
import { isFile } from '../util/paths.js';

function readSummary(path: string): Summary {
  const value = readJson(path);
  if (!isObject(value) || !('cells' in value)) {
    throw new UsageError(
      `${path} is not a twoloop summary. Give a run, or the summary.json of one. ` +
        'For a tau2 result file, run twoloop audit on it first.',
    );
  }
  const summary = validateStored(summarySchema, value, path);
  const damaged = summary.cells.find(({ episodes, planned }) => episodes.length !== planned);
  if (!damaged) return summary;
  throw new UsageError(
    `${path} lists ${damaged.episodes.length} of the ${damaged.planned} episodes of ${damaged.label}. ` +
      'Replace it with a whole summary.json.',
  );
}

/** A run's figures, with the run itself unless only its summary was given. */
export interface LoadedResults {
  path: string;
  summary: Summary;
  run: Run | null;
}

/**
 * A `RUN`, a summary file, or a folder that holds only a `summary.json`. A run is summarized again from
 * its episodes, since one that was killed has no summary or an old one.
 */
export function loadResults(out: string, name: string): LoadedResults {
  const given = name.trim();
  const stored = (path: string): LoadedResults => ({ path, summary: readSummary(path), run: null });
  if (isFile(given) && basename(given) !== 'run.json') return stored(given);
  const lone = [given, join(out, given)].find(
    (dir) => existsSync(join(dir, 'summary.json')) && !existsSync(join(dir, 'run.json')),
  );
  if (lone !== undefined) return stored(join(lone, 'summary.json'));
  if (!isFile(given) && /\.json$/i.test(given)) return stored(given);
  const run = findRun(out, given);
  return { path: run.dir, summary: summarize(run, episodesOf(run)), run };
}
