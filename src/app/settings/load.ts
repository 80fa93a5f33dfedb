/** Settings from flags and the settings file, in that order of precedence. */
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { suiteFileKind } from '../../../adapters/custom/kind.js';
import { isSuiteFolder } from '../../../adapters/harbor/folder.js';
import { UsageError } from '../../util/errors.js';
import { isObject, type JsonObject } from '../../util/json.js';
import { squeeze } from '../../util/text.js';
import { formatVersionSchema } from '../../records/format.js';
import { readText, validateStored } from '../../store/files.js';
import {
  gateSettingsSchema,
  harnessSettingsSchema,
  modelSettingsSchema,
  type SettingOptions,
  type Settings,
  settingsSchema,
  tolerancesSchema,
} from './schema.js';

export const DEFAULT_FILES = ['twoloop.yaml', 'twoloop.yml'];

export const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (c) => `-${c.toLowerCase()}`)}`;

/** Accepts `max-rss`, `max_rss` and `MaxRss` for `maxRss`, and drops keys that were left empty. */
function withKnownKeys(section: unknown, shape: object, where: string): unknown {
  if (!isObject(section)) return section;
  const known = Object.keys(shape);
  const result: JsonObject = {};
  for (const [given, value] of Object.entries(section)) {
    const key = known.find((name) => squeeze(name) === squeeze(given));
    if (!key) throw new UsageError(`Unknown key "${given}" in ${where}. Valid keys: ${known.join(', ')}.`);
    if (key in result) throw new UsageError(`${where} sets ${key} twice. Keep one.`);
    if (value !== null) result[key] = value;
  }
  return result;
}

async function readSettingsFile(path: string): Promise<JsonObject> {
  const { onlyDocument, parseYaml } = await import('../../store/yaml.js');
  const parsed = onlyDocument(parseYaml(readText(path, { lenient: true }), path, 'settings'), path) ?? {};
  // First, since a newer file may hold keys that this version does not know.
  if (isObject(parsed))
    validateStored(z.object({ formatVersion: formatVersionSchema.optional() }), parsed, path);
  const known = withKnownKeys(parsed, { formatVersion: true, ...settingsSchema.shape }, path);
  if (!isObject(known)) throw new UsageError(`${path} must hold "key: value" lines, such as "tasks: dev3".`);
  const { formatVersion: _, ...file } = known;

  if (file.gate) file.gate = withKnownKeys(file.gate, gateSettingsSchema.shape, `${path}, gate`);
  if (file.regress) file.regress = withKnownKeys(file.regress, tolerancesSchema.shape, `${path}, regress`);
  if (isObject(file.models)) {
    const entries = Object.entries(file.models).map(([name, entry]) => [
      name.trim(),
      withKnownKeys(entry ?? {}, modelSettingsSchema.shape, `${path}, models.${name}`),
    ]);
    file.models = Object.fromEntries(entries);
  }

  // Paths in the file are relative to the file, so that it works from any folder.
  const locate = (value: unknown): unknown =>
    typeof value === 'string' && value.trim() ? resolve(dirname(path), value.trim()) : value;
  for (const key of ['data', 'out']) if (key in file) file[key] = locate(file[key]);
  if (
    typeof file.suite === 'string' &&
    (suiteFileKind(file.suite) || isSuiteFolder(file.suite, dirname(path)))
  )
    file.suite = locate(file.suite);
  if (isObject(file.harnesses)) {
    const entries = Object.entries(file.harnesses).map(([name, given]) => {
      const spelled = typeof given === 'string' ? { command: given } : given;
      const entry = withKnownKeys(spelled, harnessSettingsSchema.shape, `${path}, harnesses.${name}`);
      const located = isObject(entry) && ['command', 'program', 'cwd'].some((key) => key in entry);
      return [name.trim(), located ? { ...entry, cwd: locate(entry.cwd ?? '.') } : entry];
    });
    file.harnesses = Object.fromEntries(entries);
  }
  return file;
}

/** The schema's messages follow a setting's name, as in `must be text`. This makes zod's own do so too. */
const asPredicate: z.core.$ZodErrorMap = (issue) =>
  `is not valid (${String(z.config().localeError?.(issue))})`;

/** What the settings file holds, before any default; nothing when there is no file. */
export async function fileSettings({ config }: SettingOptions): Promise<JsonObject> {
  const path = config ?? DEFAULT_FILES.find(existsSync);
  return path === undefined ? {} : readSettingsFile(path);
}

/** `options` may hold others too; only those that name a setting count. `base` replaces the file. */
export async function loadSettings(
  options: SettingOptions,
  base?: JsonObject,
  defaults?: SettingOptions,
): Promise<Settings> {
  const path = options.config ?? DEFAULT_FILES.find(existsSync);
  const file = base ?? (await fileSettings(options));
  const given = Object.fromEntries(
    Object.entries(options).filter(([key, value]) => key in settingsSchema.shape && value !== undefined),
  );
  const parsed = settingsSchema.safeParse({ ...defaults, ...file, ...given }, { error: asPredicate });
  if (parsed.success) return path === undefined ? parsed.data : { ...parsed.data, config: resolve(path) };
  const problems = parsed.error.issues.map(({ path: keys, message }) => {
    const key = String(keys[0]);
    const subject = key in given ? flagOf(key) : `${keys.join('.')} in ${path ?? 'the settings'}`;
    return `${subject} ${message}.`;
  });
  throw new UsageError(problems.join('\n'));
}
