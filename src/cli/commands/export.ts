import type { ExportOptions } from '../../app/commands/export.js';
import { EXIT, UsageError } from '../../util/errors.js';
import type { Command } from '../command.js';
import { print, printJson } from '../output.js';

export const exportRun: Command<ExportOptions> = {
  usage: 'export [run]',
  summary: "Write a run as CSV, JUnit, Markdown, ATIF or in tau2's format",
  flags: [
    { syntax: '--format <name>', about: 'csv, junit, markdown, atif or tau2' },
    { syntax: '--harness <name>', about: 'only this harness', repeatable: true },
    { syntax: '--model <name>', about: 'only this model', repeatable: true },
    { syntax: '-o, --output <path>', about: 'where to write (default: in the run folder; - for stdout)' },
  ],
  async run([run], options) {
    const app = await import('../../app/commands/export.js');
    if (options.json && options.output === '-' && !['tau2', 'atif'].includes(app.formatOf(options)))
      throw new UsageError('--json and --output - both write to stdout. Drop one of them.');
    const written = await app.exportRun({ ...options, run }, (chunk) => process.stdout.write(chunk));
    if (options.output === '-') return EXIT.done;
    if (options.json) printJson(written);
    else print(written.files.join('\n'));
    return EXIT.done;
  },
};
