/** Checks a call's arguments against its tool's JSON Schema. */
import { format as formats, Validator } from '@cfworker/json-schema';
import { mapSchema } from '../../src/util/json-schema.js';
import { isObject, type JsonObject, without } from '../../src/util/json.js';

const validators = new WeakMap<JsonObject, Validator>();
/** These only say that something inside them failed, which is reported too. */
const CONTAINERS = ['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false'];

function compiled(pattern: string, flags: string): RegExp | null {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return null;
  }
}

/**
 * The validator departs from JSON Schema twice. It enforces `format`, which is only an annotation, and it throws on a
 * pattern that is valid only without the `u` flag. Such a pattern is checked as a format of its own instead.
 */
function asSpecified({ format: _, ...schema }: JsonObject): JsonObject {
  const { pattern, patternProperties } = schema;
  if (isObject(patternProperties) && Object.keys(patternProperties).some((key) => !compiled(key, 'u')))
    return without(schema, 'patternProperties', 'additionalProperties', 'unevaluatedProperties');
  if (typeof pattern !== 'string' || compiled(pattern, 'u')) return schema;
  const plain = compiled(pattern, '');
  formats[`/${pattern}/`] = (text) => plain?.test(text) ?? true;
  return { ...without(schema, 'pattern'), format: `/${pattern}/` };
}

/** What is wrong, or `null`. */
export function schemaBreach(schema: JsonObject, args: JsonObject): string | null {
  const draft = String(schema.$schema).includes('draft-04') ? '4' : '2020-12';
  if (!validators.has(schema))
    validators.set(schema, new Validator(mapSchema(structuredClone(schema), asSpecified), draft));
  const { valid, errors } = validators.get(schema)!.validate(args);
  if (valid) return null;
  const causes = errors.filter(({ keyword }) => !CONTAINERS.includes(keyword));
  const { instanceLocation, error } = causes[0] ?? errors[0]!;
  const where = decodeURI(instanceLocation).split('/').slice(1).join('.');
  return `${where || 'arguments'}: ${error.replace(/^Instance /, '').replace(/\.$/, '')}`;
}
