/** What the bundled suite and a suite read from a folder have in common. */
import type { Database } from '../adapters/airline/database.js';
import { openAirline, passesIdle } from '../adapters/airline/environment.js';
import { HAND_OFF_TOOLS, toolDefinitions, WRITE_TOOLS } from '../adapters/airline/tools.js';
import { toTask, type Tau2Task } from '../adapters/tau2/data/task.js';
import { isObject } from '../src/util/json.js';
import type { Suite } from '../src/records/suite.js';
import type { Task } from '../src/records/task.js';
import { validateStored } from '../src/store/files.js';
import { extrasSchema, type Extras } from './goal.js';
import { goalUser } from './user/user.js';

/** A suite on our own airline environment, whose tasks can be exported with their world. */
export interface AirlineSuite extends Suite {
  databaseOf(task: Task): Database;
}

type Specifics = Pick<
  AirlineSuite,
  'name' | 'dataHash' | 'pinned' | 'policy' | 'userGuidelines' | 'sets' | 'select' | 'databaseOf'
>;

function extrasOf(source: unknown, id: string): Extras | undefined {
  if (!isObject(source) || source.twoloop == null) return undefined;
  return validateStored(extrasSchema, source.twoloop, `The "twoloop" key of task ${id}`);
}

export function airlineSuite(specifics: Specifics): AirlineSuite {
  return {
    ...specifics,
    domain: 'airline',
    tools: toolDefinitions(),
    writeTools: WRITE_TOOLS,
    handOffTools: HAND_OFF_TOOLS,
    hasRules: true,
    open: async (task) => openAirline(specifics.databaseOf(task), task),
    scriptedUser(task) {
      const goal = extrasOf(task.source, task.id)?.goal;
      return goal && goalUser(goal);
    },
    close: async () => {},
  };
}

/** Without `family`, the task's own `twoloop` key is checked and read for it. */
export function gradedTask(db: Database, raw: Tau2Task, heldout: boolean, family?: string): Task {
  const task = toTask(raw, { heldout, family: family ?? extrasOf(raw, raw.id)?.family });
  task.passesIdle = passesIdle(db, task, raw);
  return task;
}
