/** The settings that a run keeps, and those that `--resume` and `--replay` take back from it. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { suiteFileKind } from '../../../adapters/custom/kind.js';
import { isSuiteFolder } from '../../../adapters/harbor/folder.js';
import type { Manifest } from '../../records/manifest.js';
import { isUnseeded } from '../../run/fresh-seed.js';
import { UsageError } from '../../util/errors.js';
import { isObject, type JsonObject, sameJson } from '../../util/json.js';
import { credentialsIn, looksGenerated, masked, REDACTED, type Redactor } from '../../util/secrets.js';
import { namesKeyVariable } from '../secrets.js';
import { fileSettings, flagOf, loadSettings } from './load.js';
import type { SettingOptions, Settings } from './schema.js';

/** Each setting without the secrets that it marks as such, or a key of the run's that was pasted into it. */
function withoutSecrets(settings: JsonObject, keys: Redactor): JsonObject {
  const entries = Object.entries(settings).map(([name, value]) => {
    if (namesKeyVariable(name)) return [name, value];
    return [
      name,
      isObject(value) ? withoutSecrets(value, keys) : keys.value(masked(value, credentialsIn, name)),
    ];
  });
  return Object.fromEntries(entries) as JsonObject;
}

/** A harness's variables may hold anything, so only their names are stored. */
export function storedSettings(
  settings: Settings,
  tasks: string,
  baseUrl: string | null,
  redactor: Redactor,
): JsonObject {
  const harnesses = Object.entries(settings.harnesses).map(([name, { env, ...rest }]) => [
    name,
    { ...rest, env: env && Object.fromEntries(Object.keys(env).map((key) => [key, REDACTED])) },
  ]);
  const whole = {
    ...settings,
    suite:
      suiteFileKind(settings.suite) || isSuiteFolder(settings.suite)
        ? resolve(settings.suite)
        : settings.suite,
    tasks,
    data: settings.data && resolve(settings.data),
    baseUrl: baseUrl ?? undefined,
    harnesses: Object.fromEntries(harnesses) as JsonObject,
  };
  return withoutSecrets(whole, redactor.only(looksGenerated));
}

const lacksSecret = (value: unknown): boolean => JSON.stringify(value ?? null).includes(REDACTED);

/**
 * The earlier run's settings, for flags to go on top of. Today's settings give what was not stored (secrets)
 * and what is about today: the budget, the results folder and how each harness is started.
 */
function inheritedSettings(manifest: Manifest, today: Settings): JsonObject {
  if (manifest.kind === 'audit') {
    throw new UsageError(
      `Run ${manifest.runId} is an audit, so there is nothing to run. Choose a compare run.`,
    );
  }
  const { harnesses, config: _, ...stored } = manifest.settings;
  const current: JsonObject = {
    ...today,
    baseUrl: today.baseUrl ?? (process.env.OPENAI_BASE_URL?.trim() || undefined),
  };
  const isGiven = (value: unknown): boolean => value !== undefined && !sameJson(value, {});
  const kept = Object.entries(stored).map(([key, value]) => [
    key,
    lacksSecret(value) && isGiven(current[key]) ? current[key] : value,
  ]);
  return {
    ...(Object.fromEntries(kept) as JsonObject),
    harnesses: { ...(isObject(harnesses) && harnesses), ...today.harnesses },
    maxCost: today.maxCost,
    out: today.out,
  };
}

function withEverySecret(settings: Settings, manifest: Manifest): Settings {
  // A harness is checked when it is started, since the run may not use it.
  const { harness: _, harnesses: __, reference: ___, ...rest } = settings;
  const lacking = Object.entries(rest).find(([, value]) => lacksSecret(value));
  if (!lacking) return settings;
  throw new UsageError(
    `Run ${manifest.runId} did not store the secret in its setting ${lacking[0]}. ` +
      `Give ${lacking[0] === 'models' ? '' : `${flagOf(lacking[0])} again, or `}its settings file with --config.`,
  );
}

/**
 * For `--reuse`, which tests today's setup: the earlier run gives only what neither a flag nor the file sets,
 * and the seed of as many fresh tasks.
 */
export async function reusedSettings(
  manifest: Manifest,
  options: SettingOptions,
  today: Settings,
): Promise<Settings> {
  const { gate: _gate, regress: _regress, ...earlier } = inheritedSettings(manifest, today);
  const base = { ...earlier, ...(await fileSettings(options)), harnesses: earlier.harnesses };
  const settings = withEverySecret(await loadSettings(options, base), manifest);
  const drawn = String(earlier.tasks);
  const isSameDraw = isUnseeded(settings.tasks) && drawn.startsWith(`${settings.tasks}:`);
  return isSameDraw ? { ...settings, tasks: drawn } : settings;
}

/**
 * The settings for going on from an earlier run. With no settings file of today's, the run's own is read again.
 * `offline`: a recording answers, so what the provider would need may be missing.
 */
export async function settingsOfRun(
  manifest: Manifest,
  options: SettingOptions,
  today: Settings,
  { offline }: { offline: boolean },
): Promise<Settings> {
  const stored = manifest.settings.config;
  const config = today.config ?? (typeof stored === 'string' && existsSync(stored) ? stored : undefined);
  const current =
    config === today.config ? today : await loadSettings({ ...options, config, out: today.out });
  const settings = await loadSettings({ ...options, config }, inheritedSettings(manifest, current));
  return offline ? settings : withEverySecret(settings, manifest);
}
