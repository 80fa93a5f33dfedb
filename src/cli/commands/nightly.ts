import type { NightlyOptions } from '../../app/commands/nightly.js';
import { renderTerminal } from '../../present/render/terminal.js';
import { renderAnswer } from '../../present/views/answer.js';
import { nightDocuments } from '../../present/views/nightly-text.js';
import { renderSummary } from '../../present/views/summary-text.js';
import { type Command, RUN_FLAGS } from '../command.js';
import { notify, print, printJson } from '../output.js';
import { interruptibly, VERBOSE } from '../run-output.js';
import { compare } from './compare.js';

export const nightly: Command<NightlyOptions> = {
  usage: 'nightly',
  summary: 'Run the tasks of a committed baseline, judge the run against it, and write JUnit and Markdown',
  flags: [
    {
      syntax: '--baseline <file>',
      about: 'the summary to judge against (default: baseline/summary.json in --out)',
    },
    { syntax: '--update', about: 'record the run as the new baseline' },
    ...compare.flags.filter(({ syntax }) => /^--(force|reuse) /.test(syntax)),
    VERBOSE,
    ...RUN_FLAGS,
  ],
  run: (_, options, reporter) =>
    interruptibly(reporter, async (host) => {
      const app = await import('../../app/commands/nightly.js');
      const night = await app.nightly(options, host);
      // In a terminal, what is printed last is what is seen.
      const { summary } = night;
      const run =
        summary &&
        (options.verbose
          ? renderSummary(summary)
          : renderAnswer(summary, { isAdvised: true, isNightly: true }));
      if (options.json) printJson(night);
      else print(`${run ? `${run}\n\n` : ''}${renderTerminal(nightDocuments(night)[0]!)}\n`);
      (options.json ? notify : print)(`JUnit: ${night.junit}\nMarkdown: ${night.markdown}`);
      return night.status;
    }),
};
