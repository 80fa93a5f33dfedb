import { isUtf8 } from 'node:buffer';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { glob } from 'tinyglobby';
import { replacePaths } from '../../util/paths.js';

/** Copies a task's tests or solution, with `moves` made in their texts. bash cannot read a BOM or CRLF, so scripts lose those. */
export async function copyScripts(
  from: string,
  to: string,
  moves: ReadonlyMap<string, string>,
): Promise<void> {
  await cp(from, to, { recursive: true, dereference: true });
  for (const path of await glob(moves.size > 0 ? '**' : '**/*.sh', { cwd: to, absolute: true, dot: true })) {
    const bytes = await readFile(path);
    if (!isUtf8(bytes)) continue;
    const text = replacePaths(
      path.endsWith('.sh') ? new TextDecoder().decode(bytes).replaceAll('\r\n', '\n') : bytes.toString(),
      moves,
    );
    if (text !== bytes.toString()) await writeFile(path, text);
  }
}
