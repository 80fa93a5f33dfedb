/** The files that a JavaScript or TypeScript module imports. */
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import { captured, filesUnder, isFile } from './files.js';

const ENDINGS = ['', '.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.tsx', '.jsx', '.json'];
const COMMENT = /^\s*\/\/.*|^\s*\/\*[^]*?\*\//gm;
const TYPES_ONLY = /\b(?:import|export)\s+type\s[^;'"]*?\bfrom\s*['"][^'"]*['"]/g;
const LITERAL = /(?:\bfrom|\bimport|\b(?:import|require)\s*\()\s*(['"`])([^'"`\n$]+)\1(?!\s*\+)/g;
const REQUIRE_ALIAS = /(\w+)\s*=\s*(?:\w+\.)?createRequire\(/;
/** Captures the argument, as far as its line goes. */
const COMPUTED = /(?<![\w.])(?:import|require)\s*\(\s*(?!\s|(['"`])[^'"`\n$]+\1\s*[,)])([^\n;]*)/g;

/** As Node finds it, or as a TypeScript runner does, to which `./a.js` may mean `./a.ts`. */
export function moduleAt(path: string): string | undefined {
  const stems = [path, path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), join(path, 'index')];
  return stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending)).find(isFile);
}

function aliasesOf(specifier: string, importer: string): string[] {
  try {
    const tsconfig = getTsconfig(importer);
    return (tsconfig && createPathsMatcher(tsconfig)?.(specifier)) ?? [];
  } catch {
    return [];
  }
}

/** A package of the same workspace, a `#name` or a folder's `main`. */
export function resolvedByNode(specifier: string, importer: string): string | undefined {
  try {
    const found = createRequire(importer).resolve(specifier);
    return isFile(found) ? found : undefined;
  } catch {
    return undefined;
  }
}

function locate(specifier: string, importer: string): string | undefined {
  if (specifier.startsWith('node:')) return undefined;
  const places = /^[./]/.test(specifier)
    ? [resolve(dirname(importer), specifier)]
    : aliasesOf(specifier, importer);
  return places.map(moduleAt).find(Boolean) ?? resolvedByNode(specifier, importer);
}

export function nodeImports(source: string, path: string): string[] {
  const alias = REQUIRE_ALIAS.exec(source)?.[1] ?? 'require';
  const code = source
    .replace(COMMENT, '')
    .replace(TYPES_ONLY, '')
    .replace(new RegExp(`\\b${alias}\\(`, 'g'), 'require(');
  const named = captured(code, LITERAL).flatMap((specifier) => locate(specifier, path) ?? []);
  const computed = captured(code, COMPUTED).flatMap((argument) => {
    const folder = /['"`](\.[^'"`$]*\/)/.exec(argument)?.[1] ?? '.';
    return filesUnder(resolve(dirname(path), folder), '*.{js,mjs,cjs,ts,mts,cts}');
  });
  return [...named, ...computed];
}
