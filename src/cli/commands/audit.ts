import { EXIT } from '../../util/errors.js';
import { type Command, settingFlags } from '../command.js';
import { showRun, VERBOSE } from '../run-output.js';

export const audit: Command = {
  usage: 'audit <path...>',
  summary: 'Analyse the results of Harbor, Terminal-Bench or tau2-bench, or ATIF trajectories',
  flags: [...settingFlags('data'), VERBOSE],
  async run(paths, options) {
    const app = await import('../../app/commands/audit.js');
    const finished = await app.audit(paths, options);
    showRun(finished, options);
    // An audit that has read its files has done its job, even when the runs in them are incomplete.
    return finished.unsaved === null ? EXIT.done : EXIT.inconclusive;
  },
};
