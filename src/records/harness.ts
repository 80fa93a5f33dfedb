import * as z from 'zod';

/** How episodes are kept apart (docs/loops.md). */
export const isolationSchema = z.enum(['sandbox', 'folders'], { error: 'must be sandbox or folders' });
export type Isolation = z.infer<typeof isolationSchema>;

/** That of a run made in parts. `undefined` is none. */
export function weakest(levels: readonly (Isolation | undefined)[]): Isolation | undefined {
  return levels.includes(undefined) ? undefined : levels.includes('folders') ? 'folders' : 'sandbox';
}

/** A process's variables. */
export type Env = Record<string, string>;

/** How to start one loop under comparison. */
export interface HarnessSpec {
  name: string;
  /** The program and its arguments. */
  argv: [string, ...string[]];
  /** The command without this machine's paths: it is shown, stored and fingerprinted. */
  command: string;
  cwd: string;
  /** Added to the allow-listed environment. */
  env: Record<string, string>;
  /** Its variables as the settings write them, with each `${NAME}` still in place. */
  envTemplates?: Record<string, string>;
  /** The files that are in the fingerprint, read or not: a name that is the same on any machine, to a path. */
  sources: Record<string, string>;
  /** The files that its command names, in the same form. */
  named?: Record<string, string>;
  /** The real, lasting paths that its settings give it, in the same form. */
  share?: Record<string, string>;
  /** The paths that its settings keep out of the fingerprint. */
  excluded?: string[];
  /** It has a shell and file tools of its own, so on a workspace task it starts inside the workspace. */
  ownTools?: true;
  /** The programs and folders, by absolute path, that it needs wherever it runs. */
  installed?: string[];
  /** Of an agent program: what it reports as its version, and a hash of how it is set up. */
  program?: { version: string; setup: string };
  /** Text in its requests that differs from run to run by itself, such as a date or a duration. */
  varies?: RegExp[];
  /** Its second models: the name that it asks for, to a model's. */
  models?: Record<string, string>;
  /** It ships with twoloop, and touches no file. */
  builtIn?: true;
  /** The domains that it can serve; absent means any. */
  domains?: string[];
  /** It is known to send tools to the model, so it cannot run on one that refuses them. */
  sendsTools?: boolean;
}

/** The name that a built-in harness's bundle has among its `sources`. */
export const builtInSource = (name: string): string => `built-in ${name}`;
