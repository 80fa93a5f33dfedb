/** The process that runs a suite module for one episode: `suite-host FILE`. */
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import type { ToolResult } from '../../../src/records/transcript.js';
import {
  integerOf,
  isUnsafeInteger,
  mapBigIntegers,
  parseJson,
  toJson,
} from '../../../src/util/big-integers.js';
import { messageOf } from '../../../src/util/errors.js';
import { isObject, type JsonObject } from '../../../src/util/json.js';
import type { Ruling } from '../../common/rulings.js';
import { schemaBreach } from '../arguments.js';
import type { SuiteDefinition, SuiteTool } from '../define.js';
import type { HostReply, Request } from './messages.js';

/** The part of Standard Schema, which zod implements, that is used here. */
interface Standard {
  validate(value: unknown): Promise<{ value?: unknown; issues?: { message: string; path?: unknown[] }[] }>;
  jsonSchema?: { input(options: { target: string }): JsonObject };
}

const standardOf = (parameters: unknown): Standard | undefined =>
  (parameters as { '~standard'?: Standard } | undefined)?.['~standard'];

// Whatever the tools print goes to stderr, and leaves stdout to the answers.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/** JSON would make `{}` of a Map or a Set, and so hide every change to one. */
function plain(_: string, value: unknown): unknown {
  if (value instanceof Map) {
    const keyOf = (key: unknown): string => (typeof key === 'string' ? key : JSON.stringify(key, plain));
    return Object.fromEntries([...value].map(([key, inner]) => [keyOf(key), inner]));
  }
  if (value instanceof Set) {
    const members = [...value].map((member) => JSON.stringify(member ?? null, plain));
    return members.sort().map((member) => JSON.parse(member) as unknown);
  }
  return typeof value === 'bigint' ? String(value) : value;
}

async function load(): Promise<SuiteDefinition> {
  let exported = ((await import(pathToFileURL(process.argv[2]!).href)) as JsonObject).default;
  // TypeScript outside a "type": "module" package becomes CommonJS, which wraps it once more.
  if (isObject(exported) && 'default' in exported) exported = exported.default;
  if (isObject(exported)) return exported as unknown as SuiteDefinition;
  throw 'It has no default export. End it with: export default { policy, state, tools, tasks }';
}

async function jsonSchemaOf(name: string, parameters: unknown): Promise<unknown> {
  const standard = standardOf(parameters);
  if (!standard) return parameters;
  try {
    if (standard.jsonSchema) return standard.jsonSchema.input({ target: 'draft-2020-12' });
    return (await import('zod')).toJSONSchema(parameters as never, { io: 'input' });
  } catch (error) {
    const cause = '_zod' in (parameters as object) ? messageOf(error) : 'it is no zod 4 schema';
    throw `tools.${name}.parameters has no JSON Schema: ${cause}. Use zod 4 (also "zod/v4"), or write a JSON Schema.`;
  }
}

/** An id, as opposed to a round amount such as 10¹⁸. */
const MANY_DIGITS = /^-?\d{15,}[1-9]0*$/;

/** In a task, a BigInt is an integer. A number of that size has lost its last digits already. */
function withExactIntegers(tasks: unknown): unknown {
  const text = JSON.stringify(tasks, (key, value: unknown) => {
    if (isUnsafeInteger(value) && MANY_DIGITS.test(String(value)))
      throw `In tasks, ${key} is too large for a number, and became ${value}. Write it as a BigInt, with an n at its end.`;
    return typeof value === 'bigint' ? integerOf(String(value)) : plain(key, value);
  }) as string | undefined;
  return text && (JSON.parse(text) as unknown);
}

/** What a schema made of the arguments, with a BigInt for each integer that no number holds. */
function withBigInts(checked: unknown, given: unknown): unknown {
  if (isUnsafeInteger(checked) && MANY_DIGITS.test(toJson(given))) return BigInt(toJson(given));
  if (typeof checked !== 'object' || checked === null || typeof given !== 'object' || given === null)
    return checked;
  for (const key of Object.keys(given).filter((one) => Object.hasOwn(checked, one))) {
    const [item, from] = [(checked as JsonObject)[key], (given as JsonObject)[key]];
    const exact = withBigInts(item, from);
    if (exact !== item) (checked as JsonObject)[key] = exact;
  }
  return checked;
}

/** The suite as JSON, with `true` in place of each function. */
async function describe(suite: SuiteDefinition): Promise<unknown> {
  const flat = (value: object): JsonObject =>
    Object.fromEntries(Object.entries(value).map(([key, v]) => [key, typeof v === 'function' ? true : v]));
  const described = { ...flat(suite), tasks: withExactIntegers(suite.tasks) };
  if (!isObject(suite.tools)) return described;
  const tools = Object.entries(suite.tools).map(async ([name, tool]) => [
    name,
    isObject(tool) ? { ...flat(tool), parameters: await jsonSchemaOf(name, tool.parameters) } : null,
  ]);
  return { ...described, tools: Object.fromEntries(await Promise.all(tools)) as unknown };
}

async function checked({ parameters }: SuiteTool, args: JsonObject): Promise<JsonObject> {
  const standard = standardOf(parameters);
  const rounded = mapBigIntegers(args, Number);
  if (!standard) {
    const breach = isObject(parameters) ? schemaBreach(parameters, args) : null;
    if (breach !== null) throw new Error(breach);
    return withBigInts(rounded, args) as JsonObject;
  }
  const { value, issues } = await standard.validate(rounded);
  if (!issues) return withBigInts(value, args) as JsonObject;
  throw new Error(
    issues.map(({ path, message }) => `${path?.join('.') || 'arguments'}: ${message}`).join('; '),
  );
}

async function call(tool: SuiteTool, args: JsonObject, state: unknown): Promise<ToolResult> {
  let value: unknown;
  try {
    value = await tool.run(await checked(tool, args), state);
  } catch (error) {
    return { content: `Error: ${messageOf(error)}`, error: true };
  }
  return {
    content: typeof value === 'string' ? value : (JSON.stringify(value, plain) ?? 'OK'),
    error: false,
  };
}

async function rule(tool: SuiteTool, args: JsonObject, state: unknown): Promise<Ruling> {
  try {
    const why: unknown = await tool.rule?.(await checked(tool, args), state);
    if (typeof why === 'string' && why !== '') return { broken: why };
    return why ? { failure: 'it must return the reason as text, or nothing' } : null;
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

let loaded: Promise<SuiteDefinition> | undefined;
let state: unknown;

async function serve(request: Request): Promise<unknown> {
  const suite = await (loaded ??= load());
  switch (request.method) {
    case 'describe':
      return describe(suite);
    case 'start':
      state = (await suite.state?.()) ?? {};
      return null;
    case 'call':
      return call(suite.tools[request.name]!, request.arguments, state);
    case 'rule':
      return rule(suite.tools[request.name]!, request.arguments, state);
    case 'state':
      return (suite.snapshot ? await suite.snapshot(state) : state) ?? null;
  }
}

/** The stack, without the frames of Node and of this file. */
function explain(error: unknown): string {
  const lines = ((error instanceof Error && error.stack) || messageOf(error)).split('\n');
  return lines.filter((line) => !/^\s+at .*(node:|suite-host|node_modules)/.test(line)).join('\n');
}

createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', (line) => {
    const { number, ...request } = parseJson(line) as Request & { number: number };
    // A child of a tool may have left half a line on stdout.
    const send = (answer: HostReply): unknown => write(`\n${JSON.stringify(answer, plain)}\n`);
    serve(request)
      .then((result) => send({ answers: number, result }))
      .catch((error: unknown) => send({ answers: number, failure: explain(error) }));
  });
