/** A harness or a server given as a shell command: whether it can start, and which files it is made of. */
import { accessSync, constants, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { parse } from 'shell-quote';
import { globSync } from 'tinyglobby';
import { UsageError } from '../util/errors.js';
import { isFile } from '../util/paths.js';
import type { HarnessSpec } from '../records/harness.js';

const INTERPRETER = /^(node|deno|bun|tsx|npx|python[\d.]*|uv|(ba|da|z)?sh|env|java|ruby|perl)$/;
const SHELL_WORDS = /^(exec|exit|cd|eval|source|\.|:|set|trap|ulimit|export|read|wait|command|time|!)$/;
const SHELL_SYNTAX = /[;&|$`(){}*?\n]/;

export const isScript = (word: string): boolean => /^[^-].*\.([cm]?[jt]s|py|sh|rb|pl|jar)$/.test(word);

/** The words of a command, without the files that it redirects output to. No variable but `HOME` is known. */
function wordsOf(command: string): string[] {
  const tokens = parse(command, (name) => (name === 'HOME' ? homedir() : `$${name}`));
  return tokens.flatMap((token, index) => {
    const before = tokens[index - 1];
    const isRedirected = typeof before === 'object' && 'op' in before && before.op.includes('>');
    return typeof token === 'string' && !isRedirected ? token.replace(/^~(?=\/)/, homedir()) : [];
  });
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

/** Where a shell with this `PATH` finds a program. */
export function findProgram(program: string, path: string, cwd: string = '.'): string | undefined {
  const places = program.includes('/') ? [program] : path.split(delimiter).map((dir) => join(dir, program));
  return places.map((place) => resolve(cwd, place)).find(isExecutable);
}

/** Catches a mistyped program or script before anything is spent. Only a plain command can be checked. */
function assertStartable(name: string, command: string, cwd: string, path: string): void {
  if (SHELL_SYNTAX.test(command.replace(/'[^']*'/g, ''))) return;
  const [program, script] = wordsOf(command).filter((word) => !/^\w+=/.test(word));
  if (program === undefined) throw new UsageError(`Harness ${name} has no command. Write ${name}=COMMAND.`);
  if (!SHELL_WORDS.test(program) && !findProgram(program, path, cwd)) {
    const advice = isFile(resolve(cwd, program))
      ? `cannot be run as it is. Put its interpreter first, or make it executable and give its path`
      : 'was not found. Check the command and PATH';
    throw new UsageError(`Harness ${name}: "${program}" ${advice}.`);
  }
  if (
    INTERPRETER.test(basename(program)) &&
    script &&
    isScript(script) &&
    !existsSync(resolve(cwd, script))
  ) {
    throw new UsageError(`Harness ${name}: there is no file ${script} in ${cwd}. Check the command.`);
  }
}

/** The files that a command names, by the name that it gives them. */
export function filesNamedIn(command: string, cwd: string): Record<string, string> {
  const files: Record<string, string> = {};
  let folder = cwd;
  const words = wordsOf(command);
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1];
    if (previous === 'cd') folder = resolve(folder, word);
    const module = previous === '-m' && /^[\w.]+$/.test(word) ? word.replaceAll('.', '/') : null;
    const names = module
      ? globSync([`${module}.py`, `${module}/**/*.py`], { cwd: folder })
      : [word.replace(/^[\w-]+=/, '')];
    for (const name of names) {
      if (!INTERPRETER.test(basename(name)) && isFile(resolve(folder, name)))
        files[name] = resolve(folder, name);
    }
  }
  return files;
}

/** The files that the globs of the setting `where` match. One that matches nothing would guard nothing. */
export function filesMatching(where: string, globs: readonly string[], cwd: string): Record<string, string> {
  const ignore = ['**/node_modules/**', '**/__pycache__/**', '**/.git/**'];
  for (const glob of globs.filter((pattern) => !pattern.startsWith('!'))) {
    if (globSync(glob, { cwd, ignore }).length > 0) continue;
    throw new UsageError(`${where}: "${glob}" matches no file in ${cwd}. Correct or remove it.`);
  }
  const files = globs.length > 0 ? globSync([...globs], { cwd, ignore }) : [];
  return Object.fromEntries(files.map((file) => [file, resolve(cwd, file)]));
}

/** The files that the `!` globs among `globs` rule out. */
export function filesExcluded(globs: readonly string[], cwd: string): string[] {
  const negated = globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : []));
  return negated.length > 0
    ? globSync(negated, { cwd, absolute: true, dot: true, ignore: ['**/node_modules/**'] })
    : [];
}

export function commandHarness(
  name: string,
  command: string,
  cwd: string,
  path: string,
): Omit<HarnessSpec, 'name'> {
  assertStartable(name, command, cwd, path);
  return {
    argv: ['/bin/sh', '-c', command],
    command,
    cwd,
    env: {},
    sources: {},
    named: filesNamedIn(command, cwd),
  };
}
