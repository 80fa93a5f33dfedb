/** What playing a task's expected actions shows about the task. */
import { GREETING } from '../../src/records/suite.js';
import type { TaskProblem } from '../../src/records/survey.js';
import type { Turn } from '../../src/records/transcript.js';
import { sameJson } from '../../src/util/json.js';
import { clip } from '../../src/util/text.js';
import { communicated } from '../common/checks.js';
import { pathText } from '../common/state-diff.js';
import type { Backend } from './backend.js';
import type { GoalState } from './goals.js';
import { gradeEpisode } from './grade.js';
import { placeOf } from './input.js';
import { callFaults } from './lint.js';
import type { BrokenTools } from './peer.js';
import type { TaskEntry } from './task-files.js';

const SHOWN_PATHS = 5;
const IDLE: Turn[] = [{ by: 'agent', text: GREETING, calls: [] }];

export async function passesIdle(
  entry: TaskEntry,
  goal: GoalState,
  initial: unknown,
): Promise<boolean | null> {
  const { reward } = await gradeEpisode(entry, goal, { state: initial, transcript: IDLE }, null);
  return reward === null ? null : reward === 1;
}

/** The same where that shows without playing anything, and otherwise `null`. */
export async function passesIdleUnplayed(entry: TaskEntry, initial: unknown): Promise<boolean | null> {
  if (!communicated(entry.task, IDLE).ok) return false;
  const goal = { state: initial, failures: new Map(), unstable: [] };
  return entry.task.expected.length === 0 ? passesIdle(entry, goal, initial) : null;
}

/** One problem for each pattern to ignore, with `*` for a list's positions. */
function instabilities({ unstable }: GoalState): string[] {
  const messages = unstable.map(({ path, keys }) => {
    const pattern = pathText(path.map((key) => (typeof key === 'number' ? '*' : key)));
    const fact = `the state differs between two plays, ${keys ? 'in the keys of' : 'at'} ${pattern}`;
    if (keys)
      return `${fact}. Give new records or files the same names each time, or add those names to ignore`;
    const anywhere =
      path.length > 1 && typeof path.at(-1) === 'string' ? `, or "**.${path.at(-1)}" for every record` : '';
    return `${fact}. Add "${pattern}" to ignore${anywhere}`;
  });
  return [...new Set(messages)].slice(0, SHOWN_PATHS);
}

/** `outcome` is `null` for a task that was not played. */
export function problemsOf(
  { task, written }: TaskEntry,
  outcome: GoalState | BrokenTools | null,
  { tools, writeTools, initial }: Pick<Backend, 'tools' | 'writeTools' | 'initial'>,
): TaskProblem[] {
  const goal = outcome instanceof Error ? null : outcome;
  const problem = (code: TaskProblem['code'], message: string, ...keys: PropertyKey[]): TaskProblem => ({
    task: task.id,
    code,
    message,
    place: placeOf(written, keys),
  });
  const problems = task.expected.flatMap((action, index) => {
    const faults = callFaults(action, tools);
    const failure = goal?.failures.get(index);
    if (faults.length === 0 && failure !== undefined) {
      faults.push({ code: 'action_fails', message: `(${action.name}) fails: ${clip(failure, 200)}` });
    }
    return faults.map(({ code, message }) =>
      problem(code, `expected action ${index + 1} ${message}`, 'actions', index),
    );
  });
  if (outcome instanceof Error) return [...problems, problem('tools_break', outcome.message)];
  if (!goal) return problems;
  if (goal.unstable.length > 0)
    return [...problems, ...instabilities(goal).map((message) => problem('unstable_state', message))];
  const writes = task.expected.some(({ name }) => writeTools.includes(name));
  if (!writes && !sameJson(goal.state, initial)) {
    const advice = 'Mark the tool as a write, or add what it changes to ignore';
    problems.push(problem('unmarked_write', `its actions change the state, and none is a write. ${advice}`));
  } else if (writes && problems.length === 0 && task.passesIdle) {
    const advice = 'Check ignore, and give a snapshot if the tools keep their data elsewhere';
    problems.push(
      problem('unseen_write', `its writes leave the state as it was, so doing nothing passes. ${advice}`),
    );
  }
  return problems;
}
