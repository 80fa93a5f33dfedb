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
  /** The files whose content is in the fingerprint: a name that is the same on any machine, to a path. */
  sources: Record<string, string>;
  /** The project files that its code loads and `sources` lacks, in the same form. */
  loaded?: Record<string, string>;
  /** The names of files that it writes, or that its settings rule out, and so are in neither. */
  outputs?: string[];
  /** The existing outputs that it may only read after all. A gate sees whether they change from `mtimeMs`. */
  doubtfulOutputs?: { file: string; path: string; mtimeMs: number }[];
  /** The domains that it can serve; absent means any. */
  domains?: string[];
  /** It is known to send tools to the model, so it cannot run on one that refuses them. */
  sendsTools?: boolean;
}

/** The name that a built-in harness's bundle has among its `sources`. */
export const builtInSource = (name: string): string => `built-in ${name}`;
