import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../util/errors.js';

/** Resolves `--output`. A page is renamed into place, so it must not land on a device, a pipe or a run's own records. */
export function pagePath(output: string, usualName: string): string {
  const found = existsSync(output) ? statSync(output) : null;
  if (found?.isDirectory() || output.endsWith('/')) return join(output, usualName);
  if (!/^-$|\.jsonl?$/i.test(output) && (found === null || found.isFile())) return output;
  throw new UsageError(`The page cannot go to ${output}. Give --output an HTML file, such as ${usualName}.`);
}
