/** OpenAI's `custom` tools, which take free text, as functions of one string. */
import { isObject, tryParse } from '../../util/json.js';
import type { Tool } from '../request.js';

/** No provider holds a function's string to a grammar, so the model is shown the grammar instead. */
export function freeTextTool(name: string, description: string | undefined, grammar: unknown): Tool {
  const { syntax, definition } = isObject(grammar) ? grammar : {};
  const rule =
    typeof definition === 'string' ? ` It must follow this ${String(syntax)} grammar:\n${definition}` : '';
  const input = { type: 'string', description: `The whole input of the tool, as plain text.${rule}` };
  return { name, description, parameters: { type: 'object', properties: { input }, required: ['input'] } };
}

export const freeTextArguments = (input: unknown): string => JSON.stringify({ input });

/** Arguments of another shape are passed on whole, for the tool to complain about. */
export function freeTextOf(args: string): string {
  const parsed = tryParse(args);
  return isObject(parsed) && typeof parsed.input === 'string' ? parsed.input : args;
}
