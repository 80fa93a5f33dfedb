import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,harnesses,adapters,tasks,scripts}/**/*.test.ts'],
    globalSetup: 'src/testing/setup.ts',
    // A guard against hangs, not a speed target: most tests start the real CLI.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
  },
});
