import { problemsOf } from '../../tasks/survey.js';
import type { Finding } from '../records/manifest.js';
import type { TaskProblem } from '../records/survey.js';
import type { Suite } from '../records/suite.js';
import type { Task } from '../records/task.js';
import type { RunContext } from '../run/setup.js';
import { UsageError } from '../util/errors.js';
import { listed } from '../util/format.js';
import { groupBy } from '../util/group.js';
import { counted } from '../util/text.js';

/** Past this many tasks, the wait is long enough to need a word. */
const QUIET_TASKS = 20;
const QUIET_MS = 5000;

/** A held-out task's problem is not quoted, since that would give the task away. */
function findingsOf(problems: readonly TaskProblem[], tasks: readonly Task[]): Finding[] {
  const byTask = [...groupBy(problems, ({ task }) => task)];
  if (byTask.length === 0) return [];
  const about = { code: 'faulty_task', harness: null, model: null } as const;
  const perTask = byTask.map(([task, [first]]) => {
    const { code, message } = first!;
    return {
      ...about,
      task,
      message: `Task ${task}: ${tasks.find(({ id }) => id === task)?.heldout ? code : message}`,
    };
  });
  const message =
    `${counted(byTask.length, 'task')} cannot be done as expected, which no loop is to blame for. ` +
    `twoloop tasks --check lists why. ${perTask[0]!.message}`;
  return [{ ...about, task: null, message }, ...perTask];
}

/**
 * Plays the tasks before anything is spent on them, and says what is wrong with them. In a user's own suite,
 * a task that no agent could do stops the run. After an interrupt the result is partial, and a resume replaces it.
 */
export async function validateTasks(
  suite: Suite,
  tasks: readonly Task[],
  { control, reporter, redactor }: RunContext,
): Promise<{ notes: string[]; findings: Finding[] }> {
  const redacted = (finding: Finding): Finding => ({ ...finding, message: redactor.text(finding.message) });
  const playing = `Checking ${tasks.length} tasks first.`;
  if (!suite.validateTasks) {
    const problems: TaskProblem[] = [];
    const slow = setTimeout(() => reporter.notice(playing), QUIET_MS).unref();
    // A task that cannot even be opened says so in its episodes.
    for (const task of tasks)
      if (!control.interrupted) problems.push(...(await problemsOf(suite, [task]).catch(() => [])));
    clearTimeout(slow);
    return { notes: [], findings: findingsOf(problems, tasks) };
  }
  const impossible = (await suite.validateTasks(tasks, { depth: 'read' })).find(
    ({ code }) => code === 'unknown_tool',
  );
  if (impossible) {
    const { place, task, message } = impossible;
    throw new UsageError(
      `${place}: task ${task}: ${message}. Correct it; twoloop tasks --check lists every such problem.`,
    );
  }
  if (tasks.length > QUIET_TASKS) reporter.notice(playing);
  const problems = await suite.validateTasks(tasks, { depth: 'play', signal: control.signal });
  if (problems.length === 0) return { notes: [], findings: [] };
  const findings = findingsOf(problems, tasks).map(redacted);
  await control.awaitInterrupt();
  if (control.interrupted) return { notes: [], findings };
  const faulty = listed([...new Set(problems.map(({ task, code }) => `${task} (${code})`))]);
  const note = `These tasks have faults of their own, so their results may not be the loops' doing: ${faulty}. See twoloop tasks --check.`;
  reporter.notice(note);
  return { notes: [note], findings };
}
