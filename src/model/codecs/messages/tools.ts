/** The tools of a Messages request that its client runs, as plain functions. */
import * as z from 'zod';
import { isObject, type JsonObject } from '../../../util/json.js';
import type { Tool } from '../../request.js';
import { hostedTool, jsonObject, optional } from '../translation.js';

const text = { type: 'string' };
const editing = (commands: string[], more: JsonObject = {}): JsonObject => ({
  type: 'object',
  properties: {
    command: { ...text, enum: ['view', 'create', 'str_replace', 'insert', ...commands] },
    path: text,
    view_range: { type: 'array', items: { type: 'integer' }, description: 'view: the first and last line' },
    file_text: { ...text, description: 'create: the whole file' },
    old_str: { ...text, description: 'str_replace: text that stands exactly once in the file' },
    new_str: { ...text, description: 'str_replace: what replaces it' },
    insert_line: { type: 'integer', description: 'insert: the line to insert after' },
    insert_text: text,
    ...more,
  },
  required: ['command'],
});

const point = {
  type: 'array',
  items: { type: 'integer' },
  description: '[x, y], in pixels from the top left',
};
const ACTIONS =
  'screenshot cursor_position mouse_move left_click right_click middle_click double_click left_click_drag type key';
const LATER_ACTIONS = 'triple_click left_mouse_down left_mouse_up scroll hold_key wait';

function computer({
  type,
  display_width_px,
  display_height_px,
  enable_zoom,
}: JsonObject): Omit<Tool, 'name'> {
  const later = String(type) >= 'computer_20250124' ? LATER_ACTIONS.split(' ') : [];
  return {
    description: `Works the mouse and keyboard of a screen of ${display_width_px} by ${display_height_px} pixels, and shows it.`,
    parameters: {
      type: 'object',
      properties: {
        action: { ...text, enum: [...ACTIONS.split(' '), ...later, ...(enable_zoom ? ['zoom'] : [])] },
        coordinate: point,
        start_coordinate: point,
        text: { ...text, description: 'What to type, or keys such as ctrl+s' },
        scroll_direction: { ...text, enum: ['up', 'down', 'left', 'right'] },
        scroll_amount: { type: 'integer' },
        duration: { type: 'number', description: 'hold_key and wait: seconds' },
        ...(enable_zoom === true && {
          region: { ...point, description: 'zoom: [left, top, right, bottom]' },
        }),
      },
      required: ['action'],
    },
  };
}

/** Tools that are declared by a dated type alone. Only Anthropic's models know them untold. */
const DEFINED = new Map<string, Omit<Tool, 'name'>>(
  Object.entries({
    bash: {
      description: 'Runs a command in a shell that lasts between calls, or restarts that shell.',
      parameters: { type: 'object', properties: { command: text, restart: { type: 'boolean' } } },
    },
    text_editor: { description: 'Shows, creates and edits text files.', parameters: editing([]) },
    memory: {
      description: 'Shows and edits your own notes, which are files under /memories.',
      parameters: editing(['delete', 'rename'], { old_path: text, new_path: text }),
    },
  }),
);

const namedSchema = z.object({ name: z.string() });
const functionSchema = namedSchema.extend({
  description: optional(z.string()),
  input_schema: jsonObject,
  strict: optional(z.boolean()),
});

function decodeTool(given: JsonObject): Tool {
  const type = String(given.type ?? 'custom');
  if (type === 'custom') {
    const { name, description, input_schema: parameters, strict } = functionSchema.parse(given);
    return { name, description, parameters, strict };
  }
  const kind = type.replace(/_\d{8}$/, '');
  const defined = kind === 'computer' ? computer(given) : DEFINED.get(kind);
  if (!defined) throw hostedTool(type);
  return { ...namedSchema.parse(given), ...defined };
}

const blocksIn = ({ content }: JsonObject): JsonObject[] =>
  Array.isArray(content) ? content.filter(isObject).flatMap((block) => [block, ...blocksIn(block)]) : [];

/** Blocks that change which tools are offered, and say nothing. */
export const TOOL_CHANGES = ['tool_addition', 'tool_removal'] as const;

/** A deferred tool is offered once the conversation has loaded it, after the others. */
export function decodeTools(given: readonly JsonObject[], messages: readonly JsonObject[]): Tool[] {
  const declared = new Map(given.map((one) => [one, decodeTool(one)]));
  const offered = new Set(given.filter((one) => !one.defer_loading));
  for (const block of messages.flatMap(blocksIn)) {
    if (block.type !== 'tool_reference' && !TOOL_CHANGES.some((type) => type === block.type)) continue;
    const { name = block.tool_name, definition } = isObject(block.tool) ? block.tool : ({} as JsonObject);
    if (isObject(definition)) declared.set(definition, decodeTool(definition));
    const tool = isObject(definition)
      ? definition
      : [...declared.keys()].findLast((one) => one.name === name);
    if (tool) offered[block.type === 'tool_removal' ? 'delete' : 'add'](tool);
  }
  return [...offered].map((one) => declared.get(one)!);
}
