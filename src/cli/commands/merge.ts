import type { Command } from '../command.js';
import { showRun, VERBOSE } from '../run-output.js';

export const merge: Command = {
  usage: 'merge <run...>',
  summary: 'Join the shards of one plan into one run',
  flags: [VERBOSE],
  async run(names, options) {
    const app = await import('../../app/commands/merge.js');
    const result = await app.merge(names, options);
    showRun(result, options);
    return result.status;
  },
};
