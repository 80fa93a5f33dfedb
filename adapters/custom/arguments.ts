/** Checks a call's arguments against its tool's JSON Schema. */
import { Validator } from '@cfworker/json-schema';
import type { JsonObject } from '../../src/util/json.js';

const validators = new WeakMap<JsonObject, Validator>();
/** These only say that something inside them failed, which is reported too. */
const CONTAINERS = ['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false'];

/** What is wrong, or `null`. */
export function schemaBreach(schema: JsonObject, args: JsonObject): string | null {
  const draft = String(schema.$schema).includes('draft-04') ? '4' : '2020-12';
  if (!validators.has(schema)) validators.set(schema, new Validator(structuredClone(schema), draft));
  const { valid, errors } = validators.get(schema)!.validate(args);
  if (valid) return null;
  const causes = errors.filter(({ keyword }) => !CONTAINERS.includes(keyword));
  const { instanceLocation, error } = causes[0] ?? errors[0]!;
  const where = decodeURI(instanceLocation).split('/').slice(1).join('.');
  return `${where || 'arguments'}: ${error.replace(/^Instance /, '').replace(/\.$/, '')}`;
}
