import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { summarize } from '../../analysis/summarize.js';
import { EXIT, UsageError } from '../../util/errors.js';
import type { JsonObject } from '../../util/json.js';
import { findName } from '../../util/text.js';
import { FORMAT_VERSION } from '../../records/format.js';
import type { Summary } from '../../records/summary.js';
import { episodeViewer } from '../../present/report/episode-view.js';
import { episodeText, taskHeading } from '../../present/report/text.js';
import { writeReport } from '../../present/report/write.js';
import { episodesOf, findRun, type Run, type Slot, slotsOf } from '../../store/runs.js';
import { listed } from '../../util/format.js';
import { marksOf } from '../../present/views/heading.js';
import type { CommandHandler } from '../command.js';
import { notify, print, printJson } from '../output.js';

function choose(what: string, given: unknown, choices: string[]): string {
  const found = findName(String(given), choices);
  if (found !== undefined) return found;
  throw new UsageError(
    `This run has no ${what} "${String(given)}". Choose from: ${listed([...new Set(choices)], 30)}.`,
  );
}

/** The episodes that the flags ask for, trial by trial. */
function chosenSlots({ manifest }: Run, { task, trial, harness }: JsonObject): Slot[] {
  const id = choose(
    'task',
    task,
    manifest.tasks.map((known) => known.id),
  );
  const all = [...slotsOf(manifest)].filter((slot) => slot.task === id);
  const nameOf = ({ cell }: Slot): string => manifest.cells[cell]!.harness;
  const names = Array.isArray(harness)
    ? harness.map((name) => choose('harness', name, all.map(nameOf)))
    : null;
  const named = all.filter((slot) => names?.includes(nameOf(slot)) ?? true);
  const only =
    trial === undefined
      ? null
      : Number(
          choose(
            'trial',
            trial,
            named.map((slot) => String(slot.trial)),
          ),
        );
  return named.filter((slot) => only === null || slot.trial === only).sort((a, b) => a.trial - b.trial);
}

function printTask(stored: Run, summary: Summary, slots: Slot[], json: boolean): void {
  const views = slots.map(episodeViewer(stored, summary));
  const [task, marks] = [slots[0]!.task, marksOf(summary)];
  if (json)
    return printJson({ formatVersion: FORMAT_VERSION, runId: summary.runId, task, marks, episodes: views });
  for (const [index, view] of views.entries()) {
    if (view.scenario !== views[index - 1]?.scenario) print(`${taskHeading(task, marks, view.scenario)}\n`);
    const other = views.find((one) => one !== view && one.trial === view.trial && one.steps.length > 0);
    print(`${episodeText(view, other)}\n`);
  }
}

/** The report is renamed into place, so it must not land on a device, a pipe or a run's own records. */
function fileAt(output: string): string {
  const found = existsSync(output) ? statSync(output) : null;
  if (found?.isDirectory() || output.endsWith('/')) return join(output, 'report.html');
  if (!/^-$|\.jsonl?$/i.test(output) && (found === null || found.isFile())) return output;
  throw new UsageError(`The report cannot go to ${output}. Give --output an HTML file, such as report.html.`);
}

export const run: CommandHandler = async ({ args, flags, settings, json }) => {
  const stored = findRun(settings.out, args[0] ?? 'latest');
  const output = typeof flags.output === 'string' ? flags.output : undefined;
  if (flags.task === undefined && (flags.trial !== undefined || flags.harness !== undefined)) {
    throw new UsageError('--trial and --harness choose among the transcripts of one task. Add --task ID.');
  }
  if (flags.task !== undefined && output !== undefined) {
    throw new UsageError(
      '--task prints to the terminal, and --output names the HTML file. Give one of them.',
    );
  }
  const slots = flags.task === undefined ? null : chosenSlots(stored, flags);
  const summary = summarize(stored, episodesOf(stored));
  if (slots) {
    printTask(stored, summary, slots, json);
    return EXIT.done;
  }
  const report = await writeReport(stored, summary, output && fileAt(output));
  if (json) printJson({ ...summary, report });
  (json ? notify : print)(`Report: ${report}`);
  return EXIT.done;
};
