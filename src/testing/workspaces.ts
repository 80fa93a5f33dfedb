/** Small workspace tasks, and a provider whose model runs given commands. */
import { call, type Script } from './provider.js';

export const PASSES_IF_DONE = 'if [ -f /app/done ]; then echo 1; else echo 0; fi > /logs/verifier/reward.txt';

/** The files of the task `tasks/ID`, which passes once `done` is there. `files` replace its own. */
export function taskFiles(id: string, files: Record<string, string> = {}): Record<string, string> {
  const own = {
    'task.toml': '',
    'instruction.md': `Task ${id}: make the file /app/done.`,
    'environment/notes.txt': 'one\ntwo\n',
    'tests/test.sh': PASSES_IF_DONE,
    'solution/solve.sh': 'touch done',
    ...files,
  };
  return Object.fromEntries(Object.entries(own).map(([name, text]) => [`tasks/${id}/${name}`, text]));
}

/** Runs the commands one after another, and then says that it has finished. */
export const running =
  (...commands: string[]): Script =>
  ({ role, body: { messages } }) => {
    const made = messages.filter((message) => message.role === 'tool').length;
    if (role === 'check' || made === commands.length) return { content: 'Finished.' };
    return { tool_calls: [call('bash', { command: commands[made] }, `call_${made}`)] };
  };
