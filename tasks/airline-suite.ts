/** What the bundled suite and a suite read from a folder have in common. */
import type { Database } from '../adapters/airline/database.js';
import { openAirline, passesIdle } from '../adapters/airline/environment.js';
import { HAND_OFF_TOOLS, toolDefinitions, WRITE_TOOLS } from '../adapters/airline/tools.js';
import { toTask, type Tau2Task } from '../adapters/tau2/data/task.js';
import { isObject } from '../src/util/json.js';
import type { Suite } from '../src/records/suite.js';
import type { Task } from '../src/records/task.js';
import { validateStored } from '../src/store/files.js';
import { extrasSchema, type Extras } from './extras.js';
import { withMishaps } from './mishaps.js';
import { commissionUser } from './user/commission-user.js';
import { goalUser } from './user/user.js';

/** A suite on our own airline environment, whose tasks can be exported with their world. */
export interface AirlineSuite extends Suite {
  databaseOf(task: Task): Database;
}

type SuiteParts = Pick<
  AirlineSuite,
  | 'name'
  | 'dataHash'
  | 'pinned'
  | 'policy'
  | 'userGuidelines'
  | 'sets'
  | 'select'
  | 'taskFiles'
  | 'databaseOf'
>;

function extrasOf(source: unknown, id: string): Extras | undefined {
  if (!isObject(source) || source.twoloop == null) return undefined;
  return validateStored(extrasSchema, source.twoloop, `The "twoloop" key of task ${id}`);
}

export function airlineSuite(specifics: SuiteParts): AirlineSuite {
  return {
    ...specifics,
    domain: 'airline',
    tools: toolDefinitions(),
    writeTools: WRITE_TOOLS,
    handOffTools: HAND_OFF_TOOLS,
    hasRules: true,
    async open(task) {
      const environment = openAirline(specifics.databaseOf(task), task);
      const mishaps = extrasOf(task.source, task.id)?.mishaps;
      return mishaps ? withMishaps(environment, mishaps) : environment;
    },
    scriptedUser(task) {
      const { goal, commission } = extrasOf(task.source, task.id) ?? {};
      return commission ? commissionUser(commission) : goal && goalUser(goal);
    },
    close: async () => {},
  };
}

/** Without `family`, the task's own `twoloop` key is checked and read for it. */
export function gradedTask(db: Database, raw: Tau2Task, heldout: boolean, family?: string): Task {
  const extras = family ? undefined : extrasOf(raw, raw.id);
  const communicateFirst = extras?.commission?.quoteFirst || undefined;
  const task = toTask(raw, { heldout, family: family ?? extras?.family, communicateFirst });
  task.passesIdle = passesIdle(db, task, raw);
  const { requests } = (extras ?? (raw.twoloop as Extras | undefined))?.goal ?? {};
  if (requests) task.changesMind = requests.some(({ firstThought, withdrawn }) => firstThought ?? withdrawn);
  return task;
}
