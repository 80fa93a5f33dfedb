/** Checks a call's arguments against its tool's JSON Schema. */
import { format as formats, type OutputUnit, Validator } from '@cfworker/json-schema';
import type { ToolDefinition } from '../../src/protocol.js';
import { isBigInteger, isUnsafeInteger, mapBigIntegers, toJson } from '../../src/util/big-integers.js';
import { mapSchema } from '../../src/util/json-schema.js';
import { isObject, type JsonObject, without } from '../../src/util/json.js';
import { regExpOf } from '../../src/util/text.js';

const validators = new WeakMap<JsonObject, Validator>();
/** These only say that something inside them failed, which is reported too. */
const CONTAINERS = ['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false'];

/**
 * The validator departs from JSON Schema twice. It enforces `format`, which is only an annotation, and it throws on a
 * pattern that is valid only without the `u` flag. Such a pattern is checked as a format of its own instead.
 */
function asSpecified({ format: _, ...schema }: JsonObject): JsonObject {
  const { pattern, patternProperties } = schema;
  if (isObject(patternProperties) && Object.keys(patternProperties).some((key) => !regExpOf(key, 'u')))
    return without(schema, 'patternProperties', 'additionalProperties', 'unevaluatedProperties');
  if (typeof pattern !== 'string' || regExpOf(pattern, 'u')) return schema;
  const plain = regExpOf(pattern);
  formats[`/${pattern}/`] = (text) => plain?.test(text) ?? true;
  return { ...without(schema, 'pattern'), format: `/${pattern}/` };
}

function errorsOf(schema: JsonObject, args: JsonObject): OutputUnit[] {
  const draft = String(schema.$schema).includes('draft-04') ? '4' : '2020-12';
  if (!validators.has(schema))
    validators.set(
      schema,
      new Validator(mapSchema(mapBigIntegers(schema, Number), asSpecified), draft, false),
    );
  return validators.get(schema)!.validate(mapBigIntegers(args, Number)).errors;
}

/**
 * A call that a suite's author wrote. An id of many digits is read as an integer, and becomes text here if that is
 * what the tool takes.
 */
export function withIdsAsDeclared<Call extends { name: string; arguments: JsonObject }>(
  call: Call,
  tools: readonly ToolDefinition[],
): Call {
  const schema = tools.find((tool) => tool.function.name === call.name)?.function.parameters;
  if (!schema || !/\d{16}/.test(JSON.stringify(call.arguments))) return call;
  const mistyped = errorsOf(schema, call.arguments)
    .filter(({ keyword }) => keyword === 'type')
    .map(({ instanceLocation }) => decodeURI(instanceLocation));
  const fitted = (value: unknown, at: string): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => fitted(item, `${at}/${index}`));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, fitted(item, `${at}/${key}`)]),
      );
    return mistyped.includes(at) && (isBigInteger(value) || isUnsafeInteger(value)) ? toJson(value) : value;
  };
  return { ...call, arguments: fitted(call.arguments, '#') };
}

/** What is wrong, or `null`. */
export function schemaBreach(schema: JsonObject, args: JsonObject): string | null {
  const errors = errorsOf(schema, args);
  if (errors.length === 0) return null;
  const causes = errors.filter(({ keyword }) => !CONTAINERS.includes(keyword));
  const { instanceLocation, error } = causes[0] ?? errors[0]!;
  const where = decodeURI(instanceLocation).split('/').slice(1).join('.');
  return `${where || 'arguments'}: ${error.replace(/^Instance /, '').replace(/\.$/, '')}`;
}
