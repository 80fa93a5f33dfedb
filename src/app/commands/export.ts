import { existsSync, statSync } from 'node:fs';
import { basename, extname, join, relative, resolve } from 'node:path';
import { toTrajectory } from '../../../adapters/harbor/results/export.js';
import { exportTau2 } from '../../../adapters/tau2/results/export.js';
import { countedPart } from '../../analysis/stopping.js';
import { summarize } from '../../analysis/summarize.js';
import { UsageError } from '../../util/errors.js';
import { findName } from '../../util/text.js';
import { summaryCsv } from '../../present/views/episode-rows.js';
import { renderMarkdown } from '../../present/render/markdown.js';
import { type Producer, writeOutput } from '../../store/files.js';
import { narrowSummary, pickCells } from '../select-cells.js';
import { summaryJunit } from '../../present/views/test-suites.js';
import type { Summary } from '../../records/summary.js';
import { blankEpisode } from '../../records/episode.js';
import { cellPlans } from '../../records/manifest.js';
import { episodePath, episodesOf, findRun, loadEpisode, type Run } from '../../store/runs.js';
import { summaryDocument } from '../../present/views/summary-text.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

export interface ExportOptions extends SettingOptions {
  run?: string;
  format?: string;
  harness?: string[];
  model?: string[];
  /** A file, a folder, or `-` for the caller's own stream. */
  output?: string;
}

interface ExportFile {
  name: string;
  produce: Producer;
}
type Exporter = (run: Run, cells: number[]) => ExportFile[];

function fromSummary(name: string, render: (summary: Summary) => string): Exporter {
  return (run, cells) => [
    { name, produce: (write) => write(render(narrowSummary(summarize(run, episodesOf(run)), cells))) },
  ];
}

const countedRun = (run: Run): Run =>
  run.manifest.stopRule ? countedPart(run, summarize(run, episodesOf(run))) : run;

/** A tau2 result file holds one agent. The cell's index keeps names apart on any file system. */
const tau2Files: Exporter = (whole, cells) => {
  if (whole.manifest.tasks.some(({ outcomeOnly }) => outcomeOnly))
    throw new UsageError("tau2's format cannot hold tasks that are graded by tests. Use --format atif.");
  const run = countedRun(whole);
  return cells.map((index) => {
    const { harness, model } = run.manifest.cells[index]!;
    const name = `tau2-${index}-${harness}-${model}`.replace(/[^\w.-]+/g, '_').slice(0, 120);
    return { name: `${name}.json`, produce: (write) => exportTau2(run, index, write) };
  });
};

/** A trajectory for each planned episode, named as that episode's own file is. */
const atifFiles: Exporter = (whole, cells) => {
  const { dir, manifest } = countedRun(whole);
  const plans = cellPlans(manifest);
  return cells.flatMap((index) => {
    const cell = plans[index]!;
    return cell.tasks.flatMap((task) =>
      Array.from({ length: cell.trials }, (_, trial): ExportFile => {
        const slot = { cell: index, task: task.id, trial };
        const produce: Producer = (write) => {
          // What an audited run lacked stays unknown. An episode of ours that never ran spent nothing.
          const episode = loadEpisode(dir, slot) ?? (cell.metered ? blankEpisode(slot) : null);
          write(`${JSON.stringify(toTrajectory({ manifest, cell, task, slot, episode }))}\n`);
        };
        return { name: basename(episodePath(dir, slot)), produce };
      }),
    );
  });
};

interface Format {
  /** An output with this extension means the format. */
  extension?: string;
  /** Where in the run's folder its files go by default. */
  folder?: string;
  /** What one file holds, where a run makes several. */
  holds?: string;
  files: Exporter;
}

const FORMATS: Record<string, Format> = {
  tau2: { extension: '.json', holds: 'one harness and model', files: tau2Files },
  atif: { folder: 'atif/', holds: 'one episode', files: atifFiles },
  csv: { extension: '.csv', files: fromSummary('episodes.csv', summaryCsv) },
  junit: { extension: '.xml', files: fromSummary('junit.xml', summaryJunit) },
  markdown: { extension: '.md', files: fromSummary('summary.md', (s) => renderMarkdown(summaryDocument(s))) },
};

/** By name, or by the extension of the output. */
export function formatOf({ format, output = '' }: ExportOptions): string {
  const names = Object.keys(FORMATS);
  const extension = (format === undefined ? extname(output) : `.${format.trim()}`).toLowerCase();
  const implied = names.find((name) => FORMATS[name]!.extension === extension);
  const found =
    findName(format ?? '', names) ?? (format !== undefined && implied === 'tau2' ? undefined : implied);
  if (found !== undefined) return found;
  const problem = format === undefined ? 'Say which format with --format' : `There is no format "${format}"`;
  throw new UsageError(`${problem}. Valid formats: ${names.join(', ')}.`);
}

/** `null` stands for stdout. */
function pathsOf(
  files: readonly ExportFile[],
  format: string,
  { dir }: Run,
  given?: string,
): (string | null)[] {
  const { folder = '', holds } = FORMATS[format]!;
  const output = given ?? join(dir, folder);
  const isFolder = existsSync(output)
    ? statSync(output).isDirectory()
    : output.endsWith('/') || (files.length > 1 && extname(output) === '');
  const paths = output !== '-' && isFolder ? files.map(({ name }) => join(output, name)) : [output];
  if (files.length > paths.length) {
    throw new UsageError(
      `In the format ${format}, a file holds ${holds}, and ${files.length} are selected. ` +
        'Give --output a folder, or select less with --harness and --model.',
    );
  }
  if (paths.some((path) => /^(run\.json|summary\.json|episodes\/.*)$/.test(relative(dir, path)))) {
    throw new UsageError(`${output} is one of the run's own files. Choose another --output.`);
  }
  return paths.map((path) => (path === '-' ? null : resolve(path)));
}

/** `stream` takes the output `-`. Gives the paths written. */
export async function exportRun(
  options: ExportOptions,
  stream: (chunk: string) => void,
): Promise<{ runId: string; format: string; files: string[] }> {
  const { run: name = 'latest', harness = [], model = [], output } = options;
  const { out } = await loadSettings(options);
  const format = formatOf(options);
  const run = findRun(out, name);
  const files = FORMATS[format]!.files(run, pickCells(run.manifest.cells, harness, model));
  const paths = pathsOf(files, format, run, output);
  for (const [index, { produce }] of files.entries()) {
    const path = paths[index];
    if (path) writeOutput(path, produce);
    else produce(stream);
  }
  return { runId: run.manifest.runId, format, files: paths.filter((path) => path !== null) };
}
