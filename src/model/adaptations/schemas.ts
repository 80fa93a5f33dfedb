/** JSON Schemas that are valid, rewritten for providers that take only some. */
import { groupBy } from '../../util/group.js';
import { hasType, mapSchema } from '../../util/json-schema.js';
import { canonical, isObject, type JsonObject, objectsOf, sameJson, without } from '../../util/json.js';
import type { ModelRequest, Tool } from '../request.js';

/** A schema without `keywords`. Its description tells the model what they demanded. */
function described(schema: JsonObject, keywords: readonly string[]): JsonObject {
  const removed = Object.entries(schema).filter(([keyword]) => keywords.includes(keyword));
  if (removed.length === 0) return schema;
  const rule = `It must also satisfy: ${JSON.stringify(Object.fromEntries(removed))}`;
  return {
    ...without(schema, ...keywords),
    description: [schema.description, rule].filter(Boolean).join('\n'),
  };
}

const COMBINERS = ['oneOf', 'anyOf', 'allOf'];

/** A property that several branches define may be as any of them has it. */
function propertiesOf(branches: readonly JsonObject[]): JsonObject {
  const entries = branches.flatMap(({ properties }) =>
    isObject(properties) ? Object.entries(properties) : [],
  );
  return Object.fromEntries(
    [...groupBy(entries, ([name]) => name)].map(([name, all]) => {
      const anyOf = [...new Map(all.map(([, schema]) => [canonical(schema), schema])).values()];
      return [name, anyOf.length === 1 ? anyOf[0] : { anyOf }];
    }),
  );
}

/** OpenAI needs `properties` on an object and `items` on a list. Neither it nor Anthropic takes a choice at the top. */
function completed(parameters: JsonObject): JsonObject {
  const branches = COMBINERS.flatMap((keyword) => objectsOf(parameters[keyword]));
  const properties = { ...propertiesOf(branches), ...(parameters.properties as JsonObject) };
  const top = { ...described(parameters, [...COMBINERS, 'not', 'enum']), type: 'object', properties };
  return mapSchema(top, (schema) => ({
    ...schema,
    ...(hasType(schema, 'object') && !schema.properties && { properties: {} }),
    ...(hasType(schema, 'array') && !schema.items && { items: {} }),
  }));
}

function editedTools({ tools = [] }: ModelRequest, edit: (tool: Tool) => Tool): Partial<ModelRequest> {
  const changed = tools.map(edit);
  return sameJson(changed, tools) ? {} : { tools: changed };
}

export const withCompleteSchemas = (request: ModelRequest): Partial<ModelRequest> =>
  editedTools(request, (tool) =>
    tool.parameters ? { ...tool, parameters: completed(tool.parameters) } : tool,
  );

/** What a decoder that is always strict, as Anthropic's is, cannot enforce. */
const UNENFORCED = (
  'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern format minItems ' +
  'maxItems uniqueItems contains minProperties maxProperties propertyNames dependentRequired not if then else'
).split(' ');

/** `null` when the schema has an object with free keys, which a strict decoder would leave empty. */
function strictened(given: JsonObject): JsonObject | null {
  let isOpen = false;
  const strict = mapSchema(given, ({ oneOf, ...rest }) => {
    const schema = { ...described(rest, UNENFORCED), ...(oneOf !== undefined && { anyOf: oneOf }) };
    if (!hasType(rest, 'object') && !rest.properties) return schema;
    const { properties, patternProperties, additionalProperties: others = !properties } = rest;
    isOpen ||= Boolean(patternProperties) || isObject(others) || (others === true && !properties);
    return { ...schema, additionalProperties: false };
  });
  return isOpen ? null : strict;
}

/** A format that cannot be made strict is asked for in words. */
export function withStrictSchemas(request: ModelRequest): Partial<ModelRequest> {
  const { format, messages } = request;
  const tools = editedTools(request, (tool) => {
    if (!tool.strict || !tool.parameters) return tool;
    const parameters = strictened(tool.parameters);
    return parameters ? { ...tool, parameters } : { ...tool, strict: false };
  });
  if (format?.type !== 'json_schema') return tools;
  const schema = strictened(format.schema);
  if (schema) return { ...tools, format: { ...format, schema } };
  const ask = `Answer with nothing but JSON, and no code fence, that fits this schema: ${JSON.stringify(format.schema)}`;
  const [first, ...rest] = messages;
  const asking =
    first?.role === 'system' ? { text: `${first.text}\n\n${ask}`, rest } : { text: ask, rest: messages };
  return { ...tools, format: undefined, messages: [{ role: 'system', text: asking.text }, ...asking.rest] };
}
