import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import type { Redactor } from '../util/secrets.js';
import { writeFailure } from '../store/files.js';
import type { Log } from '../util/run-control.js';

/** `run.log`, as JSON lines. Writes are synchronous, so a killed run's log is complete. */
export function openLog(dir: string, redactor: Redactor): { log: Log; close(): void } {
  const path = join(dir, 'run.log');
  let file: number;
  try {
    file = openSync(path, 'a');
  } catch (error) {
    throw writeFailure(path, error);
  }
  const write = (line: string): void => {
    try {
      writeSync(file, redactor.text(line));
    } catch {
      // A full disk stops the run where it matters: at the next episode's file.
    }
  };
  return {
    log: pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime }, { write }),
    close: () => closeSync(file),
  };
}
