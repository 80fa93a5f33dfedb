import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { lazyDatabase } from '../../../adapters/tau2/results/domains.js';
import { type ImportedFile, importFile } from '../../../adapters/tau2/results/import-file.js';
import { manifestOf } from '../../../adapters/tau2/results/manifest.js';
import { UsageError } from '../../util/errors.js';
import type { Episode } from '../../records/episode.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions, Settings } from '../settings/schema.js';
import { episodeCache, makeRunDir, newRunId, type Run, saveEpisode, saveManifest } from '../../store/runs.js';
import { type Finished, finishRun } from '../finish.js';

/** A refused input leaves nothing behind. */
async function importRun(paths: string[], { out, data }: Settings): Promise<Run> {
  const runId = newRunId();
  const outIsNew = !existsSync(out);
  const dir = makeRunDir(out, runId);
  try {
    const database = lazyDatabase(data);
    const kept = episodeCache();
    const save = (episode: Episode): void => saveEpisode(dir, episode, kept);
    const files: ImportedFile[] = [];
    for (const [cell, path] of paths.entries()) files.push(await importFile(path, { cell, save, database }));
    const run = { dir, manifest: manifestOf(runId, files), kept };
    saveManifest(run);
    return run;
  } catch (error) {
    rmSync(dir, { recursive: true, force: true });
    try {
      if (outIsNew) rmdirSync(out);
    } catch {
      // Another run has begun to use it.
    }
    throw error;
  }
}

/** Stores tau2 result files as one run, with a cell for each, and summarises it. */
export async function audit(paths: string[], options: SettingOptions): Promise<Finished> {
  const settings = await loadSettings(options);
  if (paths.length === 0)
    throw new UsageError('There is nothing to audit. Give at least one tau2 result file.');
  return finishRun(await importRun(paths, settings));
}
