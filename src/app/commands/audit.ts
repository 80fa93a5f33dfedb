import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { importPaths } from '../../../adapters/audit/import.js';
import { manifestOf } from '../../../adapters/audit/manifest.js';
import { GIVE_A_RESULT } from '../../../adapters/audit/split.js';
import { lazyDatabase } from '../../../adapters/tau2/results/domains.js';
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
    const kept = episodeCache();
    const save = (episode: Episode): void => saveEpisode(dir, episode, kept);
    const cells = await importPaths(paths, save, lazyDatabase(data));
    const run = { dir, manifest: manifestOf(runId, cells), kept };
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

/** Stores other tools' results as one run, and summarises it. */
export async function audit(paths: string[], options: SettingOptions): Promise<Finished> {
  const settings = await loadSettings(options);
  if (paths.length === 0) throw new UsageError(`There is nothing to audit. ${GIVE_A_RESULT}`);
  return finishRun(await importRun(paths, settings));
}
