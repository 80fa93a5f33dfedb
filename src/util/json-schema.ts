import { isObject, type JsonObject } from './json.js';

/** The keywords whose value is a schema or a list of them, and those whose value names schemas. */
const HOLDING =
  'items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties ' +
  'propertyNames allOf anyOf oneOf not if then else';
const NAMING = 'properties patternProperties dependentSchemas $defs definitions';
const [holding, naming] = [new Set(HOLDING.split(' ')), new Set(NAMING.split(' '))];

/** A JSON Schema with `change` applied to every schema in it, the innermost first. Names and examples are not schemas. */
export function mapSchema(schema: JsonObject, change: (schema: JsonObject) => JsonObject): JsonObject {
  const inner = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(inner);
    return isObject(value) ? mapSchema(value, change) : value;
  };
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (!naming.has(keyword) || !isObject(value))
      return [keyword, holding.has(keyword) ? inner(value) : value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, one]) => [name, inner(one)]))];
  });
  return change(Object.fromEntries(entries) as JsonObject);
}

export const hasType = ({ type }: JsonObject, wanted: string): boolean => [type].flat().includes(wanted);
