import type { CompareOptions } from '../../app/compare-options.js';
import { type Command, RUN_FLAGS } from '../command.js';
import { interruptibly, showRun, VERBOSE } from '../run-output.js';

export const compare: Command<CompareOptions> = {
  usage: 'compare',
  summary: 'Run harnesses side by side',
  flags: [
    ...RUN_FLAGS,
    { syntax: '--force <reason>', about: 'run a wide set without admission, and mark the run' },
    { syntax: '--until-decided', about: 'stop as soon as each candidate has its verdict on pass^1' },
    { syntax: '--margin <share>', about: 'with --until-decided: call a difference within this equivalent' },
    { syntax: '--resume <run>', about: 'finish an incomplete run' },
    { syntax: '--replay <run>', about: "answer model requests from that run's recording" },
    { syntax: '--reuse <run>', about: "answer from that run's recording until a loop asks something new" },
    {
      syntax: '--shard <i/n>',
      about: 'run part I (from 1) of N; I may be k8s or slurm, to read it from there',
    },
    VERBOSE,
  ],
  run: (_, options, reporter) =>
    interruptibly(reporter, async (host) => {
      const app = await import('../../app/commands/compare.js');
      const result = await app.compare(options, host);
      showRun(result, options);
      return result.status;
    }),
};
