/** Runs the CLI with the real agent programs. They contact their makers, so start them in no other way. */
import { delimiter } from 'node:path';
import { cli, type CliOptions } from './cli.js';
import { programsDir } from './outside.js';

/** `offline` lists the URLs of the test's own servers, which are all that it can reach. */
export function cliWithPrograms(args: string[], { env, offline = [], ...options }: CliOptions = {}) {
  const PATH = [`${programsDir}/bin`, process.env.PATH].join(delimiter);
  return cli(args, { ...options, offline, env: { PATH, ...env } });
}
