import type { Suite } from '../records/suite.js';
import type { Task } from '../records/task.js';
import type { RunContext } from '../run/setup.js';
import { UsageError } from '../util/errors.js';
import { listed } from '../util/format.js';

/** Past this many tasks, the wait is long enough to need a word. */
const QUIET_TASKS = 20;

/**
 * Plays a user's tasks before anything is spent on them, and gives the run's notes on what is wrong with them.
 * A task that no agent could do stops the run.
 */
export async function rehearse(
  suite: Suite,
  tasks: readonly Task[],
  { control, reporter }: RunContext,
): Promise<string[]> {
  if (!suite.rehearse) return [];
  const impossible = (await suite.rehearse(tasks, { depth: 'read' })).find(
    ({ code }) => code === 'unknown_tool',
  );
  if (impossible) {
    const { place, task, message } = impossible;
    throw new UsageError(
      `${place}: task ${task}: ${message}. Correct it; twoloop tasks --check lists every such problem.`,
    );
  }
  if (tasks.length > QUIET_TASKS)
    reporter.notice(`Playing the expected actions of ${tasks.length} tasks first.`);
  const problems = await suite.rehearse(tasks, { depth: 'play', signal: control.signal });
  if (problems.length === 0) return [];
  const faulty = listed([...new Set(problems.map(({ task, code }) => `${task} (${code})`))]);
  const note = `These tasks have faults of their own, so their results may not be the loops' doing: ${faulty}. See twoloop tasks --check.`;
  reporter.notice(note);
  return [note];
}
