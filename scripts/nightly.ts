/** The nightly job (docs/gates.md): run the baseline's tasks, judge the run, and write JUnit and Markdown. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { execa } from 'execa';
import { notify, print } from '../src/cli/output.js';
import { openSuite } from '../src/app/suites.js';
import { EXIT, messageOf, TwoloopError, UsageError } from '../src/util/errors.js';
import { tryParse } from '../src/util/json.js';
import { packagePath } from '../src/util/paths.js';
import { renderJunit } from '../src/present/render/junit.js';
import { renderMarkdown } from '../src/present/render/markdown.js';
import { writeOutput } from '../src/store/files.js';
import { regressionJunit } from '../src/present/views/test-suites.js';
import { type Summary, summarySchema } from '../src/records/summary.js';
import { judgeRegression, STATUS_OF } from '../src/analysis/regress/judge.js';
import { loadSummary } from '../src/run/load-summary.js';
import { loadDotEnv, loadSettings } from '../src/app/settings/load.js';
import type { Settings } from '../src/app/settings/schema.js';
import type { Document } from '../src/present/document.js';
import { regressionDocument } from '../src/present/views/regression-text.js';
import { summaryDocument } from '../src/present/views/summary-text.js';
import { renderTerminal } from '../src/present/render/terminal.js';

interface Options {
  baseline: string;
  config: string;
  out: string;
  update?: true;
}

/** What a night leaves behind. */
interface NightResult {
  status: number;
  junit: string;
  documents: Document[];
}

/** Tasks that a loop meets every night are no longer held out. */
async function refuseHeldOut(settings: Settings): Promise<void> {
  const suite = await openSuite(settings);
  const { tasks } = await suite.select(settings.tasks).finally(() => suite.close());
  const held = tasks.filter(({ heldout }) => heldout).length;
  if (held === 0) return;
  throw new UsageError(
    `${held} of the tasks in ${settings.tasks} are held out, and a nightly job would spend them. Use dev.`,
  );
}

/** When the gate stops a wide run, the summary is the gate's. */
async function compare(args: string[]): Promise<{ status: number; summary: Summary }> {
  const { exitCode = EXIT.inconclusive, stdout } = await execa(
    process.execPath,
    [packagePath('dist/cli.js'), 'compare', '--json', ...args],
    { reject: false, stderr: 'inherit', stdin: 'ignore', maxBuffer: 2 ** 28 },
  );
  const { data: summary } = summarySchema.safeParse(tryParse(stdout));
  if (summary) return { status: exitCode, summary };
  throw new TwoloopError(
    `twoloop compare exited ${exitCode} with no result. Its log says why.`,
    exitCode || EXIT.inconclusive,
  );
}

function stopped(status: number, message: string, more: Document[] = []): NightResult {
  const kind = status === EXIT.refused ? 'failure' : 'error';
  const problem = { kind, message, text: more.map(renderTerminal).join('\n') } as const;
  const junit = renderJunit('Nightly', [
    { name: 'nightly', properties: [], cases: [{ name: 'run', problem }] },
  ]);
  const title = status === EXIT.refused ? 'REGRESSION' : 'No verdict';
  return { status, junit, documents: [{ title, blocks: [{ lines: [message] }] }, ...more] };
}

function saveBaseline(path: string, summary: Summary): NightResult {
  const table = summaryDocument(summary);
  if (summary.cells.some(({ lost }) => lost > 0)) {
    return stopped(EXIT.inconclusive, 'The run lost episodes, so the baseline stays as it was.', [table]);
  }
  // The folder's path is this machine's, and the file is meant to be committed.
  writeOutput(path, `${JSON.stringify({ ...summary, runDir: summary.runId }, null, 1)}\n`);
  notify(`Recorded ${path}. Commit it.`);
  const junit = renderJunit('Nightly', [
    { name: 'nightly', properties: [], cases: [{ name: 'baseline recorded' }] },
  ]);
  return { status: EXIT.done, junit, documents: [table] };
}

async function night({ baseline, update, ...flags }: Options, passedOn: string[]): Promise<NightResult> {
  await loadDotEnv();
  const settings = await loadSettings(flags);
  const earlier = update ? null : loadSummary(flags.out, baseline);
  await refuseHeldOut(settings);
  const own = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]);
  const { status, summary } = await compare([...own, ...passedOn]);
  const table = summaryDocument(summary);
  if (summary.kind === 'gate') {
    const what = status === EXIT.refused ? 'A candidate lost its admission' : 'The gate could not finish';
    return stopped(status, `${what}, so the nightly tasks did not run.`, [table]);
  }
  if (status === EXIT.interrupted) return stopped(status, 'The run was interrupted.', [table]);
  if (earlier === null) return saveBaseline(baseline, summary);
  const regression = judgeRegression(earlier, summary, settings.regress);
  return {
    status: STATUS_OF[regression.verdict] || status,
    junit: regressionJunit(regression),
    documents: [regressionDocument(regression), table],
  };
}

const program = new Command('npm run nightly --')
  .description(
    'Runs the nightly tasks and judges them against the baseline. Other flags go to twoloop compare.',
  )
  .option('--update', 'record the run as the new baseline')
  .option('--baseline <file>', 'the summary to judge against', packagePath('results/baseline/summary.json'))
  .option('--config <file>', 'settings file', packagePath('results/baseline/twoloop.yaml'))
  .option('--out <dir>', 'results folder; the reports go to its nightly/', 'results')
  .option('--suite <name>', 'as for compare')
  .option('--tasks <set>', 'as for compare')
  .option('--data <dir>', 'as for compare')
  .allowUnknownOption()
  .allowExcessArguments()
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.done : EXIT.usage))
  .parse();
const options = program.opts<Options>();
const [junitPath, markdownPath] = [
  join(options.out, 'nightly/junit.xml'),
  join(options.out, 'nightly/summary.md'),
];

try {
  // A job that is killed must not leave last night's verdict behind.
  for (const path of [junitPath, markdownPath]) rmSync(path, { force: true });
  const { status, junit, documents } = await night(options, program.args).catch((error: unknown) => {
    if (error instanceof TwoloopError) return stopped(error.exitStatus, error.message);
    throw error;
  });
  print(documents.toReversed().map(renderTerminal).join('\n\n'));
  writeOutput(junitPath, junit);
  writeOutput(markdownPath, documents.map(renderMarkdown).join('\n'));
  print(`\nJUnit: ${junitPath}\nMarkdown: ${markdownPath}`);
  process.exitCode = status;
} catch (error) {
  // Not Node's status 1, which would read as a regression.
  notify(error instanceof TwoloopError || !(error instanceof Error) ? messageOf(error) : String(error.stack));
  process.exitCode = error instanceof TwoloopError ? error.exitStatus : EXIT.inconclusive;
}
