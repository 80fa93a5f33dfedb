/** Makes a harness of an agent program's description (docs/programs.md). The bundled ones have no other code. */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { filesNamedIn, findProgram } from '../process/command.js';
import { allowedEnvironment } from '../process/environment.js';
import { homeVariables } from '../process/isolation/home.js';
import { programScript } from '../process/program-script.js';
import { runBriefly } from '../process/service.js';
import type { HarnessSpec } from '../records/harness.js';
import { EPISODE_VARIABLE } from '../records/program.js';
import { UsageError } from '../util/errors.js';
import { digestOf } from '../util/json.js';
import { expandHome, isFile, packagePath } from '../util/paths.js';
import { clip, findName, singleQuoted } from '../util/text.js';
import { type HarnessSettings, harnessSettingsSchema } from './settings/schema.js';

const FOLDER = packagePath('harnesses/programs');
const VERSION_TIMEOUT_MS = 60_000;

/** `episodeEnv` has the variables that name an episode's own, and `env` the others. */
export type Program = HarnessSettings & { program: string; episodeEnv: Record<string, string> };

export const bundledPrograms = (): string[] =>
  readdirSync(FOLDER).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []);

async function readBundled(name: string): Promise<HarnessSettings> {
  const { parseYaml } = await import('../store/yaml.js');
  const path = join(FOLDER, `${name}.yaml`);
  return harnessSettingsSchema.parse(parseYaml(readFileSync(path, 'utf8'), path).documents[0]);
}

const joined = (...args: (string | undefined)[]): string => args.filter(Boolean).join(' ');

/** Arguments are added to those of `base`. A variable or a file replaces the one of its name. */
function extended(base: HarnessSettings, own: HarnessSettings): HarnessSettings {
  const [theirs, ours] = [base.conversation, own.conversation];
  return {
    ...base,
    ...own,
    args: joined(base.args, own.args),
    varies: [...(base.varies ?? []), ...(own.varies ?? [])],
    env: { ...base.env, ...own.env },
    files: { ...base.files, ...own.files },
    conversation: (theirs ?? ours) && {
      args: joined(theirs?.args, ours?.args),
      resume: ours?.resume ?? theirs?.resume,
      files: { ...theirs?.files, ...ours?.files },
    },
  };
}

/** The program that the harness `name` is, given its entry in the settings; `null` when it is none. */
export async function describeProgram(name: string, entry: HarnessSettings = {}): Promise<Program | null> {
  const names = bundledPrograms();
  const base = findName(entry.extends ?? name, names);
  if (entry.extends !== undefined && base === undefined)
    throw new UsageError(`harnesses.${name}.extends must be one of ${names.join(', ')}.`);
  const { program, ...rest } = base === undefined ? entry : extended(await readBundled(base), entry);
  if (program === undefined) return null;
  const variables = (isLate: boolean): Record<string, string> =>
    Object.fromEntries(
      Object.entries(rest.env ?? {}).filter(([, value]) => value.search(EPISODE_VARIABLE) >= 0 === isLate),
    );
  return { ...rest, program, env: variables(false), episodeEnv: variables(true) };
}

/** The first thing like a version that it prints. It runs as in an episode: quiet, and with an empty `HOME`. */
async function versionOf(command: string, env: Record<string, string>): Promise<string | { fault: string }> {
  const home = mkdtempSync(join(tmpdir(), 'twoloop-version-'));
  const { status, stdout, stderr } = await runBriefly(['/bin/sh', '-c', `exec ${command}`], {
    cwd: home,
    env: { ...allowedEnvironment(), ...homeVariables(home, home), ...env },
    timeoutMs: VERSION_TIMEOUT_MS,
  });
  rmSync(home, { recursive: true, force: true });
  const version = /\d+(\.\d+)+(-[\w.]*\w)?/.exec(`${stdout}\n${stderr}`)?.[0];
  return status === 0 && version ? version : { fault: clip((stderr || stdout).trim(), 300) || 'no output' };
}

/** `env` has the description's variables, filled in. */
export async function programHarness(
  name: string,
  described: Program,
  cwd: string,
  env: Record<string, string>,
): Promise<Omit<HarnessSpec, 'name'>> {
  const { program, args, files, conversation, install, minVersion, versionArgs = '--version' } = described;
  const refusal = (fact: string, otherwise: string): UsageError =>
    new UsageError(`Harness ${name}: ${fact}. ${install ? `Install it with: ${install}` : otherwise}`);
  const searched = env.PATH ?? process.env.PATH ?? '';
  const path = findProgram(expandHome(program), searched, cwd);
  if (!path && isFile(resolve(cwd, expandHome(program))))
    throw refusal(
      `"${program}" cannot be run as it is`,
      'Make it executable, and give its path, as in ./NAME.',
    );
  if (!path) throw refusal(`"${program}" was not found`, `Check harnesses.${name}.program and PATH.`);

  const version = await versionOf(`${singleQuoted(path)} ${versionArgs}`, env);
  if (typeof version !== 'string') {
    const fact = `"${program} ${versionArgs}" gave no version (${version.fault})`;
    throw refusal(fact, `Set harnesses.${name}.versionArgs to the arguments that print one.`);
  }
  if (minVersion && version.localeCompare(minVersion, 'en', { numeric: true }) < 0)
    throw refusal(`${program} is at ${version}, and must be at ${minVersion} or later`, 'Update it.');

  const curl = findProgram('curl', searched);
  if (!curl) throw new UsageError(`Harness ${name} is run with the help of curl. Install that.`);
  const launch = { args, files, env: described.episodeEnv, conversation };
  // It starts in the task's folder, so only a whole path can name a file of the user's.
  const named = Object.entries(filesNamedIn(joined(args, conversation?.args), cwd)).filter(([word]) =>
    isAbsolute(word),
  );
  return {
    argv: ['/bin/sh', '-c', programScript({ ...launch, path }, curl)],
    command: joined(program, args),
    program: { version, setup: digestOf(launch) },
    cwd,
    env: {},
    // A copy that is given by its path may be edited without a new version.
    sources: Object.fromEntries(program.includes('/') ? [[program, path], ...named] : named),
    ownTools: true,
    installed: [path, ...named.map(([, file]) => file)],
    sendsTools: true,
  };
}
