/** The tools of a Responses request that its client runs, as plain functions, and their calls in both directions. */
import * as z from 'zod';
import type { RequestedCall } from '../../../records/suite.js';
import { isObject, type JsonObject, tryParse } from '../../../util/json.js';
import type { ModelRequest, Tool, ToolForm } from '../../request.js';
import { freeTextArguments, freeTextOf, freeTextTool } from '../free-text.js';
import { hostedTool, jsonObject, optional } from '../translation.js';

const text = { type: 'string' };
const texts = { type: 'array', items: text };
const whole = { type: 'integer' };
const screenAction = {
  type: 'object',
  properties: {
    type: { ...text, enum: 'screenshot click double_click move drag scroll type keypress wait'.split(' ') },
    x: whole,
    y: whole,
    button: { ...text, enum: ['left', 'right', 'wheel', 'back', 'forward'] },
    path: { type: 'array', items: { type: 'object', properties: { x: whole, y: whole } } },
    scroll_x: whole,
    scroll_y: whole,
    text,
    keys: texts,
  },
  required: ['type'],
};

interface DefinedTool extends Pick<Tool, 'description' | 'parameters'> {
  /** The field of a call that holds its arguments. */
  field: string;
  /** That field holds a list, which is therefore the one argument, under the same name. */
  isList?: true;
  /** What a client expects of a call, and the model is not asked for. */
  filled?: { call?: JsonObject; arguments?: JsonObject };
}

/** Tools that are declared by their type alone. Only OpenAI's models know them untold. */
const DEFINED = new Map<unknown, DefinedTool>(
  Object.entries({
    tool_search: { field: 'arguments', filled: { call: { execution: 'client' } } },
    shell: {
      field: 'action',
      description: 'Runs shell commands, one after another.',
      parameters: {
        type: 'object',
        properties: { commands: texts, timeout_ms: whole, max_output_length: whole },
        required: ['commands'],
      },
    },
    local_shell: {
      field: 'action',
      filled: { arguments: { type: 'exec', env: {} } },
      description: 'Runs a program, given as its name followed by its arguments.',
      parameters: {
        type: 'object',
        properties: { command: texts, working_directory: text, timeout_ms: whole },
        required: ['command'],
      },
    },
    computer: {
      field: 'actions',
      isList: true,
      filled: { call: { pending_safety_checks: [] } },
      description:
        'Works the mouse and keyboard, and then shows the screen. Places are in pixels from the top left.',
      parameters: {
        type: 'object',
        properties: { actions: { type: 'array', items: screenAction } },
        required: ['actions'],
      },
    },
    apply_patch: {
      field: 'operation',
      description:
        'Creates, changes or deletes one file. In diff, each line of a new file starts with "+". A change is ' +
        'hunks that open with "@@", whose lines start with " " (kept), "-" (removed) or "+" (added).',
      parameters: {
        type: 'object',
        properties: {
          type: { ...text, enum: ['create_file', 'update_file', 'delete_file'] },
          path: text,
          diff: text,
        },
        required: ['type', 'path'],
      },
    },
  }),
);

/** The one name of a tool that may be in a namespace. `functions` is the namespace of those that have none. */
function flatName({ type, name, namespace }: JsonObject): string {
  if (DEFINED.has(type)) return String(type);
  const isGrouped = typeof namespace === 'string' && namespace !== '' && namespace !== 'functions';
  return isGrouped ? `${namespace.replace(/__$/, '')}__${String(name)}` : String(name);
}

const described = {
  name: z.string(),
  description: optional(z.string()),
  defer_loading: optional(z.boolean()),
};
const functionSchema = z.object({
  ...described,
  strict: optional(z.boolean()),
  parameters: optional(jsonObject),
});
const customSchema = z.object({ ...described, format: optional(jsonObject) });
const namespaceSchema = z.object({ ...described, tools: z.array(jsonObject) });
const toolsSchema = optional(z.array(jsonObject));
const definedSchema = z.object({ description: optional(z.string()), parameters: optional(jsonObject) });

interface Declared {
  tool: Tool;
  form: ToolForm;
  deferred?: boolean;
}

function isHosted({ type, execution, environment }: JsonObject): boolean {
  if (type === 'tool_search') return execution !== 'client';
  return isObject(environment) && environment.type !== 'local';
}

function declare(given: JsonObject, namespace?: string): Declared[] {
  const type = String(given.type ?? 'function');
  if (type === 'namespace') {
    const group = namespaceSchema.parse(given);
    // What is said of the whole group is said once, with its first tool.
    return group.tools.flatMap((tool, index) => {
      const about = [index === 0 && group.description, tool.description].filter(Boolean).join('\n\n');
      return declare({ ...tool, description: about || undefined }, group.name);
    });
  }
  if (type === 'function' || type === 'custom') {
    const {
      name,
      defer_loading: deferred,
      ...rest
    } = (type === 'custom' ? customSchema : functionSchema).parse(given);
    const flat = flatName({ name, namespace });
    const tool =
      type === 'custom' ? freeTextTool(flat, rest.description, given.format) : { name: flat, ...rest };
    return [{ tool, form: { type, name, namespace }, deferred }];
  }
  const defined = DEFINED.get(type);
  if (!defined || isHosted(given)) throw hostedTool(type);
  const { description = defined.description, parameters = defined.parameters } = definedSchema.parse(given);
  return [{ tool: { name: type, description, parameters }, form: { type, name: type } }];
}

const declaredIn = (tools: unknown): Declared[] =>
  (toolsSchema.parse(tools) ?? []).flatMap((tool) => declare(tool));

/** The request's own tools, and those that its items add or that a search has loaded. */
export function decodeTools({ tools: own, input }: JsonObject): Pick<ModelRequest, 'tools' | 'forms'> {
  const items = [input].flat().filter(isObject);
  const inItems = (type: string): Declared[] =>
    items.flatMap((item) => (item.type === type ? declaredIn(item.tools) : []));
  const offered = [...declaredIn(own), ...inItems('additional_tools')].filter(({ deferred }) => !deferred);
  for (const loaded of inItems('tool_search_output'))
    if (!offered.some(({ tool }) => tool.name === loaded.tool.name)) offered.push(loaded);
  const special = offered.filter(({ form }) => form.type !== 'function' || form.namespace);
  return {
    tools: offered.length > 0 ? offered.map(({ tool }) => tool) : undefined,
    forms: special.length > 0 ? new Map(special.map(({ tool, form }) => [tool.name, form])) : undefined,
  };
}

/** The tool that a `tool_choice` names. */
export function chosenName(choice: JsonObject): string {
  if (typeof choice.name !== 'string' && !DEFINED.has(choice.type)) throw hostedTool(String(choice.type));
  return flatName(choice);
}

function resultOf({ type, tools, status, output }: JsonObject): string | JsonObject[] {
  if (type === 'computer_call_output' && isObject(output)) return [{ ...output, type: 'input_image' }];
  if (type === 'tool_search_output') {
    const names = declaredIn(tools).map(({ tool }) => tool.name);
    return names.length > 0 ? `These tools can now be called: ${names.join(', ')}` : 'No tool was found.';
  }
  if (type === 'apply_patch_call_output') return [status, output].filter(Boolean).join(': ');
  return typeof output === 'string' ? output : JSON.stringify(output);
}

/** Any client tool's call or result as a function's. Other items stay as they are. */
export function asFunctionItem(item: JsonObject): JsonObject {
  const { type, call_id = item.id } = item;
  if (type === 'function_call') return item.namespace ? { ...item, name: flatName(item) } : item;
  if (type === 'custom_tool_call')
    return { type: 'function_call', call_id, name: flatName(item), arguments: freeTextArguments(item.input) };
  if (type === 'custom_tool_call_output') return { ...item, type: 'function_call_output' };
  const [, name, suffix] = /^(.*?)(_call|_call_output|_output)$/.exec(String(type)) ?? [];
  const defined = DEFINED.get(name);
  if (!defined) return item;
  if (suffix !== '_call') return { type: 'function_call_output', call_id, output: resultOf(item) };
  const { field, isList } = defined;
  return { type: 'function_call', call_id, name, arguments: isList ? { [field]: item[field] } : item[field] };
}

/** A call as the harness expects it. */
export function encodeCall(
  { id: call_id, name, arguments: args }: RequestedCall,
  forms: ModelRequest['forms'],
): JsonObject {
  const { type, ...named } = forms?.get(name) ?? { type: 'function', name };
  if (type === 'function')
    return { type: 'function_call', status: 'completed', call_id, ...named, arguments: args };
  if (type === 'custom')
    return { type: 'custom_tool_call', status: 'completed', call_id, ...named, input: freeTextOf(args) };
  const { field, isList, filled } = DEFINED.get(type)!;
  const parsed = tryParse(args);
  const given: JsonObject = { ...filled?.arguments, ...(isObject(parsed) && parsed) };
  return {
    type: `${type}_call`,
    status: 'completed',
    call_id,
    ...filled?.call,
    [field]: isList ? given[field] : given,
  };
}
