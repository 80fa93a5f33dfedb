import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type CellDiff, diffRuns, type RunDiff } from '../../analysis/run-diff.js';
import { countedPart } from '../../analysis/stopping.js';
import { type EpisodePair, pairReader, type Side } from '../../present/diff/pairs.js';
import { writeDiffPage } from '../../present/diff/write.js';
import { diffCommand } from '../../present/views/advice.js';
import { loadResults, type LoadedResults } from '../../run/load-summary.js';
import { UsageError } from '../../util/errors.js';
import { listed } from '../../util/format.js';
import { pagePath } from '../page-path.js';
import { chooseName } from '../select-cells.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

export interface DiffOptions extends SettingOptions {
  task?: string;
  trial?: string | number;
  harness?: string[];
  output?: string;
}

export interface DiffResult extends RunDiff {
  /** `null` when none was written. */
  page: string | null;
  /** What to do next, or why there is no page. */
  advice: string | null;
  /** With `--task`. */
  task?: string;
  episodes?: EpisodePair[];
}

type Sides = Record<'a' | 'b', Side>;

/** A run's own summary file stands for the run. */
function open(out: string, name: string): LoadedResults {
  const given = name.trim();
  const isInRun = basename(given) === 'summary.json' && existsSync(join(dirname(given), 'run.json'));
  return loadResults(out, isInRun ? dirname(given) : given);
}

const sideOf = ({ run, summary }: LoadedResults): Side | null =>
  run && { run: countedPart(run, summary), summary };

function chosenCells(
  { cells }: RunDiff,
  a: LoadedResults,
  b: LoadedResults,
  harness: string[] | undefined,
): CellDiff[] {
  const namesOf = ({ aCell, bCell }: CellDiff): string[] => [
    a.summary.cells[aCell]!.harness,
    b.summary.cells[bCell]!.harness,
  ];
  const names = harness?.map((name) => chooseName('harness', name, cells.flatMap(namesOf)));
  return cells.filter((cell) => names?.some((name) => namesOf(cell).includes(name)) ?? true);
}

/** Unless the flags say otherwise: the loops in which the task changed, or else all but `noop`, at a trial that shows it. */
function taskEpisodes(
  cells: CellDiff[],
  sides: Sides,
  options: DiffOptions,
): Pick<DiffResult, 'task' | 'episodes'> {
  const plannedIn = ({ aCell, bCell }: CellDiff) => [
    ...sides.a.summary.cells[aCell]!.episodes,
    ...sides.b.summary.cells[bCell]!.episodes,
  ];
  const planned = cells.flatMap(plannedIn);
  const task = chooseName(
    'task',
    options.task,
    planned.map((episode) => episode.task),
  );
  const trials = planned.filter((episode) => episode.task === task).map(({ trial }) => String(trial));
  const given = options.trial === undefined ? null : Number(chooseName('trial', options.trial, trials));
  const changeIn = (cell: CellDiff) => cell.tasks.find((change) => change.task === task);
  const loops = cells.filter(({ bCell }) => sides.b.summary.cells[bCell]!.role !== 'baseline');
  const shown = options.harness
    ? cells
    : [cells.filter(changeIn), loops, cells].find(({ length }) => length > 0)!;
  const reader = pairReader(sides);
  const episodes = shown.map((cell): EpisodePair => {
    const episode = { task, trial: given ?? changeIn(cell)?.trial ?? 0 };
    const [a, b] = [reader.view('a', cell, episode), reader.view('b', cell, episode)];
    return { label: cell.label, trial: episode.trial, a, b, parting: reader.parting(cell, episode) };
  });
  return { task, episodes: episodes.filter(({ a, b }) => a ?? b) };
}

/** Compares two runs, and writes the page unless one task is asked for. */
export async function diff(first: string, second: string, options: DiffOptions): Promise<DiffResult> {
  const { task, trial, harness, output } = options;
  if (task === undefined && trial !== undefined)
    throw new UsageError('--trial chooses among the transcripts of one task. Add --task ID.');
  const { out } = await loadSettings(options);
  const [a, b] = [open(out, first), open(out, second)];
  const whole = diffRuns(a.summary, b.summary);
  if (whole.cells.length === 0) {
    throw new UsageError(
      `Nothing to compare: A has ${listed(whole.onlyInA)} and B has ${listed(whole.onlyInB)}. Give a harness the same name in both.`,
    );
  }
  const result = { ...whole, cells: chosenCells(whole, a, b, harness), page: null, advice: null };

  const [before, after] = [sideOf(a), sideOf(b)];
  if (!before || !after) {
    const fact = `${(before ? b : a).path} is only a summary, with no transcripts or requests`;
    if (task === undefined && output === undefined)
      return { ...result, advice: `${fact}, so there is no page.` };
    throw new UsageError(`${fact}. Give the run's folder, or use twoloop report on the other run.`);
  }
  const sides = { a: before, b: after };
  const shown = task === undefined ? null : taskEpisodes(result.cells, sides, options);
  if (shown && output === undefined) return { ...result, ...shown };
  const name = `diff-${basename(before.run.dir)}.html`;
  const page = resolve(output === undefined ? join(after.run.dir, name) : pagePath(output, name));
  writeDiffPage(page, result, sides);
  const advice = `For a task's first differing request and both transcripts: ${diffCommand(a.path, b.path)} --task ID`;
  return { ...result, ...(shown ?? { advice }), page };
}
