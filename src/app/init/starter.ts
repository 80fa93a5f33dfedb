export interface Starter {
  /** The content of each file, by its path within the folder. */
  files: Record<string, string>;
  /** The content of `twoloop.yaml`. */
  settings: string;
  /** The commands to run next. `hasSettings`: the folder has settings of its own, so `settings` was not written. */
  next(hasSettings: boolean): string[];
}

/** Prepares a starter for the folder that it will be written to. */
export type Template = (folder: string) => Starter;
