import type { ReportOptions, TaskTranscripts } from '../../app/commands/report.js';
import { episodeText, taskHeading, wholeRequestText } from '../../present/report/text.js';
import { renderSummary } from '../../present/views/summary-text.js';
import { EXIT } from '../../util/errors.js';
import type { Command } from '../command.js';
import { notify, print, printJson } from '../output.js';

function printTask({ task, marks, episodes, request }: TaskTranscripts): void {
  for (const [index, view] of episodes.entries()) {
    if (view.scenario !== episodes[index - 1]?.scenario)
      print(`${taskHeading(task, marks, view.scenario)}\n`);
    const asked = view.requests.find(({ number }) => number === request);
    print(`${asked ? wholeRequestText(view, asked) : episodeText(view)}\n`);
  }
  if (request === undefined && episodes.some(({ requests }) => requests.length > 0))
    print('Model requests are cut short above. Add --request N for the whole of one.');
}

export const report: Command<ReportOptions> = {
  usage: 'report [run]',
  summary: "Write a run's HTML report, or print one task's transcripts",
  flags: [
    { syntax: '--task <id>', about: "print this task's transcripts" },
    { syntax: '--trial <n>', about: 'with --task: only this trial, from 0' },
    { syntax: '--harness <name>', about: 'with --task, only this harness', repeatable: true },
    { syntax: '--request <n>', about: 'with --task: print the whole of this model request, from 1' },
    {
      syntax: '-o, --output <file>',
      about: 'where to write the report (default: report.html in the run folder)',
    },
    { syntax: '--verbose', about: "also print the run's table, with every check, statistic and finding" },
  ],
  async run([run], options) {
    const app = await import('../../app/commands/report.js');
    const result = await app.report({ ...options, run });
    if (options.json) printJson(result);
    else if (options.verbose && 'report' in result) print(`${renderSummary(result)}\n`);
    if ('report' in result) (options.json ? notify : print)(`Report: ${result.report}`);
    else if (!options.json) printTask(result);
    return EXIT.done;
  },
};
