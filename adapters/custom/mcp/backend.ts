/** A suite whose tools are those of an MCP server, described in a YAML file. */
import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import { filesExcluded, filesNamedIn } from '../../../src/process/command.js';
import type { ToolDefinition } from '../../../src/protocol.js';
import { onlyDocument } from '../../../src/store/yaml.js';
import { integerOf, mapBigIntegers } from '../../../src/util/big-integers.js';
import type { JsonObject } from '../../../src/util/json.js';
import { isFolder } from '../../../src/util/paths.js';
import { VARIABLE } from '../../../src/util/text.js';
import { withIdsAsDeclared } from '../arguments.js';
import { type Backend, commonShape, policyOf, sourcesOf } from '../backend.js';
import {
  beside,
  expecting,
  keyed,
  listOf,
  parseWritten,
  placeOf,
  readYaml,
  refusal,
  scalarText,
  text,
  type Written,
} from '../input.js';
import { callFaults } from '../lint.js';
import { callShape } from '../task-files.js';
import { ruleFaults, ruleSchema } from './rules.js';
import { HandshakeRefused, type McpServer, McpToolset, STATE_DIR, STATE_VARIABLE } from './toolset.js';

const word = scalarText('text');
const suiteSchema = keyed({
  mcp: keyed({
    command: text,
    args: listOf(word).default([]),
    env: z.record(z.string(), word, { error: expecting('a mapping of names to values') }).default({}),
  }),
  fixture: text.optional(),
  tools: listOf(text).optional(),
  writes: listOf(text).optional(),
  confirm: listOf(text).default([]),
  handoffs: listOf(text).default([]),
  snapshot: listOf(keyed(callShape))
    .refine((calls) => calls.length > 0, 'must name a call. Remove it to compare files')
    .optional(),
  rules: listOf(ruleSchema).default([]),
  ...commonShape,
});
type McpSuite = z.infer<typeof suiteSchema>;

/** `${NAME}` takes a value from twoloop's own environment. In `command`, the shell puts it in. */
function serverOf(suite: McpSuite, written: Written): McpServer {
  const { file } = written;
  const { command, args, env } = suite.mcp;
  const valueOf = (name: string): string => {
    const value = name === STATE_VARIABLE ? STATE_DIR : process.env[name];
    if (value !== undefined) return value;
    throw refusal([`${placeOf(written, ['mcp'])}: mcp needs ${name}. Set it, or add it to .env`]);
  };
  const filled = (template: string): string =>
    template
      .replaceAll(`$${STATE_VARIABLE}`, () => STATE_DIR)
      .replace(VARIABLE, (_, name: string) => valueOf(name));
  const named = [...command.matchAll(VARIABLE)].map(([, name]) => name!).filter((name) => !(name in env));
  const fixture = suite.fixture && beside(file, suite.fixture);
  if (fixture && !isFolder(fixture)) {
    throw refusal([`${file}: fixture must be a folder, and there is none at ${fixture}`]);
  }
  return {
    subject: `The MCP server of ${basename(file)}`,
    argv: ['/bin/sh', '-c', args.length > 0 ? `${command} "$@"` : command, 'sh', ...args.map(filled)],
    cwd: dirname(file),
    env: Object.fromEntries([
      ...named.map((name) => [name, valueOf(name)]),
      ...Object.entries(env).map(([name, template]) => [name, filled(template)]),
    ]) as Record<string, string>,
    limits: suite,
    fixture,
    snapshot: suite.snapshot,
    rules: suite.rules,
    negotiation: 'legacy',
  };
}

/** The bounds of a 64-bit type stay plain numbers, which a suite's hash has always held. */
const withRoundBounds = (schema: JsonObject): JsonObject =>
  mapBigIntegers(schema, (digits, path) =>
    /m(in|ax)imum$/i.test(path.at(-1)!) ? Number(digits) : integerOf(digits),
  );

function assertNamesExist(suite: McpSuite, written: Written, served: ToolDefinition[]): void {
  const names = served.map((tool) => tool.function.name);
  const unknown = (['tools', 'writes', 'confirm', 'handoffs'] as const).flatMap((key) =>
    (suite[key] ?? [])
      .filter((name) => !names.includes(name))
      .map(
        (name) =>
          `${placeOf(written, [key])}: ${key} names "${name}", and the server has ${names.join(', ')}`,
      ),
  );
  const badCalls = (suite.snapshot ?? []).flatMap((call, index) =>
    callFaults(call, served).map(
      ({ message }) => `${placeOf(written, ['snapshot', index])}: snapshot call ${index + 1} ${message}`,
    ),
  );
  if (unknown.length + badCalls.length > 0) throw refusal([...unknown, ...badCalls]);
}

/** A named file that the server wrote as it started, such as its log, says nothing of what the tools do. */
function filesOf(
  { mcp, fixture, sources }: McpSuite,
  file: string,
  startedMs: number,
): Record<string, string> {
  const seeded = fixture ? globSync('**', { cwd: beside(file, fixture), dot: true }) : [];
  const excluded = filesExcluded(sources, dirname(file));
  const named = filesNamedIn([mcp.command, ...mcp.args.map((arg) => `'${arg}'`)].join(' '), dirname(file));
  const isInput = (path: string): boolean => !excluded.includes(path) && statSync(path).ctimeMs < startedMs;
  return {
    ...Object.fromEntries(Object.entries(named).filter(([, path]) => isInput(path))),
    ...Object.fromEntries(seeded.map((name) => [`${STATE_DIR}/${name}`, beside(file, `${fixture}/${name}`)])),
    ...sourcesOf(file, sources),
  };
}

export async function mcpBackend(file: string): Promise<Backend> {
  const yaml = readYaml(file);
  const written = { file, value: onlyDocument(yaml, file) ?? {}, lines: yaml.lines };
  const suite = parseWritten(suiteSchema, written);
  const policy = policyOf(file, suite.policy);
  const server = serverOf(suite, written);
  const startedMs = Date.now();
  const first = await McpToolset.start(server).catch((error: unknown) => {
    if (!(error instanceof HandshakeRefused)) throw error;
    server.negotiation = 'auto';
    return McpToolset.start(server);
  });
  try {
    const served = await first.tools();
    const definitions = served.map(({ name, description = '', inputSchema }): ToolDefinition => ({
      type: 'function',
      function: { name, description, parameters: withRoundBounds(inputSchema) },
    }));
    for (const call of [...(suite.snapshot ?? []), ...suite.rules.flatMap(({ read }) => read ?? [])])
      Object.assign(call, withIdsAsDeclared(call, definitions));
    assertNamesExist(suite, written, definitions);
    const isOffered = (name: string): boolean => suite.tools?.includes(name) ?? true;
    const unmarked = served.filter(
      ({ name, annotations }) => !annotations?.readOnlyHint && !suite.handoffs.includes(name),
    );
    const writeTools = (suite.writes ?? unmarked.map(({ name }) => name)).filter(isOffered);
    const faults = suite.rules.flatMap((rule, index) =>
      ruleFaults(rule, definitions, writeTools).map(
        (fault) => `${placeOf(written, ['rules', index])}: rule ${index + 1} ${fault}`,
      ),
    );
    if (faults.length > 0) throw refusal(faults);
    return {
      written,
      policy,
      ignore: suite.ignore,
      tools: definitions.filter((tool) => isOffered(tool.function.name)),
      writeTools,
      ruledTools: suite.rules.map(({ tool }) => tool),
      confirmTools: suite.confirm,
      handOffTools: suite.handoffs,
      initial: await first.endState(),
      files: filesOf(suite, file, startedMs),
      identity: [suite.mcp, suite.snapshot, ...suite.rules],
      variables: { ...suite.mcp.env, command: [suite.mcp.command, ...suite.mcp.args].join(' ') },
      start: () => McpToolset.start(server),
    };
  } finally {
    await first.close();
  }
}
