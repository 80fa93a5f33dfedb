/**
 * The project files that a command loads, found by reading its code. Watching it run would need a hook inside
 * the harness, which would add to the memory and time being measured, and would miss the branches not taken.
 */
import { realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join, relative, resolve, sep } from 'node:path';
import { isObject, type JsonObject, tryParse } from '../../util/json.js';
import { packagePath } from '../../util/paths.js';
import { isOutput, wordsOf } from '../command.js';
import { captured, filesUnder, isCode, isFile, isInput, isInstalled, textOf } from './files.js';
import { moduleAt, nodeImports, resolvedByNode } from './node-imports.js';
import { addedRoots, moduleFiles, pythonImports, scriptModules } from './python-imports.js';

const FILE_NAME = /['"`]([\w./ -]+\.\w+)['"`]/g;
/** A folder of prompts, named alone or before a computed file name. */
const PROMPT_FOLDER = /['"`]((?:[\w.-]+\/)*(?:prompts|templates))(?:\/[^'"`]*\{|\/?['"`])/g;
const COMMENT_OR_TYPES = /^\s*(\/\/|\/?\*|#|(import|export)\s+type\s)/;
const WRITES =
  /\b(writeFile|appendFile|createWriteStream|write_text)|\bopen\((.*,\s*)?(mode=)?['"][wax][bt+]*['"]/;
const READS = /\breadFile(Sync)?\([^)]*\)/g;
const SCRIPT_RUNNER = /^(npm|pnpm|yarn|bun|--run)$/;
/** What follows `--` is the script's own, and pnpm's `-w` means the root. */
const WORKSPACE = /(?<! -- .*| --|pnpm(?= -w)) (?:-w|--workspace|workspace|--filter|-F)[ =](\S+)/g;
const NODE_RUNNER = /^(node|tsx|bun|ts-node)$/;
const PYTHON = /^python[\d.]*$/;

const isOurs = (path: string): boolean => path.startsWith(packagePath('dist') + sep);

function manifestAt(path: string): JsonObject | undefined {
  const manifest = tryParse(textOf(path).trim());
  return isObject(manifest) ? manifest : undefined;
}

/** Where a command's scripts are: in the workspaces that it names, by path or by package name, else in `folder`. */
function packagesIn(words: readonly string[], folder: string): string[] {
  const names = captured(words.join(' '), WORKSPACE);
  if (names.length === 0) return [folder];
  const isNamed = (path: string): boolean =>
    names.some((name) => resolve(folder, name) === dirname(path) || manifestAt(path)?.name === name);
  const named = filesUnder(folder, 'package.json')
    .filter(isNamed)
    .map((path) => dirname(path));
  const hasWorkspaces =
    manifestAt(join(folder, 'package.json'))?.workspaces || isFile(join(folder, 'pnpm-workspace.yaml'));
  // Then the option is the script's or another program's, as in `| grep -F done`.
  if (named.length === 0 && !hasWorkspaces) return [folder];
  // Of several commands in a row, one may be for the root.
  return words.filter((word) => SCRIPT_RUNNER.test(word)).length > 1 ? [folder, ...named] : named;
}

class Walk {
  readonly found = new Set<string>();
  private readonly commands = new Set<string>();
  private readonly pythonRoots: Set<string>;

  constructor(
    private readonly cwd: string,
    pythonPath: string,
  ) {
    this.pythonRoots = new Set([cwd, join(cwd, 'src')]);
    this.addRoots(pythonPath, cwd);
  }

  /** A shell command, run in `start`. */
  command(text: string, start: string): void {
    if (this.commands.size === this.commands.add(`${start} ${text}`).size) return;
    let folder = start;
    const words = wordsOf(text);
    for (const [index, word] of words.entries()) {
      const previous = words[index - 1] ?? '';
      const isAfter = (program: RegExp): boolean =>
        words.slice(0, index).some((earlier) => program.test(basename(earlier)));
      const value = word.replace(/^[\w-]+=/, '').replace(/^\$\{?\w+\}?\//, './');
      if (/^(cd|--prefix|--cwd|--directory)$/.test(previous))
        folder = word.includes('$') ? folder : resolve(folder, word);
      else if (word.startsWith('PYTHONPATH=')) this.addRoots(word.slice('PYTHONPATH='.length), folder);
      else if (/^-[A-Zu]*m$/.test(previous)) this.pythonModule(word, folder);
      else if (isAfter(SCRIPT_RUNNER) && /^[\w:-]+$/.test(word))
        for (const home of packagesIn(words, folder)) this.packageScript(word, home);
      else if (/\s/.test(value) && !isFile(resolve(folder, value))) this.command(value, folder);

      for (const module of scriptModules(textOf(join(folder, 'pyproject.toml')), basename(word))) {
        this.file(join(folder, 'pyproject.toml'));
        this.pythonModule(module, folder);
      }

      const path = resolve(folder, value);
      // After a switch such as `--trace`, what looks like an output may be a program or a module.
      if (isOutput(words, index) && isInput(path)) continue;
      if (isCode(value) || isInput(value) || value.startsWith('./')) this.entry(path);
      if (isAfter(NODE_RUNNER)) this.entry(moduleAt(path) ?? resolvedByNode(path, path));
      if (isAfter(PYTHON)) this.entry(join(path, '__main__.py'));
      if (/^(-c|-e|--eval)$/.test(previous)) {
        const inline = join(folder, 'inline');
        if (isAfter(NODE_RUNNER)) this.files(nodeImports(word, inline));
        if (isAfter(PYTHON)) this.files(pythonImports(word, inline, [...this.pythonRoots, folder]));
      }
    }
  }

  private addRoots(list: string, folder: string): void {
    for (const root of list.split(delimiter).filter(Boolean)) this.pythonRoots.add(resolve(folder, root));
  }

  private pythonModule(module: string, folder: string): void {
    for (const root of this.pythonRoots.add(folder).add(join(folder, 'src')))
      this.files(moduleFiles(root, `${module}.__main__`));
  }

  private packageScript(name: string, folder: string): void {
    const path = join(folder, 'package.json');
    const manifest = manifestAt(path);
    const scripts = isObject(manifest?.scripts) ? manifest.scripts : {};
    const script = scripts[name] ?? (name === 'start' && manifest ? 'node server.js' : null);
    if (typeof script !== 'string') return;
    this.file(path);
    for (const one of [scripts[`pre${name}`], script]) if (typeof one === 'string') this.command(one, folder);
  }

  /** Python looks for imports beside the script that it was given. */
  private entry(path: string | undefined): void {
    if (path === undefined || !isFile(path)) return;
    if (!isCode(path) && !isInput(path) && !textOf(path).startsWith('#!')) return;
    this.pythonRoots.add(dirname(path));
    this.file(path);
  }

  private files(paths: readonly string[]): void {
    for (const path of paths) this.file(path);
  }

  private file(path: string): void {
    const real = realpathSync(path);
    if (
      isInstalled(relative(this.cwd, real)) ||
      isOurs(real) ||
      this.found.size === this.found.add(real).size
    )
      return;
    const source = textOf(real);
    const language =
      /\.(\w+)$/.exec(real)?.[1] ?? /^#!.*\b(node|python|(?:ba|z)?sh)[\d.]*\b/.exec(source)?.[1] ?? '';
    let loaded: string[] = [];
    if (/^(ba|z)?sh$/.test(language)) {
      const script = source
        .replace(/^\s*#.*/gm, '')
        .replace(/\$\(dirname [^)]*\)|\$\{0%\/\*\}/g, dirname(real));
      for (const folder of [this.cwd, dirname(real)]) this.command(script, folder);
    } else if (/^py(thon)?$/.test(language)) {
      for (const root of addedRoots(source, real, this.cwd)) this.pythonRoots.add(root);
      loaded = [...pythonImports(source, real, [...this.pythonRoots]), ...this.mentioned(source, real)];
    } else if (/^([cm]?[jt]sx?|node)$/.test(language)) {
      loaded = [...nodeImports(source, real), ...this.mentioned(source, real)];
    }
    this.files(loaded);
  }

  /** Prompts and settings that it reads, and scripts that it starts. A name may be joined to a folder that is named apart. */
  private mentioned(source: string, path: string): string[] {
    const lines = source.split('\n').filter((line) => !COMMENT_OR_TYPES.test(line));
    const written = new Set(
      lines
        .filter((line) => WRITES.test(line))
        .flatMap((line) => captured(line.replace(READS, ''), FILE_NAME)),
    );
    return lines.flatMap((line) => {
      const folders = captured(line, /['"]([\w./-]+)['"]/g);
      const bases = [dirname(path), this.cwd].flatMap((base) => [
        base,
        ...folders.map((one) => resolve(base, one)),
      ]);
      const named = captured(line, FILE_NAME)
        .filter((name) => !written.has(name))
        .flatMap((name) => bases.map((base) => resolve(base, name)).find(isFile) ?? []);
      const inFolders = (WRITES.test(line) ? [] : captured(line, PROMPT_FOLDER)).flatMap((name) =>
        [dirname(path), this.cwd].flatMap((base) => filesUnder(resolve(base, name), '*')),
      );
      return [...named, ...inFolders].filter((found) => isCode(found) || isInput(relative(this.cwd, found)));
    });
  }
}

/** By their names from `cwd`. `env` is the harness's whole environment, as far as it can name files. */
export function filesLoadedBy(
  command: string,
  cwd: string,
  env: Record<string, string>,
): Record<string, string> {
  const root = realpathSync(cwd);
  const walk = new Walk(root, env.PYTHONPATH ?? process.env.PYTHONPATH ?? '');
  for (const text of [command, ...Object.values(env)]) walk.command(text, root);
  return Object.fromEntries([...walk.found].sort().map((path) => [relative(root, path), path]));
}
