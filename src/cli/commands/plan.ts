import type { PlanOptions } from '../../app/commands/plan.js';
import { EXIT } from '../../util/errors.js';
import type { Command } from '../command.js';
import { print, printJson } from '../output.js';
import { compare } from './compare.js';

export const plan: Command<PlanOptions> = {
  usage: 'plan',
  summary: 'Say how many tasks, dollars and minutes a verdict takes',
  flags: [
    ...compare.flags,
    { syntax: '--detect <share>', about: 'the difference in pass^1 to find (default: 0.1)' },
  ],
  async run(_, options, reporter) {
    const app = await import('../../app/commands/plan.js');
    const forecast = await app.plan(options, reporter);
    if (options.json) printJson(forecast);
    else print((await import('../../present/views/forecast-text.js')).renderForecast(forecast));
    return EXIT.done;
  },
};
