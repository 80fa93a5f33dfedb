/** `twoloop nightly`: run the baseline's tasks, judge the run against it, and always leave JUnit and Markdown. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { plannedOf } from '../../analysis/regress/control.js';
import { baselineTrials } from '../../analysis/regress/falls.js';
import { judgeRegression, STATUS_OF } from '../../analysis/regress/judge.js';
import { renderMarkdown } from '../../present/render/markdown.js';
import { type Night, nightDocuments, nightJunit } from '../../present/views/nightly-text.js';
import type { Summary } from '../../records/summary.js';
import { diffCommand, nightAdvice } from '../../present/views/advice.js';
import { loadResults, type LoadedResults } from '../../run/load-summary.js';
import { lookAgain } from '../../run/second-look.js';
import { writeOutput } from '../../store/files.js';
import { EXIT, messageOf, TwoloopError, UsageError } from '../../util/errors.js';
import { listed } from '../../util/format.js';
import type { CompareOptions } from '../compare-options.js';
import type { Host } from '../experiment.js';
import { isSimulated } from '../models.js';
import { loadSettings } from '../settings/load.js';
import { type SettingOptions, type Settings, settingsSchema } from '../settings/schema.js';
import { openSuite, selectTasks } from '../suites.js';
import { compare } from './compare.js';

export interface NightlyOptions extends SettingOptions, Pick<CompareOptions, 'force' | 'reuse'> {
  /** The summary to judge against. Default: `baseline/summary.json` in the results folder. */
  baseline?: string;
  /** Record the run as the new baseline. */
  update?: boolean;
}

export interface NightlyResult extends Night {
  junit: string;
  markdown: string;
}

/** A set of three could tell no regression from chance. */
const DEFAULT_TASKS = 'dev';

function baselineAt(out: string, path: string): LoadedResults {
  if (existsSync(path) || existsSync(join(out, path))) return loadResults(out, path);
  throw new UsageError(
    `There is no baseline at ${path}. Record one with twoloop nightly --update, and commit it.`,
  );
}

/**
 * Returns how many tasks there are. Those that a loop meets every night are no longer held out, and others than the
 * baseline's get no verdict.
 */
async function checkTasks(settings: Settings, baseline: Summary | undefined, host: Host): Promise<number> {
  const suite = await openSuite(settings, host);
  const { selection } = await selectTasks(suite, settings.tasks, settings.out, host).finally(() =>
    suite.close(),
  );
  const held = selection.tasks.filter(({ heldout }) => heldout).length;
  if (held > 0)
    throw new UsageError(
      `${held} of the tasks in ${settings.tasks} are held out, and a nightly job would spend them. Use dev.`,
    );
  if (!baseline) return selection.tasks.length;
  const now = new Set(selection.tasks.map(({ id }) => id));
  const then = new Set(baseline.cells.flatMap((cell) => plannedOf(cell).map(({ task }) => task)));
  const odd = [...then, ...now].filter((id) => then.has(id) !== now.has(id));
  if (odd.length > 0)
    throw new UsageError(
      `These tasks are in only one of the baseline and ${settings.tasks}: ${listed(odd)}. ` +
        "Run the baseline's tasks, or record a new one with twoloop nightly --update.",
    );
  return now.size;
}

/** A new baseline gets enough trials to judge by. A night needs as many only to repeat a built-in model's luck. */
function trialsFor(settings: Settings, tasks: number, baseline: Summary | undefined): number {
  const { model, trials, seed } = settings;
  if (isSimulated(settings) && model.every((name) => name === 'oracle')) return trials;
  if (!baseline) return Math.max(trials, baselineTrials(tasks));
  return isSimulated(settings) && seed === baseline.seed ? Math.max(trials, baseline.trials) : trials;
}

function record(path: string, summary: Summary): Night {
  if (!summary.complete || summary.cells.some(({ lost }) => lost > 0)) {
    const fault = summary.complete ? 'lost episodes' : 'is incomplete';
    return {
      status: EXIT.inconclusive,
      summary,
      problem: `The run ${fault}, so the baseline stays as it was.`,
    };
  }
  // The folder's path is this machine's, and the file is meant to be committed.
  writeOutput(path, `${JSON.stringify({ ...summary, runDir: summary.runId }, null, 1)}\n`);
  return { status: EXIT.done, summary, recorded: path };
}

async function runNight(options: NightlyOptions, out: string, host: Host): Promise<Night> {
  const path = options.baseline ?? join(out, 'baseline', 'summary.json');
  const stored = options.update ? null : baselineAt(out, path);
  const baseline = stored?.summary;
  const tasks = baseline ? (baseline.set ?? baseline.tasks) : DEFAULT_TASKS;
  const settings = await loadSettings(options, undefined, { tasks });
  const count = await checkTasks(settings, baseline, host);
  const trials = options.trials === undefined ? trialsFor(settings, count, baseline) : settings.trials;
  if (!baseline && trials > settings.trials)
    host.notice(
      `The baseline gets ${trials} trials of each task, so that a night can tell a fall from chance.`,
    );
  const { summary, status, ...ended } = await compare(
    { ...options, tasks: settings.tasks, trials },
    host,
    baseline && { admitted: baseline.cells, grow: (run) => lookAgain(run, baseline, settings.regress, host) },
  );
  const advice = summary.kind === 'gate' ? ended.advice : nightAdvice(ended.shortfall);
  if (summary.kind === 'gate' || status === EXIT.interrupted)
    return { status, summary, problem: advice ?? 'The run was interrupted.' };
  if (advice !== null) host.notice(advice);
  if (stored === null) return record(path, summary);
  const regression = {
    ...judgeRegression(stored.summary, summary, settings.regress),
    diffCommand: diffCommand(stored.path, summary.runDir),
  };
  return { status: STATUS_OF[regression.verdict] || status, summary, regression };
}

export async function nightly(options: NightlyOptions, host: Host): Promise<NightlyResult> {
  // Settings that cannot be read are reported like any other failure, so they must not stop the files.
  const { out } = await loadSettings(options).catch(() =>
    settingsSchema.parse({ out: options.out || undefined }),
  );
  const [junit, markdown] = [join(out, 'nightly', 'junit.xml'), join(out, 'nightly', 'summary.md')];
  const leave = (night: Night): NightlyResult => {
    writeOutput(junit, nightJunit(night));
    writeOutput(markdown, nightDocuments(night).map(renderMarkdown).join('\n'));
    return { ...night, junit, markdown };
  };
  // A job that is killed leaves this, and not last night's verdict.
  leave({ status: EXIT.inconclusive, problem: 'The job was stopped before it finished.' });
  try {
    return leave(await runNight(options, out, host));
  } catch (error) {
    const isKnown = error instanceof TwoloopError;
    const result = leave({
      status: isKnown ? error.exitStatus : EXIT.inconclusive,
      problem: messageOf(error),
    });
    if (isKnown) return result;
    throw error;
  }
}
