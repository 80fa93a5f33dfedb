/** A suite that is a JavaScript or TypeScript module. Each episode imports it in a process of its own. */
import { createRequire } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure } from 'esbuild';
import * as z from 'zod';
import type { ToolResult } from '../../../src/records/transcript.js';
import { UsageError } from '../../../src/util/errors.js';
import { isObject, type JsonObject } from '../../../src/util/json.js';
import { packagePath } from '../../../src/util/paths.js';
import type { Ruling } from '../../common/rulings.js';
import {
  type Backend,
  commonShape,
  type ToolLimits,
  limitsShape,
  policyOf,
  sourcesOf,
  type Toolset,
} from '../backend.js';
import { expecting, parseWritten, text } from '../input.js';
import { BrokenTools, Peer } from '../peer.js';
import type { HostReply, Request } from './messages.js';

/** Keys are exact here, since the module's own process reads them too. */
function exact<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `has the unknown key "${issue.keys[0]}". Valid keys: ${Object.keys(shape).join(', ')}`
        : 'must be an object',
  });
}

const aFunction = z.literal(true, { error: expecting('a function') });
const flag = z.boolean({ error: 'must be true or false' }).optional();
const toolSchema = exact({
  description: text,
  parameters: z
    .custom<JsonObject>((schema) => isObject(schema) && schema.type === 'object', {
      error: "must describe an object: z.object({ … }), or { type: 'object', properties: { … } }",
    })
    .default({ type: 'object', properties: {} }),
  write: flag,
  confirm: flag,
  handoff: flag,
  rule: aFunction.optional(),
  run: aFunction,
})
  .refine(({ rule, write }) => !rule || write, 'has a rule, which only a write can break. Add write: true')
  .refine(
    ({ confirm, write }) => !confirm || write,
    'has confirm, which only a write needs. Add write: true',
  );
const moduleSchema = exact({
  ...commonShape,
  state: aFunction.optional(),
  snapshot: aFunction.optional(),
  tools: z.record(z.string(), toolSchema, { error: expecting('an object with each tool under its name') }),
});

const requireHere = createRequire(import.meta.url);

/** The module and the files of the user's that it imports. A syntax error is found here, with its line. */
async function importsOf(file: string): Promise<Record<string, string>> {
  const folder = resolve(dirname(file));
  // Not bundled with twoloop: it finds its program from its own place.
  const esbuild = requireHere('esbuild') as typeof import('esbuild');
  const reading = {
    bundle: true,
    write: false,
    metafile: true,
    packages: 'external',
    logLevel: 'silent',
  } as const;
  try {
    const { metafile } = await esbuild.build({
      ...reading,
      entryPoints: [resolve(file)],
      absWorkingDir: folder,
      platform: 'node',
      format: 'esm',
      loader: { '.node': 'empty' },
      outdir: '.unwritten',
    });
    return Object.fromEntries(Object.keys(metafile.inputs).map((name) => [name, resolve(folder, name)]));
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    if (!first) throw error;
    const place = first.location ? `${first.location.file}:${first.location.line}: ` : '';
    throw new UsageError(`Cannot load ${file}. Correct this:\n  ${place}${first.text}`);
  }
}

class ModuleToolset implements Toolset {
  private readonly peer: Peer;
  private readonly waiting = new Map<number, (answer: HostReply) => void>();
  private asked = 0;

  constructor(
    private readonly file: string,
    typeScript: boolean,
    limits: ToolLimits,
  ) {
    const loader = typeScript ? ['--import', pathToFileURL(requireHere.resolve('tsx')).href] : [];
    this.peer = new Peer({
      subject: `The process of ${basename(file)}`,
      argv: [process.execPath, ...loader, packagePath('dist/suite-host.js'), resolve(file)],
      cwd: dirname(file),
      limits,
    });
    this.peer.onMessage = (message) => {
      if (isObject(message)) this.waiting.get(Number(message.answers))?.(message as HostReply);
    };
  }

  async ask(request: Request, doing: string): Promise<unknown> {
    const number = this.asked++;
    const limit = request.method === 'describe' || request.method === 'start' ? 'startTimeout' : 'timeout';
    const answer = await this.peer.watch(doing, limit, () => {
      this.peer.send({ number, ...request });
      return new Promise<HostReply>((settle) => this.waiting.set(number, settle));
    });
    this.waiting.delete(number);
    if ('result' in answer) return answer.result;
    throw new BrokenTools(`${basename(this.file)} failed when it was asked to ${doing}:\n${answer.failure}`);
  }

  start = (): Promise<unknown> => this.ask({ method: 'start' }, 'make its state');
  call = (name: string, args: JsonObject): Promise<ToolResult> =>
    this.ask({ method: 'call', name, arguments: args }, `run ${name}`) as Promise<ToolResult>;
  rule = (name: string, args: JsonObject): Promise<Ruling> =>
    this.ask({ method: 'rule', name, arguments: args }, `run the rule of ${name}`) as Promise<Ruling>;
  endState = (): Promise<unknown> =>
    this.ask({ method: 'state' }, 'give its state as JSON (a "snapshot" can say what of it to compare)');
  close = (): Promise<void> => this.peer.stop();
}

export async function moduleBackend(file: string): Promise<Backend> {
  const imports = await importsOf(file);
  const typeScript = Object.keys(imports).some((name) => /\.[cm]?tsx?$/i.test(name));
  const first = new ModuleToolset(file, typeScript, z.object(limitsShape).parse({}));
  try {
    const written = { file, value: await first.ask({ method: 'describe' }, 'load') };
    const suite = parseWritten(moduleSchema, written);
    const tools = Object.entries(suite.tools);
    const marked = (mark: 'write' | 'confirm' | 'handoff' | 'rule'): string[] =>
      tools.filter(([, tool]) => tool[mark]).map(([name]) => name);
    await first.start();
    const initial = await first.endState();
    return {
      written,
      policy: policyOf(file, suite.policy),
      ignore: suite.ignore,
      tools: tools.map(([name, { description, parameters }]) => ({
        type: 'function',
        function: { name, description, parameters },
      })),
      writeTools: marked('write'),
      confirmTools: marked('confirm'),
      handOffTools: marked('handoff'),
      ruledTools: marked('rule'),
      initial,
      files: { ...imports, ...sourcesOf(file, suite.sources) },
      identity: null,
      async start() {
        const toolset = new ModuleToolset(file, typeScript, suite);
        await toolset.start().catch(async (error: unknown) => {
          await toolset.close();
          throw error;
        });
        return toolset;
      },
    };
  } finally {
    await first.close();
  }
}
