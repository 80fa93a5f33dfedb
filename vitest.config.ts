import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';

const files = globSync('{src,harnesses,adapters,tasks,scripts}/**/*.test.ts');
const isSlow = (file: string): boolean =>
  file.startsWith('scripts/simulate') ||
  /testing\/(cli|runs|provider-runs|programs)\.js|'execa'|child_process/.test(readFileSync(file, 'utf8'));

/** `--mode quick` leaves out the simulations, and the files that start the CLI or another program. */
export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'quick' ? files.filter((file) => !isSlow(file)) : files,
    globalSetup: 'src/testing/setup.ts',
    // A guard against hangs, not a speed target: most tests start the real CLI.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
    // The quick files share their imports, which would otherwise take a quarter of their time.
    isolate: mode !== 'quick',
  },
}));
