/** The types of a suite module (docs/suites.md). */

type Awaitable<T> = T | Promise<T>;

export interface SuiteAction<Tool extends string = string> {
  name: Tool;
  arguments?: Record<string, unknown>;
  /** The only arguments that count when a call is matched with this action. Default: all. */
  compare_args?: string[];
}

export interface SuiteTask<Tool extends string = string> {
  id: string | number;
  /** All that the user knows and wants. */
  scenario: string;
  /** The calls of a right solution, in order. The state after them is the one to reach. */
  actions?: SuiteAction<Tool>[];
  /** What the agent must say. */
  communicate?: string[];
  /** Statements about the conversation, which `--grader-model` checks. */
  nl_assertions?: string[];
  /** `dev` (the default), `dev3`, `heldout`, or a set of your own. */
  split?: string;
  family?: string;
  /** For people. No party sees it. */
  description?: string;
}

/** What a zod schema gives. A JSON Schema has no type to infer. */
export type ArgumentsOf<Parameters> = Parameters extends { '~standard': { types?: { output: infer Output } } }
  ? Output
  : // oxlint-disable-next-line typescript/no-explicit-any
    Record<string, any>;

export interface SuiteTool<State = unknown, Parameters = unknown> {
  description: string;
  /** A JSON Schema or a zod 4 schema, of an object. A call that breaks it fails without running. */
  parameters?: Parameters;
  /** It changes the state. */
  write?: boolean;
  /** A write that needs the user's yes. Making it before saying anything is an `unconfirmed_write`. */
  confirm?: boolean;
  /** It hands the user to a person. */
  handoff?: boolean;
  /**
   * For a write: why the policy forbids this call, or nothing if it allows it. It sees the state before the
   * call and must not change it. The call runs either way, and counts as `rule_broken`.
   */
  rule?(args: ArgumentsOf<Parameters>, state: State): Awaitable<string | false | null | undefined>;
  /** Changes `state` in place. The model gets a string as it is, any other value as JSON, and a throw as an error. */
  run(args: ArgumentsOf<Parameters>, state: State): unknown;
}

export interface SuiteDefinition<State = unknown, Schemas = Record<string, unknown>> {
  /** The text, or the path of a file. */
  policy: string;
  /** Called once in each episode's own process. */
  state?: () => Awaitable<State>;
  tools: { [Name in keyof Schemas]: SuiteTool<State, Schemas[Name]> };
  /** Tasks, and paths of task files. */
  tasks: string | (string | SuiteTask<NoInfer<keyof Schemas & string>>)[];
  /** The data to compare, for a state that is not plain data, such as a database handle. */
  snapshot?: (state: State) => unknown;
  /** Paths in the state that do not count, such as `**.updated_at`. */
  ignore?: string[];
  /** Globs of further files that the tools depend on. A change to one changes the suite's hash. */
  sources?: string[];
  /** Seconds for one call. Default: 30. */
  timeout?: number;
  /** Seconds until the tools are ready. Default: 60. */
  startTimeout?: number;
  /** MiB for the tools' processes. Default: 2048. */
  maxRss?: number;
}

/** Returns its argument. It only gives a suite its types. */
export function defineSuite<State, Schemas>(
  suite: SuiteDefinition<State, Schemas>,
): SuiteDefinition<State, Schemas> {
  return suite;
}
