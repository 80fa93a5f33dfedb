import { EXIT } from '../../util/errors.js';
import { auditFiles } from '../../app/audit.js';
import type { CommandHandler } from '../command.js';
import { showFinished } from '../../app/finish.js';

/** An audit that has read its files has done its job, even when the runs in them are incomplete. */
export const run: CommandHandler = async ({ args, settings, json }) => {
  const finished = await auditFiles(args, settings);
  showFinished(finished, json);
  return finished.unsaved === null ? EXIT.done : EXIT.inconclusive;
};
