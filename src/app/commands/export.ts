import { existsSync, statSync } from 'node:fs';
import { extname, join, relative, resolve } from 'node:path';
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
import { episodesOf, findRun, type Run } from '../../store/runs.js';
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

/** A tau2 result file holds one agent. The cell's index keeps names apart on any file system. */
const tau2Files: Exporter = (whole, cells) => {
  const run = whole.manifest.stopRule ? countedPart(whole, summarize(whole, episodesOf(whole))) : whole;
  return cells.map((index) => {
    const { harness, model } = run.manifest.cells[index]!;
    const name = `tau2-${index}-${harness}-${model}`.replace(/[^\w.-]+/g, '_').slice(0, 120);
    return { name: `${name}.json`, produce: (write) => exportTau2(run, index, write) };
  });
};

const FORMATS: Record<string, { extension: string; files: Exporter }> = {
  tau2: { extension: '.json', files: tau2Files },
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
function pathsOf(files: readonly ExportFile[], { dir }: Run, output: string = dir): (string | null)[] {
  const isFolder = existsSync(output)
    ? statSync(output).isDirectory()
    : output.endsWith('/') || (files.length > 1 && extname(output) === '');
  if (output !== '-' && isFolder) return files.map(({ name }) => resolve(join(output, name)));
  if (files.length > 1) {
    throw new UsageError(
      `A tau2 file holds one harness and model, and ${files.length} are selected. ` +
        'Choose one with --harness and --model, or give --output a folder.',
    );
  }
  if (/^(run\.json|summary\.json|episodes\/.*)$/.test(relative(dir, output))) {
    throw new UsageError(`${output} is one of the run's own files. Choose another --output.`);
  }
  return [output === '-' ? null : resolve(output)];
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
  const paths = pathsOf(files, run, output);
  for (const [index, { produce }] of files.entries()) {
    const path = paths[index];
    if (path) writeOutput(path, produce);
    else produce(stream);
  }
  return { runId: run.manifest.runId, format, files: paths.filter((path) => path !== null) };
}
