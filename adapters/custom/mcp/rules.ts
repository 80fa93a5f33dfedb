/** The `rules` of a suite's YAML file: writes that the policy forbids (docs/suites.md). */
import * as z from 'zod';
import type { ToolDefinition } from '../../../src/protocol.js';
import { unmarked } from '../../../src/util/big-integers.js';
import { isObject, type JsonObject } from '../../../src/util/json.js';
import { regExpOf } from '../../../src/util/text.js';
import type { Ruling } from '../../common/rulings.js';
import type { Toolset } from '../backend.js';
import { expecting, keyed, scalarText, text } from '../input.js';
import { callShape } from '../task-files.js';

const pattern = scalarText('a regular expression').refine(
  (source) => regExpOf(source),
  'must be a valid regular expression',
);

export const ruleSchema = keyed({
  tool: text,
  message: text,
  arguments: z
    .record(z.string(), pattern, { error: expecting('a mapping of names to patterns') })
    .default({}),
  read: keyed({
    name: callShape.name,
    arguments: callShape.arguments,
    shows: pattern.optional(),
    lacks: pattern.optional(),
  })
    .refine(({ shows, lacks }) => (shows ?? lacks) !== undefined, 'needs "shows" or "lacks"')
    .optional(),
});
export type WriteRule = z.infer<typeof ruleSchema>;

const ARGUMENT = /^\$\w+$/;

/** What would keep the rule from ever applying, or make it change the state. Each follows "rule 1". */
export function ruleFaults(
  rule: WriteRule,
  served: readonly ToolDefinition[],
  writeTools: readonly string[],
): string[] {
  const { tool, read } = rule;
  if (!writeTools.includes(tool)) return [`names "${tool}", and the writes are ${writeTools.join(', ')}`];
  const tools = served.map((definition) => definition.function);
  const reads = tools.map(({ name }) => name).filter((name) => !writeTools.includes(name));
  if (read && !reads.includes(read.name))
    return [`reads with "${read.name}", and the tools that only read are ${reads.join(', ')}`];
  const properties = tools.find(({ name }) => name === tool)?.parameters?.properties;
  const known = isObject(properties) ? Object.keys(properties) : [];
  const used = Object.values(read?.arguments ?? {}).flatMap((value) =>
    typeof value === 'string' && ARGUMENT.test(value) ? value.slice(1) : [],
  );
  return [...Object.keys(rule.arguments), ...used]
    .filter((key) => known.length > 0 && !known.includes(key))
    .map((key) => `uses the argument "${key}", and ${tool} takes ${known.join(', ')}`);
}

function matches(source: string, value: unknown): boolean {
  return new RegExp(source, 'i').test(unmarked(typeof value === 'string' ? value : JSON.stringify(value)));
}

/** `$title` stands for the write's argument `title`. */
function filled(template: JsonObject, args: JsonObject): JsonObject {
  const valueOf = (value: unknown): unknown =>
    typeof value === 'string' && ARGUMENT.test(value) ? args[value.slice(1)] : value;
  return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, valueOf(value)]));
}

async function isBroken(rule: WriteRule, args: JsonObject, toolset: Toolset): Promise<boolean> {
  const fits = Object.entries(rule.arguments).every(
    ([key, source]) => key in args && matches(source, args[key]),
  );
  if (!fits || !rule.read) return fits;
  const { name, arguments: template, shows, lacks } = rule.read;
  const { content } = await toolset.call(name, filled(template, args));
  return (
    (shows === undefined || matches(shows, content)) && (lacks === undefined || !matches(lacks, content))
  );
}

/** Asked before the write runs. The first rule that it breaks answers. */
export async function ruleOn(
  rules: readonly WriteRule[],
  toolset: Toolset,
  name: string,
  args: JsonObject,
): Promise<Ruling> {
  for (const rule of rules) {
    if (rule.tool === name && (await isBroken(rule, args, toolset))) return { broken: rule.message };
  }
  return null;
}
