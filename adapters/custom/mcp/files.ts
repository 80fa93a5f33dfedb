/** A folder as a state: each file's content under its path. */
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { isUtf8 } from 'node:buffer';
import { parseYaml } from '../../../src/store/yaml.js';
import { type JsonObject, tryParse } from '../../../src/util/json.js';

const MAX_READ_BYTES = 16 * 1024 * 1024;

/** Data is parsed, so that `ignore` reaches into it and its layout does not count. What does not parse is text. */
function contentOf(name: string, text: string): unknown {
  if (/\.ya?ml$/i.test(name)) {
    try {
      const { documents } = parseYaml(text, name);
      return documents.length === 1 ? documents[0] : documents;
    } catch {
      return text;
    }
  }
  if (!/\.(jsonl?|ndjson)$/i.test(name)) return text;
  const whole = /\.json$/i.test(name) ? tryParse(text) : undefined;
  if (whole !== undefined) return whole;
  const records = text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map(tryParse);
  return records.includes(undefined) ? text : records;
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return `sha256:${hash.digest('hex')}`;
}

/** An empty folder is `{}`. A link is not followed. `clean` is applied to all text. */
export async function readFolder(
  folder: string,
  clean: (text: string) => string,
  inner: string = '',
): Promise<JsonObject> {
  const entries: [string, unknown][] = [];
  for (const base of (await readdir(join(folder, inner))).sort()) {
    const name = join(inner, base);
    const path = join(folder, name);
    const stats = await lstat(path);
    if (stats.isDirectory()) {
      const inside = Object.entries(await readFolder(folder, clean, name));
      if (inside.length === 0) entries.push([`${name}/`, {}]);
      for (const entry of inside) entries.push(entry);
    } else if (stats.isSymbolicLink()) {
      entries.push([name, `link to ${clean(await readlink(path))}`]);
    } else if (stats.isFile()) {
      const bytes = stats.size <= MAX_READ_BYTES ? await readFile(path) : null;
      entries.push([
        name,
        bytes && isUtf8(bytes) ? contentOf(name, clean(new TextDecoder().decode(bytes))) : await hashOf(path),
      ]);
    }
  }
  return Object.fromEntries(entries);
}
