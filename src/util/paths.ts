import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

export const VERSION = (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string })
  .version;
