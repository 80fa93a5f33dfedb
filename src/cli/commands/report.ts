import type { ReportOptions, TaskTranscripts } from '../../app/commands/report.js';
import { episodeText, taskHeading } from '../../present/report/text.js';
import { EXIT } from '../../util/errors.js';
import type { Command } from '../command.js';
import { notify, print, printJson } from '../output.js';

function printTask({ task, marks, episodes }: TaskTranscripts): void {
  for (const [index, view] of episodes.entries()) {
    if (view.scenario !== episodes[index - 1]?.scenario)
      print(`${taskHeading(task, marks, view.scenario)}\n`);
    const other = episodes.find((one) => one !== view && one.trial === view.trial && one.steps.length > 0);
    print(`${episodeText(view, other)}\n`);
  }
}

export const report: Command<ReportOptions> = {
  usage: 'report [run]',
  summary: "Write a run's HTML report, or print one task's transcripts",
  flags: [
    { syntax: '--task <id>', about: "print this task's transcripts" },
    { syntax: '--trial <n>', about: 'with --task: only this trial, from 0' },
    { syntax: '--harness <name>', about: 'with --task, only this harness', repeatable: true },
    {
      syntax: '-o, --output <file>',
      about: 'where to write the report (default: report.html in the run folder)',
    },
  ],
  async run([run], options) {
    const app = await import('../../app/commands/report.js');
    const result = await app.report({ ...options, run });
    if (options.json) printJson(result);
    if ('report' in result) (options.json ? notify : print)(`Report: ${result.report}`);
    else if (!options.json) printTask(result);
    return EXIT.done;
  },
};
