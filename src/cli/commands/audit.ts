import { EXIT } from '../../core/errors.js';
import { auditFiles } from '../audit.js';
import type { CommandHandler } from '../command.js';
import { showFinished } from '../finish.js';

/** An audit that has read its files has done its job, even when the runs in them are incomplete. */
export const run: CommandHandler = async ({ args, settings, json }) => {
  const finished = await auditFiles(args, settings);
  showFinished(finished, json);
  return finished.unsaved === null ? EXIT.done : EXIT.inconclusive;
};
