/** Resolves `--harness`. */
import { resolve } from 'node:path';
import { UsageError } from '../util/errors.js';
import { builtInSource, type HarnessSpec } from '../records/harness.js';
import type { Suite } from '../records/suite.js';
import type { Reporter } from '../run/setup.js';
import { expandHome, isFolder, packagePath, realPathOf } from '../util/paths.js';
import { REDACTED } from '../util/secrets.js';
import { findName, VARIABLE } from '../util/text.js';
import { commandHarness, filesExcluded, filesMatching } from '../process/command.js';
import { own } from '../util/json.js';
import { bundledPrograms, describeProgram, programHarness } from './programs.js';
import { ELM_WITH_PACK, elmHarness } from './elm-pack.js';
import type { Settings } from './settings/schema.js';

const BUILT_IN: Record<string, Pick<HarnessSpec, 'domains' | 'sendsTools'>> = {
  reference: { sendsTools: true },
  elm: { domains: ['airline'] },
  noop: {},
};
const PROGRAM_KEYS = ['program', 'extends', 'args', 'files', 'conversation'] as const;
const TAU2 = /^tau2:(.+)$/i;
/** Such a name is its own command. */
const PREFIXED = /^(tau2|elm):./i;

type HarnessChoices = Pick<
  Settings,
  'harness' | 'harnesses' | 'reference' | 'apiKeyEnv' | 'userApiKeyEnv' | 'models'
>;

function builtIn(name: string): Omit<HarnessSpec, 'name'> {
  const file = packagePath('dist', 'harnesses', `${name}.cjs`);
  const sources = { [builtInSource(name)]: file };
  return {
    argv: [process.execPath, file],
    command: `built-in ${name}`,
    cwd: process.cwd(),
    env: {},
    sources,
    builtIn: true,
    ...BUILT_IN[name],
  };
}

/** `${NAME}` takes a value from twoloop's own environment, so that a secret need not be in the file. */
function expand(name: string, env: Record<string, string>, settings: HarnessChoices): Record<string, string> {
  const keys = [
    settings.userApiKeyEnv,
    ...[settings, ...Object.values(settings.models)].map((one) => one.apiKeyEnv),
  ];
  const entries = Object.entries(env).map(([key, template]) => {
    const where = `harnesses.${name}.env.${key}`;
    const value = template.replace(VARIABLE, (_, variable: string) => {
      if (keys.includes(variable)) {
        throw new UsageError(`${where} would hand over the provider's key. Use the token in OPENAI_API_KEY.`);
      }
      const found = process.env[variable];
      if (found === undefined) throw new UsageError(`${where} needs ${variable}. Set it, or add it to .env.`);
      return found;
    });
    return [key, value];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}

function nameOf(given: string, { harnesses }: HarnessChoices): string {
  const names = [...new Set([...Object.keys(BUILT_IN), ...Object.keys(harnesses), ...bundledPrograms()])];
  const name = PREFIXED.test(given) ? given : findName(given, names);
  if (name !== undefined) return name;
  throw new UsageError(
    `There is no harness "${given}". Choose ${names.join(', ')}, elm:PACK, tau2:AGENT or NAME=COMMAND.`,
  );
}

async function resolveOne(given: string, settings: HarnessChoices): Promise<HarnessSpec> {
  const [, label, inline] = /^([\w.-]+)\s*=([^]*)$/.exec(given) ?? [];
  const name = label ?? nameOf(given, settings);
  const configured = own(settings.harnesses, name);
  const command = inline?.trim() ?? configured?.command ?? (PREFIXED.test(name) ? name : undefined);
  const isBuiltIn = findName(name, Object.keys(BUILT_IN)) !== undefined;
  const program = command === undefined ? await describeProgram(name, configured) : null;
  const stray = program ? undefined : PROGRAM_KEYS.find((key) => configured?.[key] !== undefined);
  if (stray && inline === undefined) {
    throw new UsageError(
      `harnesses.${name}.${stray} describes an agent program. Give that entry "program" and no "command".`,
    );
  }
  if (isBuiltIn && (command !== undefined || program)) {
    throw new UsageError(
      `"${name}" is a built-in harness. Give yours another name; --reference NAME makes it the reference.`,
    );
  }
  if (!isBuiltIn && !command && !program)
    throw new UsageError(`Harness ${name} has no command. Write ${name}=COMMAND.`);

  const cwd = realPathOf(configured?.cwd ?? '.');
  if (!isFolder(cwd)) {
    throw new UsageError(`harnesses.${name}.cwd: there is no folder ${cwd}. Correct it.`);
  }
  const envTemplates = program ? program.env : configured?.env;
  const env = expand(name, envTemplates ?? {}, settings);
  if ([command, JSON.stringify(program), ...Object.values(env)].some((text) => text?.includes(REDACTED))) {
    const source =
      inline === undefined ? 'its settings file with --config' : `--harness ${name}=COMMAND again`;
    throw new UsageError(
      `Harness ${name} needs values that the run did not store, as they may be secret. Give ${source}.`,
    );
  }
  const agent = TAU2.exec(command ?? '')?.[1];
  const pack = ELM_WITH_PACK.exec(command ?? '')?.[1];
  const spec = pack
    ? elmHarness(name, pack, cwd)
    : agent
      ? await (await import('../../adapters/tau2/python/agents.js')).tau2AgentHarness(agent, cwd, env)
      : command
        ? commandHarness(name, command, cwd, env.PATH ?? process.env.PATH ?? '')
        : program
          ? await programHarness(name, program, cwd, env)
          : builtIn(name);
  const globs = configured?.sources ?? [];
  const sources = { ...spec.sources, ...filesMatching(`harnesses.${name}.sources`, globs, cwd) };
  const share = configured?.share?.map((path) => [path, resolve(cwd, expandHome(path))]);
  return {
    ...spec,
    name,
    env: { ...spec.env, ...env },
    envTemplates,
    models: configured?.models,
    varies: (program ?? configured)?.varies?.map((source) => new RegExp(source, 'g')),
    sources,
    share: share && (Object.fromEntries(share) as Record<string, string>),
    excluded: filesExcluded(globs, cwd),
  };
}

/** The harnesses of a run, checked. Without `--harness`: the reference, `elm` and `noop`. */
export async function resolveHarnesses(settings: HarnessChoices): Promise<HarnessSpec[]> {
  const specs: HarnessSpec[] = [];
  for (const given of settings.harness ?? new Set([settings.reference, 'elm', 'noop'])) {
    const spec = await resolveOne(given, settings);
    if (specs.some(({ name }) => name === spec.name)) {
      throw new UsageError(`Harness ${spec.name} is given twice. Give each harness its own name.`);
    }
    specs.push(spec);
  }
  return specs;
}

/** A default harness runs unasked only on the domains that it was built for. */
export function harnessesFor(
  suite: Suite,
  specs: readonly HarnessSpec[],
  { harness }: HarnessChoices,
  reporter: Reporter,
): HarnessSpec[] {
  return specs.filter(({ name, domains }) => {
    if (harness || !domains || domains.includes(suite.domain)) return true;
    // A loop that only chooses between options can write no command.
    if (suite.runsCommands) return false;
    reporter.notice(
      `${name} is left out, since only its general pack serves this suite. To run that, add --harness reference --harness ${name}.`,
    );
    return false;
  });
}

/** The name of the harness that the others are judged against. It need not be in the run. */
export function referenceName(settings: HarnessChoices, specs: readonly HarnessSpec[]): string {
  const given = settings.reference.replace(/^([\w.-]+)\s*=[^]*$/, '$1');
  const names = specs.map(({ name }) => name);
  return findName(given, names) ?? nameOf(given, settings);
}
