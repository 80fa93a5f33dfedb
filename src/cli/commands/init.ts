import { TEMPLATES } from '../../app/init/templates.js';
import { EXIT } from '../../util/errors.js';
import type { Command } from '../command.js';
import { print, printJson } from '../output.js';

const indented = (lines: string[]): string => lines.map((line) => `  ${line}`).join('\n');

export const init: Command = {
  usage: 'init [template]',
  summary: `Write a working example and its settings here: ${Object.keys(TEMPLATES).join(', ')}`,
  flags: [],
  async run([template], options) {
    const app = await import('../../app/commands/init.js');
    const result = app.init(template, options);
    const { written, kept, unwrittenSettings, next } = result;
    const paragraphs = [
      written.length > 0 ? `Wrote ${written.join(', ')}.` : 'Wrote nothing.',
      kept.length > 0 && `Already there, and left unchanged: ${kept.join(', ')}.`,
      unwrittenSettings &&
        `Your settings can take this:\n${indented(unwrittenSettings.trimEnd().split('\n'))}`,
      `Next:\n${indented(next)}`,
    ];
    if (options.json) printJson(result);
    else print(paragraphs.filter(Boolean).join('\n'));
    return EXIT.done;
  },
};
