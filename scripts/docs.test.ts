/** The manual's links, and the pages that sources name, lead somewhere. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { packagePath } from '../src/util/paths.js';

const read = (file: string) => readFileSync(packagePath(file), 'utf8');
const proseOf = (page: string) => read(page).replace(/^```[^]*?^```/gm, '');
const filesLike = (...patterns: string[]) =>
  globSync(patterns, {
    cwd: packagePath(),
    dot: true,
    ignore: ['**/fixtures/**', 'tasks/code/*/*/**', 'tasks/code/*/*.md', '**/__pycache__/**'],
  });

const pages = filesLike('*.md', '{docs,src,harnesses,adapters,tasks,scripts}/**/*.md');
const sources = filesLike(
  '{src,harnesses,adapters,tasks,scripts,results/baseline,.ci,.github}/**',
  '!**/*.md',
);

/** As GitHub derives them from the headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

function resolves(target: string) {
  const [file, anchor] = target.split('#');
  return existsSync(packagePath(file)) && (anchor === undefined || anchorsOf(file).includes(anchor));
}

function expectAllToResolve(references: { from: string; target: string }[]) {
  expect(references.length).toBeGreaterThan(0);
  expect(references.filter(({ target }) => !resolves(target))).toEqual([]);
}

const linksOf = (from: string) =>
  [...proseOf(from).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => ({
    from,
    target: link.startsWith('#') ? from + link : join(dirname(from), link),
  }));

it('every relative link and anchor in a page resolves', () => expectAllToResolve(pages.flatMap(linksOf)));

it('the package holds all that its pages link to', () => {
  const packed = filesLike('README.md', ...JSON.parse(read('package.json')).files);
  const isPacked = (path: string) => packed.some((file) => file === path || file.startsWith(`${path}/`));
  const links = pages.filter(isPacked).flatMap(linksOf);
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter(({ target }) => !isPacked(target.split('#')[0]))).toEqual([]);
});

it('every source file that a page names exists', () =>
  expectAllToResolve(
    pages.flatMap((from) =>
      [...proseOf(from).matchAll(/`((?:src|harnesses|adapters|tasks|scripts)\/[\w./-]*)`/g)].map(
        ([, target]) => ({ from, target }),
      ),
    ),
  ));

it('every page that a source names exists', () =>
  expectAllToResolve(
    sources.flatMap((from) =>
      [...read(from).matchAll(/\b(?:docs|harnesses)\/[\w/-]+\.md(?:#[\w-]+)?/g)].map(([target]) => ({
        from,
        target,
      })),
    ),
  ));
