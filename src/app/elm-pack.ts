/** `elm:general` and `elm:PATH`: ELM with a pack that is named, in place of the one that it would pick. */
import { resolve } from 'node:path';
import { UsageError } from '../util/errors.js';
import { builtInSource, type HarnessSpec } from '../records/harness.js';
import { isFile, packagePath } from '../util/paths.js';

export const ELM_WITH_PACK = /^elm:(.+)$/i;

export function elmHarness(name: string, pack: string, cwd: string): Omit<HarnessSpec, 'name'> {
  const bundle = packagePath('dist', 'harnesses', 'elm.cjs');
  const spec = { command: `elm:${pack}`, cwd, env: {}, sources: { [builtInSource(name)]: bundle } };
  if (pack.toLowerCase() === 'general')
    return { ...spec, argv: [process.execPath, bundle, 'general'], builtIn: true };
  const file = resolve(cwd, pack);
  if (!/\.[cm]?js$/.test(pack) || !isFile(file)) {
    throw new UsageError(
      `Harness ${name}: there is no JavaScript file ${pack} in ${cwd}. Write elm:general, or the path of a pack, as in elm:./pack.mjs.`,
    );
  }
  return { ...spec, argv: [process.execPath, bundle, pack], named: { [pack]: file } };
}
