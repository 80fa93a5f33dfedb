/** What was done to a folder since it was copied. */
import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import type { Changes } from '../../records/episode.js';
import { statsOf } from '../isolation/project.js';

const MAX_FILES = 200;
const MAX_FILE_BYTES = 8 * 2 ** 20;
const MAX_PATCH_CHARACTERS = 32 * 1024;
const MAX_TOTAL_CHARACTERS = 256 * 1024;
const MAX_CHANGED_LINES = 1000;
/** Tools write these in bulk. Their files are listed after the rest. */
const GENERATED = /(^|\/)(\.git|node_modules|\.venv|__pycache__)\//;

/** Each file's and link's path in the folder, with what any write to it changes. */
export type FileVersions = Map<string, string>;

export async function fileVersionsIn(root: string): Promise<FileVersions> {
  const versions: FileVersions = new Map();
  const folders = [''];
  for (const folder of folders) {
    const names = await readdir(join(root, folder)).catch(() => []);
    const found = await Promise.all(names.map((name) => lstat(join(root, folder, name)).catch(() => null)));
    for (const [index, stats] of found.entries()) {
      const path = join(folder, names[index]!);
      if (stats?.isDirectory()) folders.push(path);
      else if (stats) versions.set(path, [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join());
    }
  }
  return versions;
}

/** A link is not followed. `null` for what cannot be read, or is too large. */
function contentOf(path: string, stats: Stats | undefined): Buffer | null {
  try {
    if (stats?.isSymbolicLink()) return Buffer.from(`link to ${readlinkSync(path)}\n`);
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : null;
  } catch {
    return null;
  }
}

function patchOf(before: Buffer | null, after: Buffer | null): string | null {
  if (!before || !after || ![before, after].every((bytes) => isUtf8(bytes) && !bytes.includes(0)))
    return null;
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES };
  const hunks = structuredPatch('', '', before.toString(), after.toString(), '', '', options)?.hunks;
  const lines = hunks?.flatMap(({ oldStart, oldLines, newStart, newLines, lines: body }) => [
    `@@ -${oldStart - Number(!oldLines)},${oldLines} +${newStart - Number(!newLines)},${newLines} @@`,
    ...body,
  ]);
  const patch = lines?.join('\n');
  return patch !== undefined && patch.length <= MAX_PATCH_CHARACTERS ? patch : null;
}

/** `origins` are the folders that were copied to `root`, in that order. */
export async function changesIn(
  root: string,
  before: FileVersions,
  origins: readonly string[],
): Promise<Changes> {
  const after = await fileVersionsIn(root);
  const touched = [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .sort((a, b) => Number(GENERATED.test(a)) - Number(GENERATED.test(b)) || (a < b ? -1 : 1));
  const changes: Changes = { files: [], more: 0 };
  let room = MAX_TOTAL_CHARACTERS;
  for (const path of touched) {
    const status = !before.has(path) ? 'added' : after.has(path) ? 'changed' : 'removed';
    const isListed = changes.files.length < MAX_FILES;
    if (!isListed && status !== 'changed') {
      changes.more++;
      continue;
    }
    const from = origins.map((origin) => join(origin, path)).findLast(statsOf) ?? '';
    const [was, is] = [statsOf(from), statsOf(join(root, path))];
    const old = status === 'added' ? Buffer.alloc(0) : contentOf(from, was);
    const now = status === 'removed' ? Buffer.alloc(0) : contentOf(join(root, path), is);
    if (status === 'changed' && old && now?.equals(old) && was?.mode === is?.mode) continue;
    const patch = isListed && room > 0 ? patchOf(old, now) : null;
    room -= patch?.length ?? 0;
    if (isListed) changes.files.push({ path, status, patch });
    else changes.more++;
  }
  return changes;
}
