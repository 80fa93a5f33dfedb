import type { ExportOptions } from '../../app/commands/export.js';
import { EXIT, UsageError } from '../../util/errors.js';
import type { Command } from '../command.js';
import { print, printJson } from '../output.js';

export const exportRun: Command<ExportOptions> = {
  usage: 'export [run]',
  summary: "Write a run in tau2's format, CSV, JUnit or Markdown",
  flags: [
    { syntax: '--format <name>', about: 'tau2, csv, junit or markdown' },
    { syntax: '--harness <name>', about: 'only this harness', repeatable: true },
    { syntax: '--model <name>', about: 'only this model', repeatable: true },
    { syntax: '-o, --output <path>', about: 'where to write (default: in the run folder; - for stdout)' },
  ],
  async run([run], options) {
    const app = await import('../../app/commands/export.js');
    if (options.json && options.output === '-' && app.formatOf(options) !== 'tau2')
      throw new UsageError('--json and --output - both write to stdout. Drop one of them.');
    const written = await app.exportRun({ ...options, run }, (chunk) => process.stdout.write(chunk));
    if (options.output === '-') return EXIT.done;
    if (options.json) printJson(written);
    else print(written.files.join('\n'));
    return EXIT.done;
  },
};
