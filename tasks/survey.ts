/** What `twoloop tasks` finds out about any suite, through the `Suite` interface alone. */
import type { SetSurvey, TaskProblem } from '../src/records/survey.js';
import { states, tookEffect } from '../src/records/match.js';
import { EmptySetError, MAX_TOOL_RESULT_BYTES, type Selection, type Suite } from '../src/records/suite.js';
import { clip } from '../src/util/text.js';
import type { Task } from '../src/records/task.js';
import { seenBy, type Exposure } from '../src/store/exposure.js';

async function failingActions(suite: Suite, task: Task): Promise<TaskProblem[]> {
  const problems: TaskProblem[] = [];
  const environment = await suite.open(task);
  try {
    for (const [index, { name, arguments: args, by }] of task.expected.entries()) {
      const first = await environment.call(name, args, by);
      const result = first.staged === 'not run' ? await environment.call(name, args, by) : first;
      const [content, error] = [result.content, !tookEffect({ result })];
      const cause =
        Buffer.byteLength(content) > MAX_TOOL_RESULT_BYTES ? 'its result passes 1 MiB' : error && content;
      if (cause === false) continue;
      const message = `expected action ${index + 1} (${name}) fails: ${clip(cause, 200)}`;
      problems.push({ task: task.id, code: 'action_fails', message });
    }
  } finally {
    await environment.close();
  }
  return problems;
}

async function problemsOfTask(suite: Suite, task: Task): Promise<TaskProblem[]> {
  const unsayable = task.communicate.filter((information) => !states(information, information));
  return [
    ...(await failingActions(suite, task)),
    ...unsayable.map((information): TaskProblem => {
      const message = `"${clip(information, 60)}" can never be matched, as commas are removed from messages first`;
      return { task: task.id, code: 'cannot_be_said', message };
    }),
  ];
}

/** What keeps a perfect agent from doing all that the tasks expect. */
export async function problemsOf(suite: Suite, tasks: readonly Task[]): Promise<TaskProblem[]> {
  const problems: TaskProblem[] = [];
  for (const task of tasks) problems.push(...(await problemsOfTask(suite, task)));
  return problems;
}

/** Every named set. One that cannot be selected, such as an empty `heldout`, is listed with no tasks. */
export async function selectAll(suite: Suite): Promise<Selection[]> {
  const selections: Selection[] = [];
  for (const set of suite.sets) {
    try {
      selections.push(await suite.select(set));
    } catch (error) {
      if (!(error instanceof EmptySetError)) throw error;
      selections.push({ set, tasks: [], notes: [] });
    }
  }
  return selections;
}

export function survey(
  suite: Suite,
  { set, tasks, notes }: Selection,
  problems: TaskProblem[] | null,
  record: Exposure[],
): SetSurvey {
  const actions = tasks.flatMap(({ expected }) => expected);
  const ids = new Set(tasks.map(({ id }) => id));
  const count = (test: (task: Task) => boolean): number => tasks.filter(test).length;
  const families = [...new Set(tasks.flatMap(({ family }) => family ?? []))].sort();
  return {
    name: set ?? clip([...ids].join(','), 24),
    tasks: tasks.length,
    ids: [...ids],
    expectedActions: suite.outcomeOnly ? null : actions.length,
    writes: suite.outcomeOnly ? null : actions.filter(({ name }) => suite.writeTools.includes(name)).length,
    failingActions:
      problems && problems.filter(({ task, code }) => code === 'action_fails' && ids.has(task)).length,
    floor: {
      passed: count((task) => task.passesIdle === true),
      unknown: count((task) => task.passesIdle === null),
    },
    heldout: count((task) => task.heldout),
    exposure: Object.fromEntries(seenBy(record, tasks)),
    families: Object.fromEntries(families.map((name) => [name, count(({ family }) => family === name)])),
    notes,
  };
}
