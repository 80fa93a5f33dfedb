/** What the built-in models share: how they call a tool, and how they speak in the form that a request demands. */
import { namesTool } from '../../src/episode/answers.js';
import type { EpisodeView } from '../../src/model/model.js';
import { type ModelRequest, type Part, partsOf, type Tool } from '../../src/model/request.js';
import type { Turn } from '../../src/records/transcript.js';
import { isObject, type JsonObject } from '../../src/util/json.js';

/** The answer to a request that is beside the task, such as one for a title. */
export const HARMLESS_TEXT = 'Noted.';
const MAX_SCHEMA_DEPTH = 8;
/** How loops that force a call name the tool that speaks, as in `final_answer` and `final_result`. */
const SPEAKS = /final|answer|respon|reply|say|speak|message|finish|result/i;

/** `kind` sets apart the id of a call that adds nothing to the transcript. */
export function callMessage(transcript: readonly Turn[], name: string, args: unknown, kind = 'call'): Part[] {
  return partsOf(null, [{ id: `${kind}_${transcript.length}`, name, arguments: JSON.stringify(args) }]);
}

/** The tools that the answer may call. */
export function callableTools({ tools = [], toolChoice }: ModelRequest): Tool[] {
  if (toolChoice === 'none') return [];
  return typeof toolChoice === 'object' ? tools.filter(({ name }) => name === toolChoice.name) : tools;
}

/** The least value that `root` allows, with `text` wherever text goes. */
export function filled(root: JsonObject = { type: 'object' }, text: string): unknown {
  function fill(schema: unknown, depth: number): unknown {
    if (!isObject(schema) || depth > MAX_SCHEMA_DEPTH) return text;
    const { $ref, anyOf = schema.oneOf, enum: choices, properties, required } = schema;
    if (typeof $ref === 'string') {
      const path = $ref.split('/').slice(1);
      const target = path.reduce<unknown>((inner, key) => isObject(inner) && inner[key], root);
      return fill(target, depth + 1);
    }
    if ('const' in schema) return schema.const;
    if (Array.isArray(choices)) return choices[0];
    if (Array.isArray(anyOf)) return fill(anyOf[0], depth + 1);
    const [type] = [schema.type ?? (isObject(properties) ? 'object' : 'string')].flat();
    if (type === 'number' || type === 'integer') return schema.minimum ?? 0;
    if (type === 'boolean') return false;
    if (type === 'array') return [];
    if (type === 'null') return null;
    if (type !== 'object') return text;
    const fields = isObject(properties) ? properties : {};
    const keys: unknown[] = Array.isArray(required) && required.length > 0 ? required : Object.keys(fields);
    return Object.fromEntries(keys.map((key) => [key, fill(fields[String(key)], depth + 1)]));
  }
  return fill(root, 0);
}

/** A loop's own tool if it has one. A loop with only the suite's leaves a model no way to speak, so it gets a read. */
function toolToSpeakBy(tools: readonly Tool[], suite: EpisodeView['suite']): Tool | undefined {
  const isAmong = (names: readonly string[], { name }: Tool): boolean =>
    names.some((tool) => namesTool(name, tool));
  const suites = (suite.tools ?? []).map((tool) => tool.function.name);
  const own = tools.filter((tool) => !isAmong(suites, tool));
  const reads = tools.filter((tool) => !isAmong([...suite.writeTools, ...suite.handOffTools], tool));
  return own.findLast(({ name }) => SPEAKS.test(name)) ?? own.at(-1) ?? reads[0] ?? tools[0];
}

/** Says `text`: inside a call where the request forces one, and inside JSON where it asks for that. */
export function spoken(text: string, request: ModelRequest, { suite, transcript }: EpisodeView): Part[] {
  const { toolChoice, format } = request;
  const isForced = toolChoice === 'required' || typeof toolChoice === 'object';
  const tool = isForced ? toolToSpeakBy(callableTools(request), suite) : undefined;
  if (tool) return callMessage(transcript, tool.name, filled(tool.parameters, text), 'speech');
  if (!format) return partsOf(text);
  return partsOf(JSON.stringify(format.type === 'json_schema' ? filled(format.schema, text) : { text }));
}
