import type { JsonObject } from '../util/json.js';
import type { Settings } from '../app/settings/schema.js';

export interface Invocation {
  /** Positional arguments, with a variadic one spread. */
  args: string[];
  /** Every flag as given, by its camelCase name. */
  flags: JsonObject;
  /** Flags over the settings file over the defaults. */
  settings: Settings;
  json: boolean;
}

/** A file in `commands/` exports one as `run`. It is loaded only when asked for, and returns the exit status. */
export type CommandHandler = (invocation: Invocation) => Promise<number>;
