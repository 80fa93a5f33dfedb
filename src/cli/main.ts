#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, EXIT, TwoloopError } from '../util/errors.js';
import { notify } from './output.js';
import { buildProgram } from './program.js';

function statusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  if (error instanceof TwoloopError) {
    notify(`twoloop: ${error.message}`);
    return error.exitStatus;
  }
  // Not Node's status 1, which would read as a refusal or a regression.
  notify(
    `twoloop: internal error. Please report it.\n${error instanceof Error ? error.stack : String(error)}`,
  );
  return EXIT.inconclusive;
}

// A reader such as `head` may leave early, and a terminal may close. The run and its files go on.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE' && codeOf(error) !== 'EIO') process.exitCode = EXIT.inconclusive;
  });
}
process.on('uncaughtException', (error) => process.exit(statusOf(error)));

// V8 lets its heap reach four times the live data before collecting, so a long run's memory would creep up.
// Changing a flag slows the loading of Node's own modules, so a short command is left alone.
const tightenHeap = async (): Promise<void> =>
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=25');
setTimeout(() => void tightenHeap(), 3000).unref();

try {
  await buildProgram((status) => (process.exitCode ??= status)).parseAsync();
} catch (error) {
  process.exitCode = statusOf(error);
}
