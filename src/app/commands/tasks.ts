import { resolve } from 'node:path';
import { exportTasks } from '../../../tasks/export.js';
import { problemsOf, selectAll, survey } from '../../../tasks/survey.js';
import type { Selection, Suite } from '../../records/suite.js';
import type { SuiteSurvey, TaskProblem } from '../../records/survey.js';
import type { Reporter } from '../../run/setup.js';
import { readExposure } from '../../store/exposure.js';
import { UsageError } from '../../util/errors.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions, Settings } from '../settings/schema.js';
import { openSuite, selectTasks } from '../suites.js';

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
  const showsHeldOut = options.check && settings.data !== undefined && suite.pinned !== true;
  const problems: TaskProblem[] = [];
  for (const task of chosen) {
    for (const problem of await problemsOf(suite, task)) {
      const withheld = task.heldout && !showsHeldOut;
      problems.push(withheld ? { ...problem, message: `${problem.code} (held out, so not shown)` } : problem);
    }
  }
  const record = readExposure(settings.out);
  return {
    suite: suite.name,
    dataHash: suite.dataHash,
    pinned: suite.pinned,
    sets: selections.map((selection) => survey(suite, selection, problems, record)),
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
