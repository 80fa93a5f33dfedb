import { existsSync, statSync } from 'node:fs';
import { extname, join, relative, resolve } from 'node:path';
import { exportTau2 } from '../../../adapters/tau2/results/export.js';
import { summarize } from '../../analysis/summarize.js';
import { EXIT, UsageError } from '../../util/errors.js';
import { findName } from '../../util/text.js';
import { summaryCsv } from '../../present/render/csv.js';
import { renderMarkdown } from '../../present/render/markdown.js';
import { type Producer, writeOutput } from '../../store/output.js';
import { narrowSummary, pickCells } from '../../app/select-cells.js';
import { summaryJunit } from '../../present/views/test-suites.js';
import { FORMAT_VERSION } from '../../records/format.js';
import type { Summary } from '../../records/summary.js';
import { episodesOf, findRun, type Run } from '../../store/runs.js';
import { summaryDocument } from '../../present/views/summary-text.js';
import type { CommandHandler } from '../command.js';
import { print, printJson } from '../output.js';

interface ExportFlags {
  format?: string;
  harness?: string[];
  model?: string[];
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
const tau2Files: Exporter = (run, cells) =>
  cells.map((index) => {
    const { harness, model } = run.manifest.cells[index]!;
    const name = `tau2-${index}-${harness}-${model}`.replace(/[^\w.-]+/g, '_').slice(0, 120);
    return { name: `${name}.json`, produce: (write) => exportTau2(run, index, write) };
  });

const FORMATS: Record<string, { extension: string; files: Exporter }> = {
  tau2: { extension: '.json', files: tau2Files },
  csv: { extension: '.csv', files: fromSummary('episodes.csv', summaryCsv) },
  junit: { extension: '.xml', files: fromSummary('junit.xml', summaryJunit) },
  markdown: { extension: '.md', files: fromSummary('summary.md', (s) => renderMarkdown(summaryDocument(s))) },
};

/** By name, or by the extension of the output. */
function formatOf({ format, output = '' }: ExportFlags): string {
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

export const run: CommandHandler = async ({ args: [name = 'latest'], flags, settings, json }) => {
  const { harness = [], model = [], output } = flags as ExportFlags;
  const format = formatOf(flags);
  if (json && output === '-' && format !== 'tau2') {
    throw new UsageError('--json and --output - both write to stdout. Drop one of them.');
  }
  const source = findRun(settings.out, name);
  const files = FORMATS[format]!.files(source, pickCells(source.manifest.cells, harness, model));
  const paths = pathsOf(files, source, output);
  for (const [index, { produce }] of files.entries()) {
    const path = paths[index];
    if (path) writeOutput(path, produce);
    else produce((chunk) => process.stdout.write(chunk));
  }
  if (output === '-') return EXIT.done;
  if (json) printJson({ formatVersion: FORMAT_VERSION, runId: source.manifest.runId, format, files: paths });
  else print(paths.join('\n'));
  return EXIT.done;
};
