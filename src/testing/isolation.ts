import { spawnSync } from 'node:child_process';

/** Asked of bubblewrap itself, so that a fault in twoloop's own probe cannot skip a test. */
export const hasSandbox =
  spawnSync('bwrap', ['--unshare-pid', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;

export const hasBuilder = hasSandbox && spawnSync('buildah', ['--version']).status === 0;

/** The levels of isolation that this machine can test. */
export const LEVELS = hasSandbox ? ['sandbox', 'folders'] : ['folders'];
