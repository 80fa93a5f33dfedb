import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { packagePath } from './util/paths.js';

/** Each `file -> project file` import among the sources that match. */
function importsOf(pattern: string, ignore: string[] = []) {
  const files = globSync(pattern, {
    cwd: packagePath(),
    ignore: ['**/*.test.ts', '**/fixtures/**', '**/testing/**', ...ignore],
  });
  expect(files.length).toBeGreaterThan(0);
  return files.flatMap((file) =>
    [...readFileSync(packagePath(file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(
      ([, target]) => `${file} -> ${join(dirname(file), target)}`,
    ),
  );
}

test("only the CLI's wiring knows adapters and tasks", () => {
  expect(importsOf('src/**/*.ts', ['src/cli/**']).filter((edge) => !edge.includes('-> src/'))).toEqual([]);
});

test('harnesses know the protocol and nothing else', () => {
  expect(
    importsOf('harnesses/**/*.ts').filter((edge) => !/-> (harnesses\/|src\/protocol\.js)/.test(edge)),
  ).toEqual([]);
});

test('tasks and adapters share no code with a harness', () => {
  expect(importsOf('{tasks,adapters}/**/*.ts').filter((edge) => edge.includes('-> harnesses/'))).toEqual([]);
});
