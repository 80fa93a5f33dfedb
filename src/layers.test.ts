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

/** From the top. A folder imports only those in later rows. */
const LAYERS = [
  ['cli'],
  ['app'],
  ['present'],
  ['run'],
  ['analysis'],
  ['episode'],
  ['model'],
  ['process', 'store'],
  ['records'],
  ['util'],
  ['protocol.js'],
];
const folderOf = (path: string) => path.split('/')[1]!;
const layerOf = (folder: string) => LAYERS.findIndex((row) => row.includes(folder));

test('every folder of src has its layer', () => {
  const folders = globSync('*', { cwd: packagePath('src'), onlyDirectories: true }).map((name) =>
    name.slice(0, -1),
  );
  expect(folders.filter((folder) => layerOf(folder) < 0)).toEqual(['testing']);
});

test('a folder of src imports only the folders below it', () => {
  const upward = importsOf('src/*/**/*.ts').filter((edge) => {
    const [from, to] = edge.split(' -> ').map(folderOf);
    return edge.includes('-> src/') && from !== to && layerOf(to!) <= layerOf(from!);
  });
  expect(upward).toEqual([]);
});

test('only the application layer knows adapters and tasks', () => {
  expect(importsOf('src/**/*.ts', ['src/app/**']).filter((edge) => !edge.includes('-> src/'))).toEqual([]);
});

test('adapters and tasks know nothing of running or showing', () => {
  expect(
    importsOf('{tasks,adapters}/**/*.ts').filter((edge) => /-> src\/(cli|app|present|run)\//.test(edge)),
  ).toEqual([]);
});

test('harnesses know the protocol and nothing else', () => {
  expect(
    importsOf('harnesses/**/*.ts').filter((edge) => !/-> (harnesses\/|src\/protocol\.js)/.test(edge)),
  ).toEqual([]);
});

test('tasks and adapters share no code with a harness', () => {
  expect(importsOf('{tasks,adapters}/**/*.ts').filter((edge) => edge.includes('-> harnesses/'))).toEqual([]);
});
