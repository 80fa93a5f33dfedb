/** A task that is done in a folder, with a shell, and graded by a test script (docs/workspaces.md). */
import type { ToolDefinition } from '../protocol.js';
import type { Env, Isolation } from './harness.js';

export const COMMAND_TIMEOUT_S = 60;

export const SHELL_TOOL: ToolDefinition = {
  type: 'function',
  function: {
    name: 'bash',
    description:
      'Runs a bash command and returns its output. Each command starts in the working folder, with no input. ' +
      `It is ended after ${COMMAND_TIMEOUT_S} seconds, so start anything longer in the background.`,
    parameters: {
      type: 'object',
      properties: { command: { type: 'string', description: 'The command to run.' } },
      required: ['command'],
    },
  },
};

/** A container image's files, unpacked. */
export interface ContainerImage {
  root: string;
  env: Env;
  workdir: string;
  user: string;
}

/** Paths are this machine's, but for `workdir`. */
export interface WorkspaceTask {
  instruction: string;
  /** `null`: the task uses this machine's programs. */
  image: ContainerImage | null;
  /** Where commands start, as they see it. */
  workdir: string;
  /** A folder whose files are copied to `workdir`. */
  files: string | null;
  env: Env;
  hasNetwork: boolean;
  /** A folder with `test.sh`. */
  tests: { folder: string; env: Env; hasNetwork: boolean; timeoutS: number };
  /** A folder with `solve.sh`. */
  solution: { folder: string; env: Env } | null;
  isolation: Isolation;
  /** What no command may read. */
  hidden: string[];
}
