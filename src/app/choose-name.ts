import { UsageError } from '../util/errors.js';
import { listed } from '../util/format.js';
import { findName } from '../util/text.js';

/** The task, trial or harness of a run that a flag names. */
export function chooseName(what: string, given: unknown, choices: readonly string[]): string {
  const found = findName(String(given), choices);
  if (found !== undefined) return found;
  throw new UsageError(
    `This run has no ${what} "${String(given)}". Choose from: ${listed([...new Set(choices)], 30)}.`,
  );
}
