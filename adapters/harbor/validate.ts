/** Plays a workspace task without an agent: doing nothing must fail, and its solution must pass. */
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { gradeOf } from '../../src/process/workspace/reward.js';
import { Workspace } from '../../src/process/workspace/workspace.js';
import type { TaskProblem } from '../../src/records/survey.js';
import { DEFAULT_TIMEOUT_S, type Task } from '../../src/records/task.js';
import type { WorkspaceTask } from '../../src/records/workspace.js';
import { cachePath } from '../../src/util/paths.js';

const LOG_CHARACTERS = 300;

interface Play {
  /** `null` when the tests gave no reward. */
  passed: boolean | null;
  account: string;
}

export interface PlayOptions {
  /** Play the solution too. */
  solves: boolean;
  maxRssMiB: number;
  signal?: AbortSignal;
}

async function play(
  task: Task,
  world: WorkspaceTask,
  { solves, maxRssMiB, signal }: PlayOptions,
): Promise<Play> {
  const workspace = await Workspace.open(world, maxRssMiB);
  const interrupt = (): void => workspace.interrupt();
  signal?.addEventListener('abort', interrupt);
  try {
    if (signal?.aborted) interrupt();
    if (solves) await workspace.revealSolution();
    const timeoutMs = (task.timeoutS ?? DEFAULT_TIMEOUT_S) * 1000;
    const solved = solves ? await workspace.shell.run(workspace.solutionCommand!, timeoutMs) : null;
    const result = await workspace.test();
    const { ok, detail } = gradeOf(result).checks[0]!;
    const [who, printed] =
      solved && solved.status !== 0 ? ['solve.sh', solved.output] : ['test.sh', result.log];
    const end = printed.trim().slice(-LOG_CHARACTERS).replace(/\s+/g, ' ');
    const late =
      solved?.status === 'timeout' ? `; solve.sh was still running after ${timeoutMs / 1000} s` : '';
    return { passed: ok, account: `${detail}${late}${end && `; ${who} ended with "${end}"`}` };
  } finally {
    signal?.removeEventListener('abort', interrupt);
    await workspace.close();
  }
}

/** A task that failed with nothing done is noted under its hash, so that later runs need not play it again. */
async function playIdle(task: Task, world: WorkspaceTask, how: PlayOptions): Promise<Play> {
  const note = cachePath('fails-idle', task.filesHash!);
  if (!how.solves && existsSync(note)) return { passed: false, account: '' };
  const idle = await play(task, world, { ...how, solves: false });
  const keep = (): Promise<void> => mkdir(dirname(note), { recursive: true }).then(() => writeFile(note, ''));
  // A cache that cannot be written only costs time.
  await (idle.passed === false ? keep() : rm(note, { force: true })).catch(() => {});
  return idle;
}

/** Fills in the task's `passesIdle`. */
export async function problemsOf(task: Task, world: WorkspaceTask, how: PlayOptions): Promise<TaskProblem[]> {
  const found: Pick<TaskProblem, 'code' | 'message'>[] = [];
  const idle = await playIdle(task, world, how);
  if (how.signal?.aborted) return [];
  task.passesIdle = idle.passed;
  if (idle.passed === null) found.push({ code: 'no_reward', message: `with nothing done, ${idle.account}` });
  if (idle.passed) found.push({ code: 'passes_idle', message: 'its tests pass with nothing done' });
  const solved = how.solves && world.solution ? await play(task, world, how) : null;
  if (solved && !solved.passed)
    found.push({ code: 'solution_fails', message: `its solution does not pass: ${solved.account}` });
  return found.map((problem) => ({ task: task.id, ...problem }));
}
