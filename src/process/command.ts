/** A harness or a server given as a shell command: whether it can start, and which files it is made of. */
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { UsageError } from '../util/errors.js';
import type { HarnessSpec } from '../records/harness.js';
import { isCode, isFile, isSettingsOrPrompt } from './sources/files.js';

const INTERPRETER = /^(node|deno|bun|tsx|npx|python[\d.]*|uv|(ba|da|z)?sh|env|java|ruby|perl)$/;
const SCRIPT = /^[^-].*\.([cm]?[jt]s|py|sh|rb|pl|jar)$/;
const SHELL_WORDS = /^(exec|exit|cd|eval|source|\.|:|set|trap|ulimit|export|read|wait|command|time|!)$/;
const SHELL_SYNTAX = /[;&|$`(){}*?\n]/;

/** The words of a command, unquoted, without the files that it redirects output to. */
export function wordsOf(command: string): string[] {
  const words = command
    .replace(/\d?>>?\s*("[^"]*"|'[^']*'|\S+)/g, ' ')
    .match(/("[^"]*"|'[^']*'|\\.|[^\s;&|<()])+/g);
  return (words ?? []).map((word) =>
    word.replace(/^~(?=\/)/, homedir()).replace(/"([^"]*)"|'([^']*)'|\\(.)/g, '$1$2$3'),
  );
}

const OUTPUT_OPTION =
  /(^|[-_])(o|logs?|out|output|trace|cache|dump|save|record|pid|report|metrics|debug|transcript|history|stats)[-_]?(file|path|to)?$|^tee$/i;
/** Those that are no mere switch, as `--debug` may be, so the next word is theirs. */
const TAKES_A_PATH = /[-_](o|out|output)$|(file|path|to|^tee)$/i;
const OUTPUT_NAME = /(^|[/_.-])(logs?|traces?|output)[/.]/i;
const SCRATCH_NAME = /\.(log|out|err|pid|tmp|lock)(\.\d+)?$/i;

/** Whether the word at `index` seems to name a file that the command writes, going by its option or its name. */
export function isOutput(words: readonly string[], index: number): boolean {
  const [, own, name = ''] = /^(?:([\w-]+)=)?([^]*)$/.exec(words[index] ?? '') ?? [];
  const before = words[index - 1] === '-a' && words[index - 2] === 'tee' ? 'tee' : (words[index - 1] ?? '');
  const option = own ?? (/^(-[\w-]+|tee)$/.test(before) ? before : '');
  const isByOption = OUTPUT_OPTION.test(option);
  if (isSettingsOrPrompt(name))
    return isByOption && (own !== undefined || TAKES_A_PATH.test(option) || OUTPUT_NAME.test(name));
  return !isCode(name) && (isByOption || OUTPUT_NAME.test(name) || SCRATCH_NAME.test(name));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

/** Catches a mistyped program or script before anything is spent. Only a plain command can be checked. */
function assertStartable(name: string, command: string, cwd: string, path: string): void {
  if (SHELL_SYNTAX.test(command.replace(/'[^']*'/g, ''))) return;
  const [program, script] = wordsOf(command).filter((word) => !/^\w+=/.test(word));
  if (program === undefined) throw new UsageError(`Harness ${name} has no command. Write ${name}=COMMAND.`);
  const places = program.includes('/') ? [program] : path.split(delimiter).map((dir) => join(dir, program));
  if (!SHELL_WORDS.test(program) && !places.some((place) => isProgram(resolve(cwd, place)))) {
    const advice = isFile(resolve(cwd, program))
      ? `cannot be run as it is. Put its interpreter first, or make it executable and give its path`
      : 'was not found. Check the command and PATH';
    throw new UsageError(`Harness ${name}: "${program}" ${advice}.`);
  }
  if (
    INTERPRETER.test(basename(program)) &&
    script &&
    SCRIPT.test(script) &&
    !existsSync(resolve(cwd, script))
  ) {
    throw new UsageError(`Harness ${name}: there is no file ${script} in ${cwd}. Check the command.`);
  }
}

/** The files that a command names: those that it seems to write, or the others. */
export function filesNamedIn(command: string, cwd: string, { outputs = false } = {}): Record<string, string> {
  const files: Record<string, string> = {};
  let folder = cwd;
  const words = wordsOf(command);
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1];
    if (previous === 'cd') folder = resolve(folder, word);
    if (isOutput(words, index) !== outputs) continue;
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
  return negated.length > 0 ? globSync(negated, { cwd, ignore: ['**/node_modules/**'] }) : [];
}

export function commandHarness(
  name: string,
  command: string,
  cwd: string,
  path: string,
): Omit<HarnessSpec, 'name'> {
  assertStartable(name, command, cwd, path);
  const outputs = wordsOf(command)
    .filter((_, index, words) => isOutput(words, index))
    .map((word) => word.replace(/^[\w-]+=/, ''));
  const doubtfulOutputs = Object.entries(filesNamedIn(command, cwd, { outputs: true }))
    .filter(([file]) => !SCRATCH_NAME.test(file))
    .map(([file, place]) => ({ file, path: place, mtimeMs: statSync(place).mtimeMs }));
  return {
    argv: ['/bin/sh', '-c', command],
    command,
    cwd,
    env: {},
    sources: filesNamedIn(command, cwd),
    outputs,
    doubtfulOutputs,
  };
}
