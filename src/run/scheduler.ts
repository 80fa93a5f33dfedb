/** Which episodes to start next, given the results so far: for a fixed plan, a stopping rule or a plan that grows. */
import { StopRuleState } from '../analysis/stopping.js';
import { type Episode, isLostEpisode, isOutsideFault, isPass } from '../records/episode.js';
import { type Manifest, plays } from '../records/manifest.js';
import { suiteIdOf, type Task } from '../records/task.js';
import { knownCost } from '../records/usage.js';
import { attemptsOf, loadEpisode, type Run, saveEpisode, secondLookSlots, type Slot } from '../store/runs.js';
import type { Reporter, RunContext } from './setup.js';

/** How far a run with a stopping rule may get ahead of its first unfinished task, in multiples of `--concurrency`. */
const LEAD = 3;

export interface Job {
  slot: Slot;
  task: Task;
  /** Of the task in the plan. */
  position: number;
  earlier: Episode['earlier'];
}

/** Called when every planned episode has ended. It may add to the run's plan, and returns whether it did. */
export type GrowPlan = (run: Run) => boolean;

/**
 * A task's cells run side by side, and take turns to go first, so that a provider that changes mid-run
 * touches them alike and a stopped run leaves whole pairs.
 */
function* slotsInTurn(manifest: Manifest): Generator<Slot> {
  const { cells, tasks, trials } = manifest;
  for (let trial = 0; trial < trials; trial++) {
    for (const [position, task] of tasks.entries()) {
      for (let turn = 0; turn < cells.length; turn++) {
        const cell = (turn + position + trial) % cells.length;
        if (plays(cells[cell]!, task)) yield { cell, task: task.id, trial };
      }
    }
  }
  yield* secondLookSlots(manifest);
}

function missingJobs({ dir, manifest }: Run, onSaved?: (episode: Episode) => void): Job[] {
  const positions = new Map(manifest.tasks.map(({ id }, position) => [id, position]));
  return [...slotsInTurn(manifest)].flatMap((slot) => {
    const saved = loadEpisode(dir, slot);
    if (saved) onSaved?.(saved);
    if (saved && !isOutsideFault(saved.ending)) return [];
    // An attempt known only from its spend file gets a file of its own before the next one overwrites that.
    if (saved?.startedAt === null) saveEpisode(dir, saved);
    const position = positions.get(slot.task)!;
    const task = manifest.tasks[position]!;
    return { slot, task: { ...task, id: suiteIdOf(task) }, position, earlier: attemptsOf(saved) };
  });
}

/** Of the jobs that start together, those with most to do go first, since a run lasts as long as its longest. */
function longestFirst(jobs: readonly Job[], concurrency: number): Job[] {
  const wave = jobs.slice(0, concurrency).sort((a, b) => b.task.expected.length - a.task.expected.length);
  return [...wave, ...jobs.slice(concurrency)];
}

export class Scheduler {
  private queue: Job[] = [];
  private display: ReturnType<NonNullable<Reporter['progress']>> | undefined;
  private readonly stopping: StopRuleState | undefined;

  /** Counts the episodes that are already saved, towards the budget and the stopping rule. */
  constructor(
    private readonly run: Run,
    private readonly concurrency: number,
    private readonly context: RunContext,
    private readonly grow?: GrowPlan,
  ) {
    const { manifest } = run;
    this.stopping = manifest.stopRule && new StopRuleState(manifest, manifest.stopRule);
    const jobs = missingJobs(run, (saved) => {
      for (const { spend } of attemptsOf(saved)) context.control.charge(knownCost(spend));
      this.add(saved);
    });
    context.control.log.info({ runId: manifest.runId, episodes: jobs.length }, 'started');
    this.enqueue(jobs);
  }

  /** `undefined` when nothing may start until another episode ends. `isIdle`: none is in progress. */
  next(isIdle: boolean): Job | undefined {
    if (this.queue.length === 0 && isIdle) {
      this.close();
      if (this.grow?.(this.run)) this.enqueue(missingJobs(this.run));
    }
    const { cells, trials } = this.run.manifest;
    // One slow or lost episode must not let the rest of the plan be paid for.
    const lead = Math.ceil((LEAD * this.concurrency) / (cells.length * trials));
    const end = this.stopping ? this.stopping.counted + lead : Infinity;
    return this.queue[0] && this.queue[0].position < end ? this.queue.shift() : undefined;
  }

  add(episode: Episode): void {
    const { cell, task, ending, reward } = episode;
    if (this.stopping?.isDecided) return;
    this.display?.add(episode, this.run.manifest.cells[cell]!);
    const lost = isLostEpisode(episode);
    this.stopping?.add({ cell, task, ending, reward, lost, passed: !lost && isPass(reward) });
    if (this.stopping?.isDecided) this.context.control.drain('The run has its verdict');
  }

  close(): void {
    this.display?.close();
    this.display = undefined;
  }

  /** A stopping rule reads task by task, so all of a task's trials go together. */
  private enqueue(jobs: Job[]): void {
    this.queue = this.stopping
      ? jobs.sort((a, b) => a.position - b.position)
      : longestFirst(jobs, this.concurrency);
    this.display = this.context.reporter.progress?.(jobs.length);
  }
}
