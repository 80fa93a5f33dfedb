import type { DiffOptions, DiffResult } from '../../app/commands/diff.js';
import { diffDocument, partingDocument } from '../../present/diff/diff-text.js';
import { renderTerminal } from '../../present/render/terminal.js';
import { episodeText, taskHeading } from '../../present/report/text.js';
import { EXIT } from '../../util/errors.js';
import type { Command } from '../command.js';
import { notify, print, printJson } from '../output.js';

function printDiff(result: DiffResult): void {
  const { task, episodes = [], cells, advice } = result;
  const document = diffDocument(result);
  const blocks = document.blocks.toSpliced(1, 0, { lines: result.marks });
  if (task === undefined)
    return print(`${renderTerminal({ ...document, blocks })}\n${advice ? `\n${advice}` : ''}`);
  const ofTask = cells.map((cell) => ({
    ...cell,
    tasks: cell.tasks.filter((change) => change.task === task),
  }));
  const focused = diffDocument({ ...result, cells: ofTask }).blocks.toSpliced(1, 1, {
    lines: result.marks,
  });
  print(`${renderTerminal({ title: document.title, blocks: focused })}\n`);
  for (const [index, { label, trial, a, b, parting }] of episodes.entries()) {
    if (index === 0) print(`${taskHeading(task, [], (b ?? a)!.scenario)}\n`);
    if (parting)
      print(`${renderTerminal(partingDocument(`Where the runs part: ${label}, trial ${trial}`, parting))}\n`);
    for (const [name, view] of Object.entries({ A: a, B: b }))
      print(`${view ? episodeText(view) : `== ${name} does not have this task or trial.`}\n`);
  }
}

export const diff: Command<DiffOptions> = {
  usage: 'diff <a> <b>',
  summary: 'Show what changed between two runs',
  flags: [
    { syntax: '--task <id>', about: "print this task's first differing model request, and both transcripts" },
    { syntax: '--trial <n>', about: 'with --task: this trial, from 0 (default: one that changed)' },
    { syntax: '--harness <name>', about: 'only this harness', repeatable: true },
    { syntax: '-o, --output <file>', about: "where to write the page (default: in B's folder)" },
  ],
  async run([a = '', b = ''], options) {
    const app = await import('../../app/commands/diff.js');
    const result = await app.diff(a, b, options);
    if (options.json) printJson(result);
    else printDiff(result);
    if (result.page !== null) (options.json ? notify : print)(`Page: ${result.page}`);
    return EXIT.done;
  },
};
