import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { runBriefly } from '../process/service.js';
import type { Manifest } from '../records/manifest.js';

const git = (...args: string[]): ReturnType<typeof runBriefly> =>
  runBriefly(['git', '--no-optional-locks', ...args], { timeoutMs: 30_000 });

/** The checkout around the working folder. A new file is uncommitted code too, unless it is in `out`. */
export async function gitState(out: string): Promise<Manifest['git']> {
  const top = await git('rev-parse', '--show-toplevel');
  if (top.status !== 0) return null;
  const results = relative(top.stdout, existsSync(out) ? realpathSync(out) : resolve(out));
  const excluded = results === '' || results.startsWith('..') ? [] : [`:(top,exclude,literal)${results}`];
  const status = await git('status', '--porcelain=v2', '--branch', '--', ':/', ...excluded);
  if (status.status !== 0) return null;
  return {
    commit: /^# branch\.oid (\w+)/m.exec(status.stdout)?.[1] ?? null,
    dirty: /^[^#]/m.test(status.stdout),
  };
}
