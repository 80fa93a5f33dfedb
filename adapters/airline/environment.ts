/**
 * One episode of the airline, and its reward: the product of the checks in the task's `reward_basis`. A task
 * with assertions has an unknown reward here, and needs `--suite tau2:airline`. The time is always 2024-05-15
 * 15:00, no tool checks the policy, and a failed call changes nothing.
 *
 * It keeps tau2's quirks, such as a second cancellation doubling the payment history, and differs only in
 * these:
 *
 * - A stored `2` equals `2.0`.
 * - An argument of the wrong type is a tool error, where tau2 may store it. Digits in quotes are still read as
 *   a number in a booking's payments and total bags, and in a certificate's amount.
 * - `calculate` refuses an expression over 10,000 characters, or an integer over 8,192 bits.
 * - The tool descriptions, and the texts of errors that tau2 leaves to Python, are our own.
 * - Around it, the user's scenario is not indented, no `seed` or `tool_choice` is sent, and the reference asks
 *   once more after an empty answer.
 */
import { pairActions, timelyTurns } from '../../src/records/match.js';
import type { Environment } from '../../src/records/suite.js';
import { counted } from '../../src/util/text.js';
import type { Grade } from '../../src/records/episode.js';
import type { Task } from '../../src/records/task.js';
import { callsOf, type Turn } from '../../src/records/transcript.js';
import { validate } from '../../src/store/files.js';
import { type Check, checkOf, communicated, rewardOf, sameState } from '../common/checks.js';
import { rewardBasisOf, tau2TaskSchema, type Tau2Task } from '../tau2/data/task.js';
import type { Database } from './database.js';
import { compareStates } from './diff.js';
import { Referee } from './rules.js';
import { databaseFor, startOf } from './start.js';
import type { State } from './state.js';
import { runTool, WRITE_TOOLS } from './tools.js';

interface PreparedTask {
  db: Database;
  source: Tau2Task;
  /** The state after the expected actions. */
  goal: State;
}

const cache = new WeakMap<Database, WeakMap<Task, PreparedTask>>();

function prepare(shared: Database, task: Task, parsed?: Tau2Task): PreparedTask {
  const byTask = cache.get(shared) ?? new WeakMap<Task, PreparedTask>();
  const known = byTask.get(task);
  if (known) return known;
  const source = parsed ?? validate(tau2TaskSchema, task.source, `Task ${task.id}`);
  const db = databaseFor(shared, source);
  const goal = startOf(db, source).state;
  for (const { name, arguments: args, by } of task.expected) {
    if (by === 'agent' && WRITE_TOOLS.includes(name)) runTool(goal, name, args);
  }
  cache.set(shared, byTask.set(task, { db, source, goal }));
  return { db, source, goal };
}

function acted(task: Task, transcript: readonly Turn[]): Check {
  const missed = pairActions(task.expected, callsOf(transcript)).filter((call) => call === null).length;
  return checkOf('ACTION', missed > 0 ? `${counted(missed, 'expected action')} not made` : null);
}

function informed(task: Task, transcript: readonly Turn[]): Check {
  const failure = task.communicateFirst && 'not said before the first write';
  return communicated(task, timelyTurns(task, transcript, WRITE_TOOLS), failure);
}

/** A check that needs tau2's Python or a grader model passes only when it has nothing to assert. */
function unmade(name: string, { evaluation_criteria: criteria }: Tau2Task): Check {
  const lists = { NL_ASSERTION: criteria?.nl_assertions, ENV_ASSERTION: criteria?.env_assertions };
  if (Object.entries(lists).some(([kind, list]) => kind === name && !list?.length))
    return checkOf(name, null);
  return { name, ok: null, detail: 'this needs --suite tau2:airline' };
}

function grade(task: Task, { source, goal }: PreparedTask, state: State, transcript: readonly Turn[]): Grade {
  const { count, stateDiff, orderOnly } = compareStates(goal, state);
  const checks = rewardBasisOf(source).map((name) => {
    if (name === 'DB') return sameState(count);
    if (name === 'COMMUNICATE') return informed(task, transcript);
    return name === 'ACTION' ? acted(task, transcript) : unmade(name, source);
  });
  return { reward: rewardOf(checks), checks, stateDiff, orderOnly };
}

/** A fresh episode of a task whose `source` is in tau2's format. `db` is shared, and never changed. */
export function openAirline(db: Database, task: Task): Environment {
  const prepared = prepare(db, task);
  const { state, history } = startOf(prepared.db, prepared.source);
  const referee = new Referee(state);
  return {
    ...(history.length > 0 && { history }),
    call: async (name, args, by) =>
      by === 'agent' ? referee.call(name, args) : { content: 'Error: The user has no tools.', error: true },
    grade: async (transcript) => ({
      ...grade(task, prepared, state, transcript),
      rulings: referee.rulingsOn(transcript),
    }),
    close: async () => {},
  };
}

/** Whether an agent that calls nothing and says nothing earns the reward. `source` saves parsing it again. */
export function passesIdle(db: Database, task: Task, source?: Tau2Task): boolean | null {
  const prepared = prepare(db, task, source);
  const { state, history } = startOf(prepared.db, prepared.source);
  const { reward } = grade(task, prepared, state, history);
  return reward === null ? null : reward === 1;
}
