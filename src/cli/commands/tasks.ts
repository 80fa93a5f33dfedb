import { resolve } from 'node:path';
import Table from 'cli-table3';
import { exportTasks } from '../../../tasks/export.js';
import { problemsOf, selectAll, survey, type Problem, type SetSurvey } from '../../../tasks/survey.js';
import { EXIT, UsageError } from '../../util/errors.js';
import type { Selection, Suite } from '../../records/suite.js';
import { clip, counted } from '../../util/text.js';
import { FORMAT_VERSION } from '../../records/format.js';
import { resolveFreshSeed } from '../../run/fresh-seed.js';
import { readExposure } from '../../store/exposure.js';
import type { CommandHandler, Invocation } from '../command.js';
import { notify, print, printJson } from '../output.js';
import { openSuite } from '../../app/suites.js';

const SHOWN_IDS = 20;

function someIds(ids: string[]): string {
  const more = ids.length > SHOWN_IDS ? ` and ${ids.length - SHOWN_IDS} more` : '';
  return `${ids.slice(0, SHOWN_IDS).join(', ')}${more}`;
}

function floorText({ tasks, floor }: SetSurvey): string {
  if (tasks === 0) return '-';
  if (floor.unknown > 0) return `${floor.passed} to ${floor.passed + floor.unknown} of ${tasks}`;
  return `${floor.passed}/${tasks} (${Math.round((100 * floor.passed) / tasks)}%)`;
}

function exposureText({ heldout, exposure }: SetSurvey): string {
  const seen = Object.entries(exposure).map(([harness, count]) => `${clip(harness, 16)} ${count}/${heldout}`);
  return heldout === 0 ? '-' : seen.join('\n') || 'nobody';
}

function table(sets: SetSurvey[]): string {
  const grid = new Table({
    head: ['set', 'tasks', 'expected\nactions', 'writes', 'doing nothing\npasses', 'held out', 'seen by'],
    colAligns: ['left', 'right', 'right', 'right', 'right', 'right', 'left'],
    style: { head: [], border: [], compact: true },
  });
  for (const set of sets) {
    grid.push([
      set.name,
      set.tasks,
      set.expectedActions,
      set.writes,
      floorText(set),
      set.heldout,
      exposureText(set),
    ]);
  }
  return grid.toString();
}

function remarks(sets: SetSurvey[], problems: Problem[], check: boolean): string[] {
  const notes = [...new Set(sets.flatMap((set) => set.notes))];
  if (sets.some(({ floor }) => floor.unknown > 0)) {
    notes.push(
      'A range means that some rewards need a check that was not made here, such as a grader model.',
    );
  }
  if (check) {
    const verdict =
      problems.length > 0
        ? `${counted(problems.length, 'problem')}:`
        : 'The schema holds, and every expected action succeeds.';
    return [...notes, verdict, ...problems.map(({ task, message }) => `  task ${task}: ${message}`)];
  }
  const failing = problems.filter(({ code }) => code === 'action_fails');
  const where = someIds([...new Set(failing.map(({ task }) => task))]);
  return [
    ...notes,
    `Expected actions that fail when played: ${failing.length}${where && ` (tasks ${where}). --check says why`}.`,
  ];
}

async function choose(suite: Suite, { flags, settings }: Invocation): Promise<Selection[]> {
  if (flags.tasks === undefined)
    return flags.export === undefined ? selectAll(suite) : [await suite.select('full')];
  const spec = resolveFreshSeed(settings.tasks, settings.out);
  const selection = await suite.select(spec);
  if (spec !== settings.tasks) notify(`Drew a new seed. These tasks are --tasks ${spec}`);
  return [selection];
}

async function describe(suite: Suite, invocation: Invocation): Promise<number> {
  const { flags, settings, json } = invocation;
  const check = flags.check === true;
  const selections = await choose(suite, invocation);
  const tasks = [...new Map(selections.flatMap((one) => one.tasks).map((task) => [task.id, task])).values()];
  const problems: Problem[] = [];
  for (const task of tasks) {
    // Whoever checks tasks of their own knows them already. A published suite's held-out tasks stay unread.
    const withheld = task.heldout && (!check || settings.data === undefined || suite.pinned === true);
    const found = await problemsOf(suite, task);
    problems.push(
      ...found.map((one) => (withheld ? { ...one, message: `${one.code} (held out, so not shown)` } : one)),
    );
  }
  const record = readExposure(settings.out);
  const sets = selections.map((selection) => survey(suite, selection, problems, record));
  const folder = typeof flags.export === 'string' ? resolve(flags.export) : null;
  const files = folder === null ? null : await exportTasks(suite, tasks, folder);

  if (json) {
    const { name, dataHash, pinned } = suite;
    printJson({
      formatVersion: FORMAT_VERSION,
      suite: name,
      dataHash,
      pinned,
      sets,
      problems,
      exported: files,
    });
  } else {
    print(
      [`Suite ${suite.name}, data ${suite.dataHash}`, table(sets), ...remarks(sets, problems, check)].join(
        '\n',
      ),
    );
    const idle = tasks.filter(({ passesIdle }) => passesIdle).map(({ id }) => id);
    if (check && idle.length > 0)
      print(`Doing nothing passes: ${someIds(idle)}. Give each a write or required information.`);
    if (files)
      print(
        `Wrote ${counted(tasks.length, 'task')}. To run them: twoloop compare --data ${folder} --tasks full`,
      );
  }
  return check && problems.length > 0 ? EXIT.usage : EXIT.done;
}

export const run: CommandHandler = async (invocation) => {
  if (invocation.flags.export === '')
    throw new UsageError('--export needs a folder, such as --export my-tasks.');
  const suite = await openSuite(invocation.settings);
  try {
    return await describe(suite, invocation);
  } finally {
    await suite.close();
  }
};
