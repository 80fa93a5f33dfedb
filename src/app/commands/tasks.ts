import { resolve } from 'node:path';
import { suiteFileKind } from '../../../adapters/custom/kind.js';
import { isSuiteFolder } from '../../../adapters/harbor/folder.js';
import { exportTasks } from '../../../tasks/export.js';
import { problemsOf, selectAll, survey } from '../../../tasks/survey.js';
import type { Selection, Suite } from '../../records/suite.js';
import type { SuiteSurvey, TaskProblem } from '../../records/survey.js';
import type { Reporter } from '../../run/setup.js';
import { readExposure } from '../../store/exposure.js';
import { UsageError } from '../../util/errors.js';
import { redactorFor } from '../secrets.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions, Settings } from '../settings/schema.js';
import { openSuite, selectTasks } from '../suites.js';

/** Each play of a user's task starts a process, so a mere listing plays no more than this many. */
const MAX_PLAYED_UNASKED = 30;

export interface TasksOptions extends SettingOptions {
  /** The folder to write the tasks to, in tau2's layout. */
  export?: string;
  check?: boolean;
}

async function describe(
  suite: Suite,
  selections: Selection[],
  options: TasksOptions,
  settings: Settings,
): Promise<SuiteSurvey> {
  const chosen = [...new Map(selections.flatMap((one) => one.tasks).map((task) => [task.id, task])).values()];
  // Whoever checks tasks of their own knows them already. A published suite's held-out tasks stay unread.
  const isOwn =
    suiteFileKind(settings.suite) !== null ||
    isSuiteFolder(settings.suite) ||
    (settings.data !== undefined && suite.pinned !== true);
  const showsHeldOut = options.check && isOwn;
  const played = Boolean(options.check) || !suite.validateTasks || chosen.length <= MAX_PLAYED_UNASKED;
  const found = await (suite.validateTasks?.(chosen, {
    depth: options.check ? 'thorough' : played ? 'play' : 'read',
  }) ?? problemsOf(suite, chosen));
  const hidden = new Set(chosen.filter(({ heldout }) => heldout && !showsHeldOut).map(({ id }) => id));
  const redactor = redactorFor(settings, [], suite);
  const problems = found.map(({ message, ...problem }): TaskProblem => ({
    ...problem,
    message: hidden.has(problem.task) ? `${problem.code} (held out, so not shown)` : redactor.text(message),
  }));
  const record = readExposure(settings.out);
  return {
    suite: suite.name,
    dataHash: suite.dataHash,
    pinned: suite.pinned,
    sets: selections.map((selection) => survey(suite, selection, played ? problems : null, record)),
    problems,
    passIdle: chosen.filter(({ passesIdle }) => passesIdle).map(({ id }) => id),
    exported: options.export === undefined ? null : await exportTasks(suite, chosen, resolve(options.export)),
  };
}

export async function tasks(options: TasksOptions, reporter: Reporter): Promise<SuiteSurvey> {
  const settings = await loadSettings(options);
  if (options.export === '') throw new UsageError('--export needs a folder, such as --export my-tasks.');
  const suite = await openSuite(settings, reporter);
  try {
    const spec = options.tasks !== undefined ? settings.tasks : options.export && 'full';
    const selections = spec
      ? [(await selectTasks(suite, spec, settings.out, reporter)).selection]
      : await selectAll(suite);
    return await describe(suite, selections, options, settings);
  } finally {
    await suite.close();
  }
}
