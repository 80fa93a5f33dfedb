import { renderHistory } from '../../present/views/history-text.js';
import { EXIT } from '../../util/errors.js';
import type { Command } from '../command.js';
import { print, printJson } from '../output.js';

export const history: Command = {
  usage: 'history [harness]',
  summary: "List a harness's figures over time",
  flags: [{ syntax: '--harness <name>', about: 'the same as the argument', repeatable: true }],
  async run(names, options, reporter) {
    const app = await import('../../app/commands/history.js');
    const { out, entries } = await app.history(names.concat(options.harness ?? []), options, reporter);
    if (options.json) printJson({ probes: entries });
    else if (entries.length > 0) print(renderHistory(entries));
    else print(`${out} holds no runs to list. Start one with twoloop compare, or pass --out.`);
    return EXIT.done;
  },
};
