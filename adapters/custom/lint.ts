/** What is wrong with a call that a suite's author wrote, as far as that shows without running it. */
import type { ToolDefinition } from '../../src/protocol.js';
import type { TaskProblem } from '../../src/records/survey.js';
import { listed } from '../../src/util/format.js';
import { isObject, type JsonObject } from '../../src/util/json.js';
import { schemaBreach } from './arguments.js';

/** With any of these, a schema may take arguments that its `properties` do not list. */
const OPEN_ENDED = ['additionalProperties', 'patternProperties', 'allOf', 'anyOf', 'oneOf', '$ref'];

/** Each message follows a subject, such as `expected action 1`. */
export function callFaults(
  {
    name,
    arguments: args,
    compareArgs,
  }: { name: string; arguments: JsonObject; compareArgs?: string[] | null },
  tools: readonly ToolDefinition[],
): Pick<TaskProblem, 'code' | 'message'>[] {
  const schema = tools.find((tool) => tool.function.name === name)?.function.parameters;
  if (!schema) {
    const names = listed(tools.map((tool) => tool.function.name));
    return [{ code: 'unknown_tool', message: `names the unknown tool "${name}". The tools are ${names}` }];
  }
  const declared = isObject(schema.properties) ? Object.keys(schema.properties) : [];
  const isClosed = declared.length > 0 && !OPEN_ENDED.some((keyword) => schema[keyword]);
  const takes = `It takes ${declared.join(', ') || 'none'}`;
  const stray = Object.keys(args).find((key) => isClosed && !declared.includes(key));
  const uncomparable = compareArgs?.find((key) => !declared.includes(key) && !Object.hasOwn(args, key));
  const breach = stray === undefined ? schemaBreach(schema, args) : null;
  return [
    stray !== undefined && `has the unknown argument "${stray}". ${takes}`,
    breach !== null && `breaks the tool's schema (${breach})`,
    uncomparable !== undefined && `has "${uncomparable}" in compare_args, which is no argument. ${takes}`,
  ].flatMap((fault) => (fault ? [{ code: 'bad_arguments' as const, message: `(${name}) ${fault}` }] : []));
}
