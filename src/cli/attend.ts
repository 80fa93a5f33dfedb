import { EXIT } from '../util/errors.js';
import type { CommandHandler } from './command.js';
import type { Outcome } from '../app/compare.js';
import { showFinished } from '../app/finish.js';
import type { Launch } from '../app/launch.js';
import { notify } from './output.js';
import { stderrReporter } from './progress.js';

/** npm passes on a Ctrl-C that the terminal has delivered already, and that is not a second one. */
const REPEAT_MS = 1000;

/** Makes a command of something that runs episodes: progress, Ctrl-C, the table and the exit status. */
export function attend(start: (launch: Launch) => Promise<Outcome>): CommandHandler {
  return async ({ flags, settings, json }) => {
    const reporter = stderrReporter();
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

    const outcome = await start({ flags, settings, reporter, signal: interrupt.signal }).catch(
      (error: unknown) => {
        if (!interrupt.signal.aborted) throw error;
        return null;
      },
    );
    if (outcome === null) return EXIT.interrupted;
    showFinished(outcome, json);
    if (outcome.advice !== null) notify(outcome.advice);
    return outcome.status;
  };
}
