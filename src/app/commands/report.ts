import { countedPart } from '../../analysis/stopping.js';
import { summarize } from '../../analysis/summarize.js';
import { UsageError } from '../../util/errors.js';
import type { Summary } from '../../records/summary.js';
import { episodeViewer } from '../../present/report/episode-view.js';
import { writeReport } from '../../present/report/write.js';
import { episodesOf, findRun, type Run, type Slot, slotsOf } from '../../store/runs.js';
import { marksOf } from '../../analysis/marks.js';
import { pagePath } from '../page-path.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';
import type { PageEpisode } from '../../present/report/view.js';
import { chooseName } from '../select-cells.js';

export interface ReportOptions extends SettingOptions {
  run?: string;
  task?: string;
  trial?: string | number;
  harness?: string[];
  request?: string | number;
  output?: string;
}

export interface TaskTranscripts {
  runId: string;
  task: string;
  marks: string[];
  episodes: PageEpisode[];
  /** With `--request`. Only the episodes that have it are given. */
  request?: number;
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

function withRequest(
  episodes: PageEpisode[],
  given: string | number,
): Pick<TaskTranscripts, 'episodes' | 'request'> {
  const request = Number(given);
  const having = episodes.filter(({ requests }) => requests.some(({ number }) => number === request));
  if (having.length > 0) return { episodes: having, request };
  const most = Math.max(...episodes.map(({ requests }) => requests.length));
  const next = most === 0 ? 'They have no recorded request' : `Choose from 1 to ${most}`;
  throw new UsageError(`These episodes have no request "${given}". ${next}.`);
}

/** Writes the HTML report or, given a task, returns its transcripts. */
export async function report(
  options: ReportOptions,
): Promise<TaskTranscripts | (Summary & { report: string })> {
  const { task, trial, harness, request, output } = options;
  const run = findRun((await loadSettings(options)).out, options.run ?? 'latest');
  if (task === undefined && (trial ?? harness ?? request) !== undefined)
    throw new UsageError(
      '--trial, --harness and --request choose among the transcripts of one task. Add --task ID.',
    );
  if (task !== undefined && output !== undefined)
    throw new UsageError(
      '--task prints to the terminal, and --output names the HTML file. Give one of them.',
    );
  const summary = summarize(run, episodesOf(run));
  const slots = task === undefined ? null : chosenSlots(countedPart(run, summary), options);
  if (!slots)
    return { ...summary, report: await writeReport(run, summary, output && pagePath(output, 'report.html')) };
  const episodes = slots.map(episodeViewer(run, summary));
  return {
    runId: summary.runId,
    task: slots[0]!.task,
    marks: marksOf(summary).map(({ text }) => text),
    ...(request === undefined ? { episodes } : withRequest(episodes, request)),
  };
}
