/** What the runner needs from a benchmark. Adapters implement these; `src` knows no domain. */
import type { Message, ToolDefinition } from '../protocol.js';
import type { Grade } from './episode.js';
import type { TaskProblem } from './survey.js';
import type { Task } from './task.js';
import type { Party, ToolResult, Turn } from './transcript.js';
import type { WorkspaceTask } from './workspace.js';
import type { JsonObject } from '../util/json.js';
import { UsageError } from '../util/errors.js';

/** A named set that exists, and holds no task. */
export class EmptySetError extends UsageError {}

export interface Selection {
  /** The named set (or `fresh:N:SEED`), and `null` for a list of ids. */
  set: string | null;
  tasks: Task[];
  /** What a reader of results on this selection must know, as sentences. */
  notes: string[];
  /** Why these tasks can be listed and not run. */
  refusal?: string;
}

export interface ValidationOptions {
  /** `read` starts nothing. `play` plays each task twice, and `thorough` leaves a second between the two. */
  depth: 'read' | 'play' | 'thorough';
  signal?: AbortSignal;
}

export interface Suite {
  /** As given to `--suite`; of a path, the file's name. */
  readonly name: string;
  readonly domain: string;
  /** A hash of all the suite's data, the same for every selection, so that an admission carries over. */
  readonly dataHash: string;
  /** Whether the data is the pinned upstream version; `null` where there is none. */
  readonly pinned: boolean | null;
  readonly policy: string;
  readonly tools: ToolDefinition[];
  /** The tools, the user's included, that change the state. */
  readonly writeTools: string[];
  readonly handOffTools: string[];
  /** It has rules of its own on which writes are allowed, so its grades hold `rulings`. */
  readonly hasRules?: boolean;
  /** The writes that it declares to need the user's yes. */
  readonly confirmTools?: string[];
  /** The start of a model-played user's system prompt; the task's scenario follows it. */
  readonly userGuidelines: string;
  /** The variables that its tools' process is given, as written, so that the secrets among them are masked. */
  readonly variables?: Record<string, string>;
  /** The files that hold its tasks and their answers, which a harness must not read. */
  readonly taskFiles?: string[];
  /** Some task's commands or tests use the machine's network, where two episodes could listen on one port. */
  readonly sharesPorts?: boolean;
  /** An agent acts in it by shell commands, so a real model needs a sandbox. */
  readonly runsCommands?: true;
  /** Its tasks have no user to play. */
  readonly noUser?: true;
  /** Only its tasks' outcomes are graded. */
  readonly outcomeOnly?: true;
  /** Each task sets its own time limit. */
  readonly ownTimeouts?: true;
  /** The named sets. Every suite has `dev3`, `dev`, `heldout` and `full`. */
  readonly sets: string[];
  /** Resolves `--tasks`. Throws a `UsageError` that names the valid choices. */
  select(spec: string): Promise<Selection>;
  /** For tasks that are costly to play: finds what is wrong with them, and fills in their `passesIdle`. */
  validateTasks?(tasks: readonly Task[], how: ValidationOptions): Promise<TaskProblem[]>;
  /** A fresh state for one episode of a task that `select` returned. */
  open(task: Task): Promise<Environment>;
  /** In a suite of workspace tasks, this takes the place of `open`. Only the driver calls it. It may build an image. */
  workspaceOf?(task: Task): Promise<WorkspaceTask>;
  /** A scripted user that holds this task's structured goal. Without one, the plain scripted user plays. */
  scriptedUser?(task: Task): User | undefined;
  /** Of the files that each episode reads anew, those that have changed since the suite was opened. */
  editedFiles?(): string[];
  close(): Promise<void>;
}

/** Asks the run's metered grader model, and returns its text. */
export type Grader = (messages: Message[]) => Promise<string>;

/** One episode's world. A method that throws means the environment itself broke: the episode is `not_run`. */
export interface Environment {
  /** A conversation that the task starts in the middle of. When absent, the agent's greeting opens it. */
  readonly history?: Turn[];
  /** Tools that the user, not the agent, may call. */
  readonly userTools?: ToolDefinition[];
  /** A failure of the tool is a result, never an exception. */
  call(name: string, args: JsonObject, by: Party): Promise<ToolResult>;
  /** For tools that can be slow or hang: how long each wait for them took, or has taken so far. */
  waitsMs?(): number[];
  /** Grades as if the user had stopped here. The runner sets the reward to 0 for any other ending. */
  grade(transcript: Turn[], grader: Grader | null): Promise<Grade>;
  close(): Promise<void>;
}

/** A tool call. `arguments` is the JSON text as it was written, so it may be broken. */
export interface RequestedCall {
  id: string;
  name: string;
  arguments: string;
}

/** One message: what a party says, or the calls that it makes. */
export interface Move {
  text: string | null;
  calls?: RequestedCall[];
}

export interface User {
  /** The next move, given everything so far. A stop token in the text ends the conversation. */
  next(transcript: readonly Turn[]): Promise<Move>;
}

export const GREETING = 'Hi! How can I help you today?';
export const STOP = '###STOP###';
export const TRANSFER = '###TRANSFER###';
export const STOP_TOKENS = [STOP, TRANSFER, '###OUT-OF-SCOPE###'];
/** A tool result past this size ends the episode as `tool_output_limit`, live and in regrading. */
export const MAX_TOOL_RESULT_BYTES = 1024 * 1024;
