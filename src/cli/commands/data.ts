import { resolve } from 'node:path';
import { download, UPSTREAM_URL } from '../../../adapters/tau2/data/download.js';
import {
  cacheFolder,
  PINNED_COMMIT,
  PINNED_FILES,
  PINNED_VERSION,
} from '../../../adapters/tau2/data/folder.js';
import { EXIT } from '../../util/errors.js';
import { counted } from '../../util/text.js';
import { FORMAT_VERSION } from '../../records/format.js';
import type { CommandHandler } from '../command.js';
import { notify, print, printJson } from '../output.js';

/** Fills `data`, or else the cache. */
export async function fetchTau2Data(
  data?: string,
  mirror?: string,
): Promise<{ folder: string; downloaded: string[] }> {
  const folder = data ? resolve(data) : cacheFolder();
  const from = mirror ?? (process.env.TWOLOOP_DATA_URL || UPSTREAM_URL);
  notify(`Getting the airline data of tau2-bench ${PINNED_VERSION} (Sierra Research, MIT licence).`);
  return { folder, downloaded: await download({ from, folder, replace: !data }) };
}

export const run: CommandHandler = async ({ settings, flags, json }) => {
  const { folder, downloaded } = await fetchTau2Data(settings.data, flags.from as string | undefined);
  if (json) {
    printJson({
      formatVersion: FORMAT_VERSION,
      folder,
      commit: PINNED_COMMIT,
      files: PINNED_FILES,
      downloaded,
    });
  } else {
    const done =
      downloaded.length > 0
        ? `Downloaded ${counted(downloaded.length, 'file')} into`
        : 'The data is already in';
    print(`${done} ${folder}. Every SHA-256 is the pinned one.`);
    print(`Next: twoloop compare --suite tau2-airline${settings.data ? ` --data ${folder}` : ''}`);
  }
  if (!settings.data && process.env.TAU2_DATA_DIR)
    notify('TAU2_DATA_DIR is set, and is used before this cache.');
  return EXIT.done;
};
