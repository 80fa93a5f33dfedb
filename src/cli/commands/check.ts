import { checkReportText } from '../../present/views/check-text.js';
import { EXIT } from '../../util/errors.js';
import { type Command, settingFlags } from '../command.js';
import { print, printJson } from '../output.js';

export const check: Command = {
  usage: 'check <harness>',
  summary: 'Tell whether a harness (NAME=COMMAND or a name) speaks the protocol',
  flags: [
    ...settingFlags('suite', 'data'),
    { syntax: '--timeout <s>', about: 'time per probe (default: 45)' },
  ],
  async run([harness = ''], options, reporter) {
    const app = await import('../../app/commands/check.js');
    const report = await app.check(harness, options, reporter);
    if (options.json) printJson(report);
    else print(checkReportText(report));
    return report.ok ? EXIT.done : EXIT.refused;
  },
};
