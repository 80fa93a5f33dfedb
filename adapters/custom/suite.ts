/** `--suite FILE`: a user's own tools and tasks (docs/suites.md). */
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import type { ValidationOptions, Selection, Suite } from '../../src/records/suite.js';
import type { TaskProblem } from '../../src/records/survey.js';
import type { Task } from '../../src/records/task.js';
import { UsageError } from '../../src/util/errors.js';
import { digestOf, sha256 } from '../../src/util/json.js';
import { isFile } from '../../src/util/paths.js';
import { GRADER_NOTE } from '../common/assertions.js';
import { userGuidelines } from '../common/guidelines.js';
import { controlNotes, resolveSpec } from '../common/sets.js';
import type { Backend, Toolset } from './backend.js';
import { environmentOf, guarded } from './environment.js';
import { type GoalState, Goals } from './goals.js';
import { ignoring } from './ignore.js';
import { partOf } from './input.js';
import { BrokenTools } from './peer.js';
import { passesIdle, passesIdleUnplayed, problemsOf } from './validate.js';
import { setsOf, splitNotes } from './sets.js';
import { readTasks, type TaskEntry } from './task-files.js';

/** Tasks that are between their two plays, each of which holds a state. */
const TASKS_AT_ONCE = 16;
const THOROUGH_GAP_MS = 1000;

function hashOfFile(path: string): string | null {
  return existsSync(path) ? sha256(readFileSync(path)) : null;
}

function hashOf(
  { policy, tools, writeTools, handOffTools, confirmTools, ignore, initial, identity }: Backend,
  hashes: Record<string, string | null>,
  entries: readonly TaskEntry[],
): string {
  const tasks = entries.map(({ task, split }) => [task.source, task.family, split]);
  const setup = [tools, writeTools, handOffTools, ignore, initial, hashes, identity, ...confirmTools];
  return digestOf([policy, userGuidelines(), setup, tasks]);
}

function suiteOf(name: string, given: Backend): Suite {
  const strip = ignoring(given.ignore);
  const backend = { ...given, initial: strip(given.initial) };
  const { policy, tools, writeTools, handOffTools } = backend;
  const entries = readTasks(partOf(backend.written, 'tasks'), tools);
  const byId = new Map(entries.map((entry) => [entry.task.id, entry]));
  const sets = setsOf(entries, writeTools);
  const start = async (): Promise<Toolset> => guarded(await backend.start(), backend, strip);
  const files = Object.entries(backend.files);
  const hashes = Object.fromEntries(files.map(([file, path]) => [file, hashOfFile(path)]));
  const goals = new Goals(start);

  function entryOf({ id }: Task): TaskEntry {
    const entry = byId.get(id);
    if (!entry) throw new UsageError(`${name} has no task ${id}. Check --suite.`);
    return entry;
  }

  async function select(spec: string): Promise<Selection> {
    const { set, ids } = resolveSpec(spec, { suite: name, sets, ids: [...byId.keys()] });
    const chosen = ids.map((id) => byId.get(id)!);
    const tasks = chosen.map(({ task }) => task);
    const notes = [
      ...(set === 'dev3' ? controlNotes(tasks, writeTools) : []),
      ...(set === 'full' ? splitNotes(chosen) : []),
      ...(chosen.some(({ assertions }) => assertions.length > 0) ? [GRADER_NOTE] : []),
    ];
    return { set, tasks, notes };
  }

  async function validateTask(
    entry: TaskEntry,
    { depth, signal }: ValidationOptions,
  ): Promise<TaskProblem[]> {
    const { task } = entry;
    task.passesIdle ??= await passesIdleUnplayed(entry, backend.initial);
    if (depth === 'read') return problemsOf(entry, null, backend);
    try {
      const goal = await goals.of(task.expected, depth === 'thorough' ? THOROUGH_GAP_MS : 0, signal);
      task.passesIdle = await passesIdle(entry, goal, backend.initial);
      return problemsOf(entry, goal, backend);
    } catch (error) {
      if (signal?.aborted) return [];
      if (!(error instanceof BrokenTools)) throw error;
      return problemsOf(entry, error, backend);
    }
  }

  return {
    name,
    // With its extension, so that a file called airline is not taken for the airline.
    domain: name,
    dataHash: hashOf(backend, hashes, entries),
    pinned: null,
    policy,
    tools,
    writeTools,
    handOffTools,
    confirmTools: backend.confirmTools,
    hasRules: backend.ruledTools.length > 0,
    userGuidelines: userGuidelines(),
    variables: backend.variables,
    taskFiles: [...new Set([backend, ...entries].map(({ written }) => written.file))],
    sets: [...sets.keys()],
    select,
    async validateTasks(tasks, how) {
      const limit = pLimit(TASKS_AT_ONCE);
      const wanted = new Set(tasks.map(({ id }) => id));
      const inFileOrder = entries.filter(({ task }) => wanted.has(task.id));
      return (await Promise.all(inFileOrder.map((entry) => limit(() => validateTask(entry, how))))).flat();
    },
    async open(task) {
      const goal = await goals.of(task.expected);
      const goalFor = (state: unknown): Promise<GoalState> => goals.toJudge(state, task.expected, goal);
      return environmentOf(entryOf(task), goalFor, await start(), backend.ruledTools);
    },
    editedFiles: () =>
      files.filter(([file, path]) => hashOfFile(path) !== hashes[file]).map(([file]) => file),
    close: async () => {},
  };
}

/** The suite is named by its file alone, so that an admission holds however the path is written. */
export async function openCustomSuite(file: string, kind: 'module' | 'mcp'): Promise<Suite> {
  if (!isFile(file)) {
    throw new UsageError(
      `There is no file ${file}. Check --suite, or write an example with twoloop init suite.`,
    );
  }
  try {
    const backend = await (kind === 'module'
      ? (await import('./module/backend.js')).moduleBackend(file)
      : (await import('./mcp/backend.js')).mcpBackend(file));
    return suiteOf(basename(file), backend);
  } catch (error) {
    throw error instanceof BrokenTools
      ? new UsageError(`Cannot use the suite ${file}. ${error.message}`)
      : error;
  }
}
