/** What the commands that make a run share: Ctrl-C, the table and the exit status. */
import type { Host } from '../app/experiment.js';
import type { Finished } from '../app/finish.js';
import type { RunResult } from '../app/run-plan.js';
import { renderAnswer } from '../present/views/answer.js';
import { renderSummary } from '../present/views/summary-text.js';
import type { Reporter } from '../run/setup.js';
import { EXIT } from '../util/errors.js';
import type { Flag, OutputOptions } from './command.js';
import { notify, print, printJson } from './output.js';

/** npm passes on a Ctrl-C that the terminal has delivered already, and that is not a second one. */
const REPEAT_MS = 1000;

export const VERBOSE: Flag = {
  syntax: '--verbose',
  about: 'print every check, statistic and finding, not only the answer',
};

/** The flags that were typed, unless some settings came from an earlier run. */
function ownFlags(): string[] | undefined {
  const [command, ...flags] = process.argv.slice(2);
  const isBorrowed = command === 'merge' || flags.some((flag) => /^--(resume|replay|reuse)\b/.test(flag));
  return isBorrowed ? undefined : flags;
}

export function showRun(
  { summary, report, unsaved, advice }: Finished & Partial<RunResult>,
  { json, verbose }: OutputOptions,
): void {
  if (json) printJson(summary);
  else if (verbose) print(`${renderSummary(summary)}\n`);
  else print(renderAnswer(summary, { flags: ownFlags(), isAdvised: Boolean(advice) }));
  if (report !== null) (json ? notify : print)(`Report: ${report}`);
  for (const text of [unsaved, advice]) if (text) notify(text);
}

/** Calls `work` with a signal that Ctrl-C aborts, and returns its exit status. */
export async function interruptibly(
  reporter: Reporter,
  work: (host: Host) => Promise<number>,
): Promise<number> {
  const interrupt = new AbortController();
  let firstMs = Infinity;
  const onSignal = (): void => {
    // The watchdog ends whatever an exit here leaves behind.
    if (performance.now() - firstMs > REPEAT_MS) process.exit(EXIT.interrupted);
    if (interrupt.signal.aborted) return;
    firstMs = performance.now();
    reporter.notice('Stopping. Finished episodes are saved. Press Ctrl-C again to leave at once.');
    interrupt.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return work({ ...reporter, signal: interrupt.signal }).catch((error: unknown) => {
    if (!interrupt.signal.aborted) throw error;
    return EXIT.interrupted;
  });
}
