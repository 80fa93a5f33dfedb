/** Writes tasks with their world in tau2's layout, which both tau2 and `--data` read. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AIRLINE_FOLDER, GUIDELINES_FILE } from '../adapters/tau2/data/folder.js';
import { UsageError } from '../src/util/errors.js';
import type { Suite } from '../src/records/suite.js';
import type { Task } from '../src/records/task.js';
import { readText, writeAtomic } from '../src/store/files.js';
import type { AirlineSuite } from './airline-suite.js';

const isAirline = (suite: Suite): suite is AirlineSuite => 'databaseOf' in suite;
const idsOf = (tasks: Task[]): string[] => tasks.map(({ id }) => id);
const pretty = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

async function filesOf(suite: AirlineSuite, tasks: Task[]): Promise<Record<string, string>> {
  const [db, ...others] = new Set(tasks.map((task) => suite.databaseOf(task)));
  if (others.length > 0) {
    throw new UsageError(
      'These tasks come from different seeds, and a folder holds one world. Export each seed apart.',
    );
  }
  // Before the control set is selected, which would add its customers to a generated world.
  const database = `${JSON.stringify(db)}\n`;
  const all = idsOf(tasks);
  const dev3 = await suite.select('dev3').then(
    (control) => idsOf(control.tasks),
    () => [],
  );
  const splits = {
    train: idsOf(tasks.filter(({ heldout }) => !heldout)),
    test: idsOf(tasks.filter(({ heldout }) => heldout)),
    base: all,
    ...(dev3.length > 0 && dev3.every((id) => all.includes(id)) && { dev3 }),
  };
  return {
    [`${AIRLINE_FOLDER}/db.json`]: database,
    [`${AIRLINE_FOLDER}/policy.md`]: suite.policy,
    [`${AIRLINE_FOLDER}/split_tasks.json`]: pretty(splits),
    [`${AIRLINE_FOLDER}/tasks.json`]: pretty(tasks.map(({ source }) => source)),
    [GUIDELINES_FILE]: suite.userGuidelines,
  };
}

/** Returns the paths written. A file that is there with other content stops it before anything is written. */
export async function exportTasks(suite: Suite, tasks: Task[], folder: string): Promise<string[]> {
  if (!isAirline(suite)) {
    throw new UsageError(
      `Suite ${suite.name} is not on twoloop's airline environment. --export takes airline or tau2-airline.`,
    );
  }
  const files = Object.entries(await filesOf(suite, tasks)).map(([file, text]) => ({
    path: join(folder, file),
    text,
  }));
  const taken = files.find(({ path, text }) => existsSync(path) && readText(path) !== text);
  if (taken)
    throw new UsageError(`${taken.path} exists with other content. Remove it, or export to a new folder.`);
  for (const { path, text } of files) writeAtomic(path, text);
  return files.map(({ path }) => path);
}
