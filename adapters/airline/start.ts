/** The state and conversation that a task begins with: tau2's `initial_state`. */
import { isObject, own } from '../../src/util/json.js';
import type { Turn } from '../../src/records/transcript.js';
import { validate } from '../../src/store/files.js';
import type { Tau2Task } from '../tau2/data/task.js';
import { databaseSchema, type Database } from './database.js';
import { State } from './state.js';
import { callTool } from './tools.js';

function merged(base: unknown, patch: unknown): unknown {
  if (!isObject(base) || !isObject(patch)) return patch;
  const patched = Object.entries(patch).map(([key, value]) => [key, merged(own(base, key), value)]);
  return { ...base, ...Object.fromEntries(patched) };
}

/** The shared database, unless the task brings records of its own. */
export function databaseFor(db: Database, task: Tau2Task): Database {
  const patch = task.initial_state?.initialization_data?.agent_data;
  if (!patch) return db;
  const whole = merged(db, patch) as Record<string, unknown>;
  const touched = Object.keys(databaseSchema.shape).map((table) => {
    const [records, ids] = [whole[table], patch[table] ?? {}];
    if (!isObject(records) || !isObject(ids)) return [table, records];
    return [table, Object.fromEntries(Object.keys(ids).map((id) => [id, records[id]]))];
  });
  validate(databaseSchema, Object.fromEntries(touched), `The initialization_data of task ${task.id}`);
  return whole as Database;
}

export function startOf(
  db: Database,
  { initial_state: initial }: Tau2Task,
): { state: State; history: Turn[] } {
  const state = new State(db);
  for (const action of initial?.initialization_actions ?? [])
    callTool(state, action.func_name, action.arguments);
  const spoken = (initial?.message_history ?? []).filter(
    ({ role }) => role === 'assistant' || role === 'user',
  );
  const history = spoken.map(({ role, content, tool_calls: calls }, turn): Turn => ({
    by: role === 'user' ? 'user' : 'agent',
    text: content ?? null,
    calls: (calls ?? []).map(({ id, name, arguments: args }, index) => ({
      id: id || `given_${turn}_${index}`,
      name,
      arguments: args,
      result: callTool(state, name, args),
    })),
    given: true,
  }));
  return { state, history };
}
