/** The secrets of a run: the providers' keys, and whatever `.env`, the settings or a process's variables mark as one. */
import type { HarnessSpec } from '../records/harness.js';
import type { Suite } from '../records/suite.js';
import { isObject } from '../util/json.js';
import {
  credentialsIn,
  isKeyShaped,
  looksGenerated,
  Redactor,
  secretsIn,
  secretsOfVariables,
} from '../util/secrets.js';
import { VARIABLE } from '../util/text.js';
import { dotEnvVariables } from './settings/dot-env.js';
import type { Settings } from './settings/schema.js';

/** Such a setting holds the name of a variable, and the variable holds the key. */
export const namesKeyVariable = (setting: string): boolean => /keyEnv$/i.test(setting);

function secretsOfSettings(settings: object): string[] {
  return Object.entries(settings).flatMap(([name, value]: [string, unknown]) => {
    if (namesKeyVariable(name)) return typeof value === 'string' ? (process.env[value]?.trim() ?? []) : [];
    return isObject(value) ? secretsOfSettings(value) : secretsIn({ [name]: value });
  });
}

/** What `${NAME}` brings in is a secret by its own name or its looks, whatever the harness calls it. */
function borrowedSecrets(env: Record<string, string> = {}): string[] {
  const names = Object.values(env).flatMap((template) =>
    [...template.matchAll(VARIABLE)].map(([, name]) => name!),
  );
  return secretsOfVariables(Object.fromEntries(names.map((name) => [name, process.env[name]])));
}

/** A harness's variables as it gets them, but for the credentials that they borrow. */
export function envWithoutCredentials({ envTemplates = {} }: HarnessSpec): Record<string, string> {
  const fill = (reference: string, name: string): string => {
    const value = process.env[name] ?? '';
    return credentialsIn({ [name]: value }).includes(value) || looksGenerated(value.trim())
      ? reference
      : value;
  };
  return Object.fromEntries(
    Object.entries(envTemplates).map(([key, text]) => [key, text.replace(VARIABLE, fill)]),
  );
}

export function redactorFor(settings: Settings, harnesses: readonly HarnessSpec[], suite?: Suite): Redactor {
  return new Redactor([
    ...secretsOfSettings(settings),
    ...secretsOfVariables(dotEnvVariables()),
    ...secretsIn([process.env.OPENAI_BASE_URL, harnesses.map(({ command, env }) => [command, env])]),
    ...harnesses.flatMap(({ name }) => borrowedSecrets(settings.harnesses[name]?.env)),
    ...secretsIn(suite?.variables),
    ...borrowedSecrets(suite?.variables),
  ]);
}

/** A server may quote its token where it describes a tool, which is stored and sent with every request. */
export function withoutKeysInTools(suite: Suite, redactor: Redactor): Suite {
  const keys = redactor.only(isKeyShaped);
  if (keys.value(suite.tools) === suite.tools) return suite;
  const tools = JSON.parse(JSON.stringify(suite.tools), (key, value: unknown) =>
    key === 'description' ? keys.value(value) : value,
  ) as Suite['tools'];
  return { ...suite, tools };
}
