/** The secrets of a run: the providers' keys, and whatever the settings or a harness's variables mark as one. */
import type { HarnessSpec } from '../records/harness.js';
import type { Suite } from '../records/suite.js';
import { isObject } from '../util/json.js';
import { credentialsIn, isSecretName, looksGenerated, Redactor, secretsIn } from '../util/secrets.js';
import type { Settings } from './settings/schema.js';

export const VARIABLE = /\$\{(\w+)\}/g;

/** Such a setting holds the name of a variable, and the variable holds the key. */
export const namesKeyVariable = (setting: string): boolean => /keyEnv$/i.test(setting);

function secretsOfSettings(settings: object): string[] {
  return Object.entries(settings).flatMap(([name, value]: [string, unknown]) => {
    if (namesKeyVariable(name)) return typeof value === 'string' ? (process.env[value]?.trim() ?? []) : [];
    return isObject(value) ? secretsOfSettings(value) : secretsIn({ [name]: value });
  });
}

/** What `${NAME}` brings in is a secret by its own name or its looks, whatever the harness calls it. */
export function borrowedSecrets(env: Record<string, string> = {}): string[] {
  const names = Object.values(env).flatMap((template) =>
    [...template.matchAll(VARIABLE)].map(([, name]) => name!),
  );
  return names.flatMap((name) => {
    const value = process.env[name]?.trim() ?? '';
    return isSecretName(name) || looksGenerated(value) ? [value] : [];
  });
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
    ...secretsIn([process.env.OPENAI_BASE_URL, harnesses.map(({ command, env }) => [command, env])]),
    ...harnesses.flatMap(({ name }) => borrowedSecrets(settings.harnesses[name]?.env)),
    ...secretsIn(suite?.variables),
    ...borrowedSecrets(suite?.variables),
  ]);
}
