/** Where tau2-bench's data lives, and which version of it twoloop pins. */
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sha256 } from '../../../src/util/json.js';
import { cachePath } from '../../../src/util/paths.js';

export const PINNED_VERSION = 'v1.0.1';
export const PINNED_COMMIT = 'fc0055dc4e0a316c3f83133267fbd6faaa770992';

export const AIRLINE_FOLDER = 'tau2/domains/airline';
export const GUIDELINES_FILE = 'tau2/user_simulator/simulation_guidelines.md';

/** SHA-256 by path under the `data/` folder of the pinned commit. */
export const PINNED_FILES: Readonly<Record<string, string>> = {
  [`${AIRLINE_FOLDER}/db.json`]: '1af9fea6e03ca7ca15a22bb3fcaf3e351393e3fc9070b6777947da8996f7531b',
  [`${AIRLINE_FOLDER}/policy.md`]: '10dc0525421521208be39cee235bba84a16e2bcba9899eb93d92cd81d2f62fc4',
  [`${AIRLINE_FOLDER}/split_tasks.json`]: 'b22ced4d9a9850ac9aea31c53bdcb6d6009058140bd9acc7db37c1d36222ba8b',
  [`${AIRLINE_FOLDER}/tasks.json`]: 'ccd8ba737b4cc371415af70151187788f728d6108d0916e73bb4317b40542052',
  [GUIDELINES_FILE]: '740a29dfa64d7bc08eea3bf7493575b914a63f744acbaf7f199ee07eddaf72d3',
  'tau2/user_simulator/simulation_guidelines_tools.md':
    'cbf3d8a4d8642fd04e559862f1afef55d7dd4e6a7e727ca49e239023c599de0c',
};

export function isPinned(path: string, hash: string): boolean {
  try {
    return sha256(readFileSync(path)) === hash;
  } catch {
    return false;
  }
}

export function cacheFolder(): string {
  return cachePath(`tau2-${PINNED_COMMIT.slice(0, 12)}`);
}

/**
 * The data folder: `--data`, else `TAU2_DATA_DIR`, else the cache once it is whole, else `null`.
 * A folder that the user named is returned unchecked, so that reading it says what is wrong.
 */
export function findTau2Data(dataFlag: string | undefined): string | null {
  const named = dataFlag?.trim() || process.env.TAU2_DATA_DIR?.trim();
  if (named) return resolve(named);
  const cache = cacheFolder();
  return Object.keys(PINNED_FILES).every((file) => existsSync(join(cache, file))) ? cache : null;
}

/** The folder that holds the airline's files. People also name the checkout, `tau2/`, or that folder itself. */
export function findAirlineFolder(data: string): string | null {
  const places = [AIRLINE_FOLDER, `data/${AIRLINE_FOLDER}`, 'domains/airline', 'airline', '.'];
  const holdsData = (folder: string): boolean =>
    ['tasks.json', 'db.json'].some((file) => existsSync(join(folder, file)));
  return places.map((place) => join(data, place)).find(holdsData) ?? null;
}
