import { globSync } from 'tinyglobby';
import { readText } from '../../store/files.js';
import { packagePath } from '../../util/paths.js';
import type { Template } from './starter.js';

const SUITE = 'workspace-tasks';
const EXAMPLE = 'fix-pagination';

const TASK_SETTINGS = `# The agent gets instruction.md, and the files of environment/ in /app. When it has finished, tests/test.sh
# writes the reward. solution/solve.sh proves that the task can be done. To add a task, copy this folder.

[metadata]
split = "dev" # or "heldout", for tasks that you do not tune on
category = "fix" # results are also shown by category

[agent]
timeout_sec = 600.0

[verifier]
timeout_sec = 120.0

[environment]
workdir = "/app"
network_mode = "no-network" # or "public"
`;

/** A copy of one bundled task, in a folder that can take more. */
export const workspaceTemplate: Template = () => {
  const example = packagePath('tasks/code', EXAMPLE);
  const files = globSync('**', { cwd: example })
    .sort()
    .map((file) => [
      `${SUITE}/${EXAMPLE}/${file}`,
      file === 'task.toml' ? TASK_SETTINGS : readText(`${example}/${file}`),
    ]);
  return {
    files: Object.fromEntries(files),
    settings: `suite: ${SUITE}\n`,
    next: (hasSettings) =>
      ['twoloop tasks --check', 'twoloop compare --tasks full --harness reference --harness noop'].map(
        (command) => (hasSettings ? `${command} --suite ${SUITE}` : command),
      ),
  };
};
