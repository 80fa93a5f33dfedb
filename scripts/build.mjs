// Bundles the CLI, the library and each built-in harness into dist/. A harness starts once per
// episode, and one file loads several times faster than a tree of modules.
//   --if-stale   do nothing when no source is newer than the last build
//   --types      also write the declarations of the package's exports
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const STAMP = 'dist/.built';

/** @returns {boolean} */
function isStale() {
  if (!existsSync(STAMP)) return true;
  const builtMs = statSync(STAMP).mtimeMs;
  const sources = globSync(['{src,harnesses,adapters,tasks}/**', 'package*.json', 'scripts/build.mjs'], {
    ignore: ['**/*.test.ts', '**/__pycache__/**'],
  });
  return sources.some((file) => statSync(file).mtimeMs > builtMs);
}

/** @returns {Promise<void>} */
async function bundle() {
  const { build } = await import('esbuild');
  /** @type {import('esbuild').BuildOptions} */
  const node = { bundle: true, platform: 'node', format: 'esm', target: 'node20', outdir: 'dist' };
  const harnesses = globSync('harnesses/*/main.ts').map((file) => [file.replace('/main.ts', ''), file]);
  for (const folder of ['dist/chunks', 'dist/harnesses']) rmSync(folder, { recursive: true, force: true });
  await Promise.all([
    build({
      ...node,
      entryPoints: { cli: 'src/cli/main.ts', index: 'src/app/library.ts', reaper: 'src/process/reaper.ts' },
      splitting: true,
      chunkNames: 'chunks/[name]-[hash]',
      // The CommonJS packages in the bundle call require() for Node's own modules.
      banner: {
        js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
      },
    }),
    build({ ...node, entryPoints: { 'suite-host': 'adapters/custom/module/host.ts' }, external: ['zod'] }),
    build({ ...node, entryPoints: { client: 'harnesses/client.ts' } }),
    // CommonJS, because Node's module loader would add a seventh to the cost of a short episode.
    build({
      ...node,
      entryPoints: Object.fromEntries(harnesses),
      format: 'cjs',
      outExtension: { '.js': '.cjs' },
    }),
    build({
      entryPoints: globSync('src/present/report/page/main.ts').map((file) => ({
        in: file,
        out: 'report-page',
      })),
      bundle: true,
      minify: true,
      format: 'iife',
      target: 'es2022',
      outdir: 'dist',
    }),
  ]);
  writeFileSync(STAMP, '');
}

if (!process.argv.includes('--if-stale') || isStale()) await bundle();
if (process.argv.includes('--types')) {
  execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.types.json'], { stdio: 'inherit' });
}
