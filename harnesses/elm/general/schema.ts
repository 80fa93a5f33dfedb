/** A tool's JSON schema, as the fields that have to be filled. */
import type { ToolDefinition } from '../../client.js';
import { isRecord, isScalar, type Scalar } from './json.js';
import { isHandleKey, isIdKey, kindOf, labelOf, singular, wordsIn } from './keys.js';

export interface Field {
  key: string;
  label: string;
  /** Its name for the customer. */
  title: string;
  description: string;
  required: boolean;
  type: 'text' | 'number' | 'flag' | 'list' | 'object';
  /** The only values that it takes. */
  choices?: Scalar[];
  examples: string[];
  isId: boolean;
  /** The kind of thing that its value stands for. */
  kind?: string;
  /** Of a list. */
  element?: Field;
  /** Of an object. */
  fields: Field[];
}

export interface Tool {
  name: string;
  description: string;
  /** Follows "I will". */
  action: string;
  fields: Field[];
  required: Field[];
  /** Its first required id, which names the thing that it acts on. */
  subject?: Field;
}

type Schema = Record<string, unknown>;

/** A schema may refer to itself. */
const MAX_DEPTH = 5;
const TYPES: Record<string, Field['type']> = {
  integer: 'number',
  number: 'number',
  boolean: 'flag',
  array: 'list',
  object: 'object',
};
const QUOTED = /(?<!\w)(['"`])((?:(?!\1).){0,60})\1(?!\w)/g;
const GIVES_EXAMPLES = /\b(such as|e\.g\.|for (example|instance)|like)\W/i;
const GIVES_CHOICES = /\b(either|one of)\b/i;

const textOf = (value: unknown): string =>
  typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() : '';

/** Follows references, and takes the first alternative that is not `null`. */
function resolved(schema: unknown, root: Schema, depth: number = 0): Schema {
  if (!isRecord(schema) || depth > MAX_DEPTH) return {};
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const alternatives = [anyOf, oneOf, allOf].flat().filter((each) => isRecord(each) && each.type !== 'null');
  const target =
    typeof $ref === 'string'
      ? $ref
          .split('/')
          .slice(1)
          .reduce<unknown>((at, key) => (isRecord(at) ? at[key] : undefined), root)
      : alternatives[0];
  const constants = alternatives.flatMap((each) => (isRecord(each) && 'const' in each ? [each.const] : []));
  return { ...resolved(target, root, depth + 1), ...(constants.length > 0 && { enum: constants }), ...own };
}

/** The quoted values in the sentence that `lead` starts. */
function quotedAfter(lead: RegExp, description: string): string[] {
  const at = description.search(lead);
  const [sentence = ''] = at < 0 ? [] : description.slice(at).split(/(?<!e\.g)\. (?=\p{Lu})/u);
  return [...sentence.matchAll(QUOTED)].map((match) => match[2]!);
}

function fieldOf(key: string, given: unknown, required: boolean, tool: ToolContext, depth: number): Field {
  const schema = resolved(given, tool.root);
  const named = [schema.type].flat().find((type) => type !== 'null') ?? (schema.properties ? 'object' : '');
  const type = (depth < MAX_DEPTH && TYPES[String(named)]) || 'text';
  const description = textOf(schema.description);
  const listed = [schema.enum ?? schema.const ?? []].flat().filter(isScalar);
  const described = type === 'text' ? quotedAfter(GIVES_CHOICES, description) : [];
  const choices = listed.length > 0 ? listed : described.length > 1 ? described : undefined;
  const examples = [
    ...[schema.examples].flat().filter(isScalar).map(String),
    ...quotedAfter(GIVES_EXAMPLES, description),
  ];
  const element = isRecord(schema.items) ? schema.items : {};
  return {
    key,
    label: labelOf(key),
    // A numbered key says less than the start of its description.
    title:
      (/\d$/.test(key) && /^The ([^,.(]{3,50})(?:[,.(]|$)/.exec(description)?.[1]?.trim()) || labelOf(key),
    description,
    required,
    type,
    choices,
    examples: schema.format === 'date' ? [...examples, '2000-01-31'] : examples,
    isId: isIdKey(key),
    kind: isHandleKey(key) && !choices ? kindOf(key) || tool.noun : undefined,
    element: type === 'list' ? fieldOf(key, { description, ...element }, true, tool, depth + 1) : undefined,
    fields: type === 'object' ? fieldsOf(schema, tool, depth + 1) : [],
  };
}

interface ToolContext {
  root: Schema;
  /** The last word of its name, which is what a bare `id` is the id of. */
  noun: string;
}

function fieldsOf({ properties, required }: Schema, tool: ToolContext, depth: number): Field[] {
  return Object.entries(isRecord(properties) ? properties : {}).map(([key, schema]) =>
    fieldOf(key, schema, Array.isArray(required) && required.includes(key), tool, depth),
  );
}

/** The description's first sentence, where that is a command, and otherwise the tool's name. */
function actionOf(name: string, description: string): string {
  const [sentence = ''] = description.split(/\.(?: |$)/);
  const isCommand = /^(?!(this|the|an?|use|tool)\b)\p{L}+(?<!s) /iu.test(sentence) && sentence.length <= 120;
  return isCommand ? sentence[0]!.toLowerCase() + sentence.slice(1) : labelOf(name);
}

export function toolOf({ function: { name, description, parameters = {} } }: ToolDefinition): Tool {
  const noun = singular(wordsIn(name).at(-1) ?? '');
  const fields = fieldsOf(resolved(parameters, parameters), { root: parameters, noun }, 0);
  const required = fields.filter((field) => field.required);
  return {
    name,
    description: textOf(description),
    action: actionOf(name, textOf(description)),
    fields,
    required,
    subject: required.find(({ isId, type }) => isId && type !== 'list'),
  };
}
