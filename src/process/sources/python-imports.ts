/** The files that a Python module imports. */
import { dirname, join, resolve } from 'node:path';
import { captured, filesUnder, isFile } from './files.js';

const IMPORT = /(?:^|[;:])[ \t]*import[ \t]+([\w., \t]+)/gm;
const FROM_IMPORT = /(?:^|[;:])[ \t]*from[ \t]+(\.*)([\w.]*)[ \t]+import[ \t]*(\([^)]*\)|[^\n;]*)/gm;
const BY_NAME = /\b(?:import_module|__import__|run_module)\(\s*([^\n]*)/g;
const PATH_CHANGE = /\bsys\.path\b.*/g;

const namesIn = (list: string): string[] => captured(list, /(?:^|[(,])\s*([\w.]+)/g);

/** Importing `a.b` runs the `__init__.py` of `a` too. */
export function moduleFiles(root: string, module: string): string[] {
  const parts = module.split('.').filter(Boolean);
  const stems = parts.map((_, index) => join(root, ...parts.slice(0, index + 1)));
  return stems.flatMap((stem) => [`${stem}.py`, join(stem, '__init__.py')]).filter(isFile);
}

/** The module that a `pyproject.toml` runs as the command `name`, if any. */
export function scriptModules(pyproject: string, name: string): string[] {
  const tables = captured(pyproject, /^\[(?:project|tool\.poetry)\.scripts\]((?:.*\r?\n(?!\[))*.*)/gm).join(
    '\n',
  );
  const entries = [...tables.matchAll(/^\s*['"]?([\w.-]+)['"]?\s*=\s*['"]([\w.]+):/gm)];
  return entries.flatMap(([, command, module]) => (command === name ? module! : []));
}

/** The folders that a module may add to `sys.path`: those it names there, from its own folder or one above. */
export function addedRoots(source: string, path: string, cwd: string): string[] {
  return (source.match(PATH_CHANGE) ?? []).flatMap((line) => {
    const named = captured(line, /['"]([^'"]+)['"]/g);
    const bases = [cwd, dirname(path), dirname(dirname(path))];
    return bases.flatMap((base) => [base, resolve(base, ...named)]);
  });
}

/** `roots` are the folders on `sys.path`. */
export function pythonImports(source: string, path: string, roots: readonly string[]): string[] {
  const code = source.replace(/^[ \t]*#.*|[ \t]#.*/gm, '').replaceAll('\\\n', ' ');
  const anywhere = (module: string): string[] => roots.flatMap((root) => moduleFiles(root, module));
  const fromImports = [...code.matchAll(FROM_IMPORT)].flatMap(([, dots = '', module = '', names = '']) => {
    const modules = [module, ...namesIn(names).map((name) => `${module}.${name}`)];
    if (dots === '') return modules.flatMap(anywhere);
    const base = resolve(dirname(path), '../'.repeat(dots.length - 1));
    return ['__init__', ...modules].flatMap((one) => moduleFiles(base, one));
  });
  const byName = captured(code, BY_NAME).flatMap((argument) => {
    const [, whole] = /^['"](\w[\w.]*)['"]\s*[,)]/.exec(argument) ?? [];
    if (whole) return anywhere(whole);
    const [, known] = /^f?['"](\w[\w.]*)\./.exec(argument) ?? [];
    const folders = known ? roots.map((root) => join(root, ...known.split('.'))) : [dirname(path)];
    return folders.flatMap((folder) => filesUnder(folder, '*.py'));
  });
  return [...captured(code, IMPORT).flatMap(namesIn).flatMap(anywhere), ...fromImports, ...byName];
}
