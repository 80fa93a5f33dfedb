/** A suite's tasks, from the suite's own file and from YAML, JSON and JSON Lines files. */
import * as z from 'zod';
import type { ToolDefinition } from '../../src/protocol.js';
import type { Task } from '../../src/records/task.js';
import { readText } from '../../src/store/files.js';
import { parseJson } from '../../src/util/big-integers.js';
import { messageOf, UsageError } from '../../src/util/errors.js';
import { isObject, type JsonObject, tryParse } from '../../src/util/json.js';
import { withIdsAsDeclared } from './arguments.js';
import {
  beside,
  expecting,
  issuesOf,
  keyed,
  listOf,
  partOf,
  placeOf,
  readYaml,
  refusal,
  text,
  type Written,
} from './input.js';

/** A chat log has arguments as JSON text. */
const argumentsSchema = z.preprocess(
  (value) => (typeof value === 'string' ? (tryParse(value) ?? value) : value),
  z.custom<JsonObject>(isObject, { error: expecting('a mapping, such as { order_id: O1 }') }),
);

export const callShape = { name: text, arguments: argumentsSchema.default({}) };

const idSchema = z
  .unknown()
  .refine(
    (id) => typeof id !== 'number' || Number.isInteger(id),
    'must be in quotes, since 1.10 is read as 1.1',
  )
  .pipe(text)
  .refine((id) => !id.includes(','), 'must have no comma, since --tasks joins ids with commas');

const blankAsAbsent = z.preprocess(
  (value) => (typeof value === 'string' && !value.trim() ? undefined : value),
  text.optional(),
);

const writtenTaskSchema = keyed({
  id: idSchema,
  scenario: text,
  actions: listOf(keyed({ ...callShape, compare_args: listOf(text).optional() })).default([]),
  communicate: listOf(text).default([]),
  nl_assertions: listOf(text).default([]),
  split: blankAsAbsent,
  family: blankAsAbsent,
  description: z.unknown().optional(),
});

export interface TaskEntry {
  task: Task;
  assertions: string[];
  split: string;
  written: Written;
}

const SPLITS = new Map([
  ['dev3', 'dev3'],
  ['dev', 'dev'],
  ['train', 'dev'],
  ['heldout', 'heldout'],
  ['holdout', 'heldout'],
  ['test', 'heldout'],
]);

function entryOf(given: z.infer<typeof writtenTaskSchema>, written: Written): TaskEntry {
  const { id, scenario, actions, nl_assertions, family = null } = given;
  const named = given.split?.normalize('NFKC').toLowerCase() ?? 'dev';
  const split = SPLITS.get(named.replace(/[^\p{L}\d]/gu, '')) ?? named;
  // Messages are matched without their commas, and a model writes neither loose accents nor no-break spaces.
  const communicate = given.communicate.map((information) =>
    information.normalize().replaceAll('\u00a0', ' ').replaceAll(',', ''),
  );
  const task: Task = {
    id,
    scenario,
    expected: actions.map(({ compare_args, ...call }) => ({
      ...call,
      by: 'agent',
      compareArgs: compare_args ?? null,
    })),
    communicate,
    family,
    heldout: split === 'heldout',
    passesIdle: null,
    source: {
      id,
      user_scenario: { instructions: scenario },
      evaluation_criteria: {
        actions: actions.map((action, index) => ({ action_id: `${id}_${index}`, ...action })),
        communicate_info: communicate,
        nl_assertions,
        reward_basis: ['DB', 'COMMUNICATE', ...(nl_assertions.length > 0 ? ['NL_ASSERTION'] : [])],
      },
    },
  };
  return { task, assertions: nl_assertions, split, written };
}

function itemsOf(written: Written): Written[] {
  return Array.isArray(written.value) ? written.value.map((_, index) => partOf(written, index)) : [written];
}

function jsonLines(file: string): Written[] {
  return readText(file)
    .split('\n')
    .flatMap((line, index) => {
      if (line.trim() === '') return [];
      try {
        const value = parseJson(line.trim());
        return [{ file, value, lines: new Map([[value, index + 1]]) }];
      } catch (error) {
        throw new UsageError(
          `${file}:${index + 1} is not valid JSON (${messageOf(error)}). Write one task a line.`,
        );
      }
    });
}

/** A file holds a list of tasks, such a list under `tasks`, or one task. */
function tasksIn(file: string): Written[] {
  if (/\.(jsonl|ndjson)$/i.test(file)) return jsonLines(file);
  const { documents, lines } = readYaml(file);
  return documents.flatMap((value) => {
    const top = { file, value, lines };
    const inner = partOf(top, 'tasks');
    return itemsOf(Array.isArray(inner.value) && Object.keys(value as object).length === 1 ? inner : top);
  });
}

/** `given` is the suite's `tasks`: tasks, paths of files, or both. Reports every task that is wrong. */
export function readTasks(given: Written, tools: readonly ToolDefinition[] = []): TaskEntry[] {
  const items = itemsOf(given).flatMap((item) =>
    typeof item.value === 'string' ? tasksIn(beside(item.file, item.value.trim())) : [item],
  );
  const entries = new Map<string, TaskEntry>();
  const issues: string[] = [];
  for (const written of items) {
    const parsed = writtenTaskSchema.safeParse(written.value);
    const twin = parsed.success ? entries.get(parsed.data.id) : undefined;
    if (!parsed.success) issues.push(...issuesOf(written, parsed.error));
    else if (twin)
      issues.push(`${placeOf(written)}: the id ${twin.task.id} is taken by ${placeOf(twin.written)}`);
    else {
      const actions = parsed.data.actions.map((action) => withIdsAsDeclared(action, tools));
      entries.set(parsed.data.id, entryOf({ ...parsed.data, actions }, written));
    }
  }
  if (items.length === 0)
    issues.push(`${placeOf(given)}: there is no task. Add one, with an id and a scenario`);
  if (issues.length > 0) throw refusal(issues);
  return [...entries.values()];
}
