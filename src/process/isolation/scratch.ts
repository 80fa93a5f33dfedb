import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { SCRATCH_PREFIX } from './project.js';

/** A job's SIGTERM reaches it too. The second try is for a harness that outlived a killed runner by a moment. */
const REMOVE = 'trap "" TERM; read -r _; rm -rf "$1" || { sleep 2; chmod -R u+rwx "$1"; rm -rf "$1"; }';

export interface Scratch {
  readonly path: string;
  remove(): Promise<void>;
}

/** A temporary folder. A shell removes it when its pipe closes, so also after the runner gets SIGKILL. */
export function makeScratch(): Scratch {
  const path = realpathSync(mkdtempSync(join(tmpdir(), SCRATCH_PREFIX)));
  const shell = execa('/bin/sh', ['-c', REMOVE, 'twoloop-cleaner', path], {
    detached: true,
    cleanup: false,
    reject: false,
    stdout: 'ignore',
    stderr: 'ignore',
    extendEnv: false,
    env: { PATH: `${process.env.PATH}:/usr/bin:/bin` },
  });
  return {
    path,
    async remove() {
      shell.stdin.end();
      await shell;
    },
  };
}
