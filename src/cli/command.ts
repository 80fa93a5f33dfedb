/** What a file in `commands/` exports, and the flags that the settings schema gives it. */
import { flagOf } from '../app/settings/load.js';
import {
  settingHelp,
  type SettingName,
  type SettingOptions,
  settingsSchema,
} from '../app/settings/schema.js';
import type { Reporter } from '../run/setup.js';

export interface Flag {
  syntax: string;
  about: string;
  repeatable?: true;
}

export interface OutputOptions {
  json?: true;
  verbose?: true;
}

/** `options` has every flag as given, by its camelCase name. The application layer checks the values. */
export interface Command<Options extends SettingOptions = SettingOptions> {
  usage: string;
  summary: string;
  flags: Flag[];
  /** Loads the application's function only now, and returns the exit status. */
  run(args: string[], options: Options & OutputOptions, reporter: Reporter): Promise<number>;
}

/** A setting's default in words, or `undefined` when it has none worth telling. */
export function defaultOf(key: SettingName): string | undefined {
  const schema = settingsSchema.shape[key];
  const value = schema.parse(undefined);
  const isPlain = value !== undefined && (typeof value !== 'object' || Array.isArray(value));
  return isPlain ? String(value) : settingHelp.get(schema)?.otherwise;
}

/** The flags of those of these settings that have one. */
export function settingFlags(...keys: SettingName[]): Flag[] {
  return keys.flatMap((key) => {
    const { value, about, repeatable } = settingHelp.get(settingsSchema.shape[key])!;
    if (value === undefined) return [];
    const otherwise = defaultOf(key);
    return [
      {
        syntax: `${flagOf(key)} ${value}`,
        about: otherwise ? `${about} (default: ${otherwise})` : about,
        repeatable,
      },
    ];
  });
}

export const COMMON_FLAGS: Flag[] = [
  ...settingFlags('out'),
  { syntax: '--json', about: 'print JSON, alone on stdout' },
  { syntax: '--config <file>', about: 'settings file (default: twoloop.yaml)' },
];

/** Those of a command that runs episodes: every setting. */
export const RUN_FLAGS = settingFlags(...settingsSchema.keyof().options.filter((key) => key !== 'out'));
