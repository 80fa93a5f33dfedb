import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { afterAll } from 'vitest';
import { packagePath } from '../util/paths.js';

const made: string[] = [];
afterAll(() => made.splice(0).forEach((dir) => rmSync(dir, { recursive: true, force: true })));

/** An empty folder, holding `files` if given, that is removed after the test file. */
export function tempDir(files: Record<string, string | Uint8Array> = {}): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'twoloop-test-')));
  made.push(dir);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

export interface CliOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Runs it with an empty `HOME` and no network, but for these servers on loopback, given by URL. */
  offline?: string[];
}

/** Starts the real CLI with none of the developer's keys, data or settings, in a new folder unless told one. */
export function startCli(args: string[], { cwd = tempDir(), env = {}, offline }: CliOptions = {}) {
  const ports = offline?.flatMap((url) => ['--port', new URL(url).port]);
  const wrapper = ports ? [packagePath('scripts/offline.mjs'), ...ports, '--', process.execPath] : [];
  return execa(process.execPath, [...wrapper, packagePath('dist/cli.js'), ...args], {
    cwd,
    reject: false,
    stdin: 'ignore',
    extendEnv: false,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, XDG_CACHE_HOME: join(cwd, '.cache'), ...env },
  });
}

/** Runs the real CLI to its end. `json` is its stdout, parsed. */
export async function cli(args: string[], { cwd = tempDir(), ...options }: CliOptions = {}) {
  const { exitCode, stdout, stderr } = await startCli(args, { cwd, ...options });
  return {
    status: exitCode,
    stdout,
    stderr,
    cwd,
    get json(): any {
      if (stdout === '') throw new Error(`The CLI exited ${exitCode} with no output:\n${stderr}`);
      return JSON.parse(stdout);
    },
  };
}
