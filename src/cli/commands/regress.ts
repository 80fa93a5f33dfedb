import { STATUS_OF } from '../../analysis/regress/judge.js';
import type { RegressOptions } from '../../app/commands/regress.js';
import { renderTerminal } from '../../present/render/terminal.js';
import { regressionDocument } from '../../present/views/regression-text.js';
import type { Command } from '../command.js';
import { print, printJson } from '../output.js';

export const regress: Command<RegressOptions> = {
  usage: 'regress <baseline> <run>',
  summary: 'Judge a run against an earlier one',
  flags: [
    { syntax: '--junit <file>', about: 'also write JUnit XML' },
    { syntax: '--markdown <file>', about: 'also write a Markdown summary' },
  ],
  async run([baseline = '', run = ''], options) {
    const app = await import('../../app/commands/regress.js');
    const regression = await app.regress(baseline, run, options);
    if (options.json) printJson(regression);
    else print(renderTerminal(regressionDocument(regression)));
    return STATUS_OF[regression.verdict];
  },
};
