import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { countedPart } from '../../analysis/stopping.js';
import { summarize } from '../../analysis/summarize.js';
import { UsageError } from '../../util/errors.js';
import type { Summary } from '../../records/summary.js';
import { episodeViewer } from '../../present/report/episode-view.js';
import { writeReport } from '../../present/report/write.js';
import { episodesOf, findRun, type Run, type Slot, slotsOf } from '../../store/runs.js';
import { marksOf } from '../../analysis/marks.js';
import { chooseName } from '../choose-name.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';
import type { PageEpisode } from '../../present/report/view.js';

export interface ReportOptions extends SettingOptions {
  run?: string;
  task?: string;
  trial?: string | number;
  harness?: string[];
  output?: string;
}

export interface TaskTranscripts {
  runId: string;
  task: string;
  marks: string[];
  episodes: PageEpisode[];
}

/** The episodes that the flags ask for, trial by trial. */
function chosenSlots({ manifest }: Run, { task, trial, harness }: ReportOptions): Slot[] {
  const id = chooseName(
    'task',
    task,
    manifest.tasks.map((known) => known.id),
  );
  const all = [...slotsOf(manifest)].filter((slot) => slot.task === id);
  const nameOf = ({ cell }: Slot): string => manifest.cells[cell]!.harness;
  const names = harness ? harness.map((name) => chooseName('harness', name, all.map(nameOf))) : null;
  const named = all.filter((slot) => names?.includes(nameOf(slot)) ?? true);
  const only =
    trial === undefined
      ? null
      : Number(
          chooseName(
            'trial',
            trial,
            named.map((slot) => String(slot.trial)),
          ),
        );
  return named.filter((slot) => only === null || slot.trial === only).sort((a, b) => a.trial - b.trial);
}

/** The report is renamed into place, so it must not land on a device, a pipe or a run's own records. */
function fileAt(output: string): string {
  const found = existsSync(output) ? statSync(output) : null;
  if (found?.isDirectory() || output.endsWith('/')) return join(output, 'report.html');
  if (!/^-$|\.jsonl?$/i.test(output) && (found === null || found.isFile())) return output;
  throw new UsageError(`The report cannot go to ${output}. Give --output an HTML file, such as report.html.`);
}

/** Writes the HTML report or, given a task, returns its transcripts. */
export async function report(
  options: ReportOptions,
): Promise<TaskTranscripts | (Summary & { report: string })> {
  const { task, trial, harness, output } = options;
  const run = findRun((await loadSettings(options)).out, options.run ?? 'latest');
  if (task === undefined && (trial !== undefined || harness !== undefined))
    throw new UsageError('--trial and --harness choose among the transcripts of one task. Add --task ID.');
  if (task !== undefined && output !== undefined)
    throw new UsageError(
      '--task prints to the terminal, and --output names the HTML file. Give one of them.',
    );
  const summary = summarize(run, episodesOf(run));
  const slots = task === undefined ? null : chosenSlots(countedPart(run, summary), options);
  if (!slots) return { ...summary, report: await writeReport(run, summary, output && fileAt(output)) };
  const episodes = slots.map(episodeViewer(run, summary));
  return {
    runId: summary.runId,
    task: slots[0]!.task,
    marks: marksOf(summary).map(({ text }) => text),
    episodes,
  };
}
