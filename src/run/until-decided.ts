/** `--until-decided`: the rule that a run is planned with, and how the runner follows it (docs/results.md). */
import { decisivePairs } from '../analysis/comparisons.js';
import { isPass } from '../analysis/score.js';
import { Progress } from '../analysis/stopping.js';
import { type Episode, isLost } from '../records/episode.js';
import type { CellSpec, StopRule } from '../records/manifest.js';
import type { Task } from '../records/task.js';
import { episodesOf, type Run, saveManifest, type Slot } from '../store/runs.js';
import { UsageError } from '../util/errors.js';
import { seeded } from '../util/random.js';
import type { RunControl } from '../util/run-control.js';

/** How far the run may get ahead of its first unfinished task, in multiples of `--concurrency` episodes. */
const LEAD = 3;

export function stopRuleFor(cells: readonly CellSpec[], margin: number | null): StopRule {
  const pairs = decisivePairs(cells);
  if (pairs.length > 0) return { test: 'betting', pairs, margin };
  throw new UsageError(
    'There is nothing to decide: that takes two loops other than noop, or one loop with two models. ' +
      'Add --harness reference, or a second --model.',
  );
}

/** Any first few are then a fair sample, however the suite lists its tasks. */
export function inSeededOrder(tasks: readonly Task[], seed: number): Task[] {
  return seeded('task order', seed).shuffle(tasks);
}

/** Says which episodes of a run with a stopping rule may start, and stops the run once it is decided. */
export class Pacer {
  private readonly progress: Progress;
  private readonly positions: Map<string, number>;
  private readonly leadTasks: number;

  constructor(
    private readonly run: Run,
    rule: StopRule,
    concurrency: number,
    private readonly control: RunControl,
  ) {
    const { tasks, cells, trials } = run.manifest;
    this.progress = new Progress(run.manifest, rule);
    this.positions = new Map(tasks.map(({ id }, position) => [id, position]));
    this.leadTasks = Math.ceil((LEAD * concurrency) / (cells.length * trials));
    for (const episode of episodesOf(run)) this.add(episode);
  }

  get isDecided(): boolean {
    return this.progress.isDecided;
  }

  /** Task by task, with all of a task's trials together. */
  inOrder<Job extends { slot: Slot }>(jobs: readonly Job[]): Job[] {
    return jobs.toSorted((a, b) => this.positionOf(a.slot) - this.positionOf(b.slot));
  }

  /** One slow or lost episode must not let the rest of the plan be paid for. */
  mayStart(slot: Slot): boolean {
    return this.positionOf(slot) < this.progress.counted + this.leadTasks;
  }

  add({ cell, task, ending, reward }: Episode): void {
    this.progress.add({ cell, task, ending, passed: !isLost(ending) && isPass(reward) });
    if (this.isDecided) this.control.drain('The run has its verdict');
  }

  /** The episodes show every other reason for a stop. */
  noteBudget(): void {
    this.run.manifest.budgetSpent = this.control.isOverBudget;
    saveManifest(this.run);
  }

  private positionOf({ task }: Slot): number {
    return this.positions.get(task)!;
  }
}
