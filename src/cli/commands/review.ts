import type { ReviewOptions } from '../../app/commands/review.js';
import { renderTerminal } from '../../present/render/terminal.js';
import { reviewDocument } from '../../present/views/review-text.js';
import { EXIT } from '../../util/errors.js';
import { type Command, settingFlags } from '../command.js';
import { notify, print, printJson } from '../output.js';
import { interruptibly } from '../run-output.js';

export const review: Command<ReviewOptions> = {
  usage: 'review [run]',
  summary: "Have a model read a run's episodes for the policy, the assertions and the user's mistakes",
  flags: [
    ...settingFlags('graderModel'),
    { syntax: '--task <id>', about: 'only this task', repeatable: true },
    { syntax: '--harness <name>', about: 'only this harness (default: all but noop)', repeatable: true },
    ...settingFlags('baseUrl', 'api', 'apiKeyEnv', 'modelArgs', 'price', 'maxCost'),
    ...settingFlags('concurrency', 'retries', 'requestTimeout'),
  ],
  run: ([run = 'latest'], options, reporter) =>
    interruptibly(reporter, async (host) => {
      const app = await import('../../app/commands/review.js');
      const { review: result, report } = await app.review(run, options, host);
      if (options.json) printJson(result);
      else print(`${renderTerminal(reviewDocument(result))}\n`);
      (options.json ? notify : print)(`Report: ${report}`);
      if (host.signal?.aborted) return EXIT.interrupted;
      return result.complete ? EXIT.done : EXIT.inconclusive;
    }),
};
