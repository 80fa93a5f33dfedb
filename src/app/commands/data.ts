import { resolve } from 'node:path';
import { download, UPSTREAM_URL } from '../../../adapters/tau2/data/download.js';
import {
  cacheFolder,
  PINNED_COMMIT,
  PINNED_FILES,
  PINNED_VERSION,
} from '../../../adapters/tau2/data/folder.js';
import type { Reporter } from '../../run/setup.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

export interface DataOptions extends SettingOptions {
  /** A mirror of tau2-bench's data folder. */
  from?: string;
}

export interface Download {
  folder: string;
  /** Whether that is the download cache, which runs find by themselves. */
  cached: boolean;
  commit: string;
  files: typeof PINNED_FILES;
  downloaded: string[];
}

/** Fills `data`, or else the cache. */
export async function fetchTau2Data({ data, from }: DataOptions, reporter: Reporter): Promise<Download> {
  const folder = data ? resolve(data) : cacheFolder();
  reporter.notice(`Getting the airline data of tau2-bench ${PINNED_VERSION} (Sierra Research, MIT licence).`);
  const source = from ?? (process.env.TWOLOOP_DATA_URL || UPSTREAM_URL);
  const downloaded = await download({ from: source, folder, replace: !data });
  if (!data && process.env.TAU2_DATA_DIR)
    reporter.notice('TAU2_DATA_DIR is set, and is used before this cache.');
  return { folder, cached: !data, commit: PINNED_COMMIT, files: PINNED_FILES, downloaded };
}

export async function data(options: DataOptions, reporter: Reporter): Promise<Download> {
  return fetchTau2Data({ data: (await loadSettings(options)).data, from: options.from }, reporter);
}
