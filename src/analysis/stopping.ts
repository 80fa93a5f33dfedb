/** How far a plan with a stopping rule had to go. The runner and the summary both ask here, so they agree. */
import { type Episode, isOutsideFault } from '../records/episode.js';
import type { Manifest, StopRule } from '../records/manifest.js';
import type { EpisodeSummary, Summary } from '../records/summary.js';
import { sumUsage } from '../records/usage.js';
import type { Run } from '../store/runs.js';
import type { Digest } from './digest.js';
import { SequentialTest } from './stats/sequential.js';
import { isUngraded } from './tally.js';

type EpisodeOutcome = Pick<EpisodeSummary, 'task' | 'passed' | 'ending' | 'lost' | 'reward'> &
  Pick<Episode, 'cell'>;

/** Takes a run's episodes in any order, and shows the tests only whole tasks, in the plan's order. */
export class StopRuleState {
  /** How many of the plan's first tasks count. */
  counted = 0;
  /** For each pair: with every unknown reward gone against its first cell, and gone its way. */
  private readonly tests: [SequentialTest, SequentialTest][];
  private readonly tallies: { missing: number; passes: number[]; ungraded: number[] }[];
  private readonly positions: Map<string, number>;

  constructor(
    private readonly plan: Pick<Manifest, 'tasks' | 'cells' | 'trials'>,
    private readonly rule: StopRule,
  ) {
    const { tasks, cells, trials } = plan;
    this.tests = rule.pairs.map(() => [new SequentialTest(rule.margin), new SequentialTest(rule.margin)]);
    this.tallies = tasks.map(() => ({
      missing: cells.length * trials,
      passes: cells.map(() => 0),
      ungraded: cells.map(() => 0),
    }));
    this.positions = new Map(tasks.map(({ id }, position) => [id, position]));
  }

  get isDecided(): boolean {
    return this.tests.every(([low, high]) => low.verdict !== 'undecided' && low.verdict === high.verdict);
  }

  /** An episode that was lost through no fault of its harness leaves its task unfinished. */
  add(outcome: EpisodeOutcome): void {
    const { task, cell, passed, ending } = outcome;
    if (isOutsideFault(ending)) return;
    const tally = this.tallies[this.positions.get(task)!]!;
    tally.missing--;
    tally.passes[cell]! += Number(passed);
    tally.ungraded[cell]! += Number(isUngraded(outcome));
    while (!this.isDecided && this.tallies[this.counted]?.missing === 0) {
      const { passes, ungraded } = this.tallies[this.counted++]!;
      for (const [index, [a, b]] of this.rule.pairs.entries()) {
        const [[low, high], lead] = [this.tests[index]!, passes[a]! - passes[b]!];
        low.see((lead - ungraded[b]!) / this.plan.trials);
        high.see((lead + ungraded[a]!) / this.plan.trials);
      }
    }
  }
}

/** An episode that was cut off says why. One that never started says nothing. */
const hasRecord = ({ summary }: Digest): boolean =>
  summary.ending !== 'not_run' || summary.detail !== undefined;

/** The part of a run that its figures are of. */
export interface CountedTasks extends Pick<Summary, 'stopped' | 'surplus'> {
  /** How many of the plan's first tasks. */
  tasks: number;
}

/** `digests` is by cell. A run that was cut short keeps the task that it could not finish, and so is incomplete. */
export function countedTasks(manifest: Manifest, digests: readonly Digest[][]): CountedTasks {
  const { stopRule, tasks: planned, trials, budgetSpent } = manifest;
  if (!stopRule) return { tasks: planned.length, stopped: null, surplus: null };
  const progress = new StopRuleState(manifest, stopRule);
  for (const [cell, own] of digests.entries())
    for (const { summary } of own) progress.add({ ...summary, cell });

  const afterTasks = progress.counted;
  const isLast = afterTasks === planned.length;
  const reason = progress.isDecided ? 'decided' : isLast ? 'exhausted' : budgetSpent ? 'budget' : null;
  const tasks = reason === null || afterTasks === 0 ? afterTasks + 1 : afterTasks;
  const beyond = digests.flatMap((own) => own.slice(tasks * trials)).filter(hasRecord);
  const spends = beyond.flatMap(({ spend }) => Object.values(spend));
  return {
    tasks,
    stopped: reason && { reason, afterTasks },
    surplus: beyond.length === 0 ? null : { episodes: beyond.length, ...sumUsage(spends) },
  };
}

/** The run without the tasks that its summary leaves out, for views that go by the plan. */
export function countedPart({ manifest, ...run }: Run, { tasks }: Pick<Summary, 'tasks'>): Run {
  return {
    ...run,
    manifest: manifest.stopRule ? { ...manifest, tasks: manifest.tasks.slice(0, tasks.length) } : manifest,
  };
}
