/** What one result file says of itself, before any simulation is read. */
import * as z from 'zod';
import { UsageError } from '../../../src/util/errors.js';
import { sameJson } from '../../../src/util/json.js';
import type { Task } from '../../../src/records/task.js';
import { validate, validateStored } from '../../../src/store/files.js';
import type { Database } from '../../airline/database.js';
import { passesIdle } from '../../airline/environment.js';
import { type Tau2Task, tau2TaskSchema, toTask } from '../data/task.js';
import {
  foreignToolTest,
  isWorldOf,
  passesIdleOnPaper,
  type Regrading,
  WRITES_BY_DOMAIN,
} from './domains.js';
import { type RunExtras, runExtrasSchema } from './format.js';
import type { IsForeign } from './messages.js';
import type { Results } from './read.js';

export interface PlannedTask {
  raw: Tau2Task;
  task: Task;
}

export interface FilePlan {
  domain: string;
  solo: boolean;
  /** Present in a file that twoloop exported. */
  extras: RunExtras | undefined;
  writeTools: string[] | null;
  isForeign: IsForeign;
  /** Present for the original tau-bench's format. */
  tauBench: Results['tauBench'];
  tasks: Map<string, PlannedTask>;
  /** What to regrade against. */
  db: Database | null;
  /** Why an airline file is not regraded. */
  notRegraded: string | null;
}

const OTHER_DATABASE: Regrading = { whyNot: "the original tau-bench's database and tools are not tau2's." };

function parseTasks(given: unknown[], path: string): Tau2Task[] {
  const byId = new Map<string, Tau2Task>();
  for (const raw of validate(z.array(tau2TaskSchema), given, `The "tasks" of ${path}`)) {
    if (byId.has(raw.id) && !sameJson(byId.get(raw.id), raw)) {
      throw new UsageError(
        `${path} has two different tasks with the id ${raw.id}. Audit their runs as separate files.`,
      );
    }
    byId.set(raw.id, raw);
  }
  return [...byId.values()];
}

function regradingFor(
  extras: RunExtras | undefined,
  tasks: PlannedTask[],
  database: () => Regrading,
): Regrading {
  if (extras && (!/^tau2[-:]airline$/.test(extras.suite.name) || extras.suite.pinned === false)) {
    return {
      whyNot: `it ran on the suite ${extras.suite.name}, whose database is not the one that tau2 ships.`,
    };
  }
  const regrading = database();
  if ('db' in regrading && !isWorldOf(regrading.db, tasks)) {
    return { whyNot: 'its tasks name records that the database at hand lacks. Pass their own with --data.' };
  }
  return regrading;
}

export function planFile(
  path: string,
  { info, tasks: given, tauBench }: Results,
  database: () => Regrading,
): FilePlan {
  const domain = info.environment_info.domain_name;
  const extras =
    info.twoloop == null
      ? undefined
      : validateStored(runExtrasSchema, info.twoloop, `The "info.twoloop" of ${path}`);
  const writeTools = extras?.suite.writeTools ?? WRITES_BY_DOMAIN.get(domain.toLowerCase()) ?? null;
  const traits = new Map(extras?.tasks.map((task) => [task.id, task]));
  const tasks = parseTasks(given, path).map((raw) => ({
    raw,
    task: toTask(raw, traits.get(raw.id) ?? { passesIdle: passesIdleOnPaper(raw, writeTools) }),
  }));
  const isAirline = domain.toLowerCase() === 'airline';
  const regrading = isAirline ? (tauBench ? OTHER_DATABASE : regradingFor(extras, tasks, database)) : null;
  const db = regrading && 'db' in regrading ? regrading.db : null;
  if (db) for (const { task } of tasks) task.passesIdle = passesIdle(db, task);
  return {
    domain,
    solo:
      info.user_info?.implementation === 'dummy_user' ||
      /(^|_)solo(_|$)/.test(info.agent_info.implementation ?? ''),
    extras,
    writeTools,
    // Our own runs send every call to the suite.
    isForeign:
      extras && extras.suite.dataHash !== null
        ? () => false
        : foreignToolTest(
            domain.toLowerCase(),
            tasks.map(({ task }) => task),
          ),
    tauBench,
    tasks: new Map(tasks.map((planned) => [planned.task.id, planned])),
    db,
    notRegraded: regrading && 'whyNot' in regrading ? regrading.whyNot : null,
  };
}
