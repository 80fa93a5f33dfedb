/** Which data folder tau2 is pointed at, and whether it is the pinned one. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../../src/util/errors.js';
import { AIRLINE_FOLDER, cacheFolder, isPinned, PINNED_FILES } from '../data/folder.js';
import { locate } from './python.js';

/** People also name the checkout, `tau2/`, or a domain's own folder. */
function dataRoot(given: string, source: string): string {
  const folder = locate(given);
  if (!existsSync(folder)) throw new UsageError(`There is no folder ${folder}. Check ${source}.`);
  const places = ['.', 'data', '..', '../..', '../../..'].map((place) => join(folder, place));
  return places.find((place) => existsSync(join(place, 'tau2/domains'))) ?? folder;
}

/**
 * The folders to try, in order; `null` is that of tau2's own checkout. `--data` stands alone, but
 * `TAU2_DATA_DIR` is often the airline's download, which must not hide the other domains.
 */
export function dataFolders(flag: string | undefined): (string | null)[] {
  if (flag) return [dataRoot(flag, '--data')];
  const named = process.env.TAU2_DATA_DIR?.trim();
  return [...(named ? [dataRoot(named, 'TAU2_DATA_DIR')] : []), null, cacheFolder()];
}

export function holdsPinnedAirline(folder: string): boolean {
  return Object.entries(PINNED_FILES)
    .filter(([file]) => file.startsWith(AIRLINE_FOLDER))
    .every(([file, hash]) => isPinned(join(folder, file), hash));
}
