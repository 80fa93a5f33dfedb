/** Which paths a program needs in order to run, so that a sandbox can show those and nothing around them. */
import { closeSync, existsSync, openSync, readlinkSync, readSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { ancestorsOf, isWithin, realPathOf } from '../../util/paths.js';
import { findProgram } from '../command.js';
import { entriesOf, statsOf } from './project.js';

/** What lies beside an install's `bin`. Not `share` or `etc`, which in `~/.local` hold logins. */
const PARTS = ['bin', 'lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];
const SYSTEM_PREFIXES = ['/', '/usr', '/usr/local'];
/** These name folders that hold logins too. `PATH` leads to their programs. */
const NOT_INSTALLS = /^(CARGO_HOME|PYTHONUSERBASE|XDG_\w+)$/;
const MAX_LINKS = 16;

/** The folders that come with a file or a folder. */
function installAround(path: string): string[] {
  // A global package holds its own dependencies. A project's lie beside it.
  const packages = /^.*?\/lib\/node_modules\/(@[^/]+\/)?[^/]+|^.*?\/node_modules(?=\/|$)/.exec(path)?.[0];
  if (packages) return [packages];
  const bin = [path, dirname(path)].find((folder) => basename(folder) === 'bin');
  if (!bin) return [path];
  const prefix = dirname(bin);
  if (!SYSTEM_PREFIXES.includes(prefix)) return PARTS.map((part) => join(prefix, part));
  // Such as /usr/bin/python3.11 and /usr/lib/python3.11.
  return path === bin ? [path] : [path, join(prefix, 'lib', basename(path))];
}

/** `path`, and each link on the way to the real file. */
function linkChain(path: string): string[] {
  const chain = [path];
  for (let last = path; chain.length < MAX_LINKS && statsOf(last)?.isSymbolicLink(); chain.push(last))
    last = resolve(realPathOf(dirname(last)), readlinkSync(last));
  return [...chain, realPathOf(path)];
}

/** The interpreter that a script's first line names, as `path` finds it. */
function interpreterOf(program: string, path: string): string | undefined {
  if (!statsOf(realPathOf(program))?.isFile()) return undefined;
  const [file, start] = [openSync(program, 'r'), Buffer.alloc(256)];
  const line = start.toString('utf8', 0, readSync(file, start));
  closeSync(file);
  const name = /^#! *(?:\S*\/env +(?:-\S+ +)*)?(\S+)/.exec(line)?.[1];
  return name && findProgram(name, path);
}

const isTooWide = (path: string): boolean =>
  [homedir(), tmpdir(), '/tmp'].some((one) => isWithin(realPathOf(one), realPathOf(path)));

function existing(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => existsSync(path) && !isTooWide(path));
}

/** The links among `path` and the folders above it, each where it really is. */
function linksOn(path: string): string[] {
  const links = [path, ...ancestorsOf(path)].filter((one) => statsOf(one)?.isSymbolicLink());
  return links.map((link) => join(realPathOf(dirname(link)), basename(link)));
}

/** What these programs or folders need, their interpreters included: real paths, and the links that lead to them. */
export function installsOf(programs: readonly string[], path: string): string[] {
  const all = programs.flatMap((program) => [program, interpreterOf(program, path) ?? []].flat());
  const parts = all.flatMap(linkChain).flatMap(installAround);
  return [...new Set([...existing(parts.map(realPathOf)), ...existing(parts).flatMap(linksOn)])];
}

const known = new Map<string, string[]>();

/** What the folders in variables such as `PATH` and `VIRTUAL_ENV` need. */
export function installsNamedBy(env: Record<string, string>): string[] {
  const values = Object.entries(env).flatMap(([name, value]) => (NOT_INSTALLS.test(name) ? [] : value));
  const paths = existing(values.flatMap((value) => value.split(delimiter)).filter(isAbsolute));
  return paths.flatMap((path) => {
    if (!known.has(path)) {
      // pipx, uv and npm put links in a `bin`, to installs that are elsewhere.
      const hasLinks = basename(path) === 'bin' && !['/', '/usr'].includes(dirname(path));
      const links = (hasLinks ? entriesOf(path) : []).filter((entry) => entry.isSymbolicLink());
      const programs = existing(links.map(({ name }) => join(path, name)));
      known.set(path, installsOf([path, ...programs], env.PATH ?? ''));
    }
    return known.get(path)!;
  });
}
