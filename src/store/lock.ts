import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf, UsageError } from '../util/errors.js';
import { writeFailure } from './files.js';

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A killed runner stays a zombie until its parent collects it.
    return !(existsSync(`/proc/${pid}`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')));
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Keeps two runners on one machine out of one run, where each would pay for the same episodes. Its holder may take it again. */
export function lockRun(dir: string): () => void {
  const path = join(dir, 'run.lock');
  if (existsSync(path)) {
    const [pid, host] = readFileSync(path, 'utf8').trim().split(' ');
    if (host === hostname() && Number(pid) !== process.pid && isAlive(Number(pid))) {
      throw new UsageError(
        `Process ${pid} is still running this run. Wait for it, or delete ${path} if it is not.`,
      );
    }
    rmSync(path, { force: true });
  }
  const holder = `${process.pid} ${hostname()}\n`;
  try {
    writeFileSync(path, holder, { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw writeFailure(path, error);
    throw new UsageError('Another process has just started this run. Wait for it.');
  }
  return () => {
    if (existsSync(path) && readFileSync(path, 'utf8') === holder) rmSync(path, { force: true });
  };
}
