import { type Command, RUN_FLAGS } from '../command.js';
import { interruptibly, showRun, VERBOSE } from '../run-output.js';

export const gate: Command = {
  usage: 'gate',
  summary: 'Run the control set, and admit or refuse each candidate',
  flags: [...RUN_FLAGS, VERBOSE],
  run: (_, options, reporter) =>
    interruptibly(reporter, async (host) => {
      const app = await import('../../app/commands/gate.js');
      const result = await app.gate(options, host);
      showRun(result, options);
      return result.status;
    }),
};
