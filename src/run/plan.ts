/** Fixes what a run will do, before it does any of it. */
import { decisivePairs } from '../analysis/comparisons.js';
import { UsageError } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import { VERSION } from '../util/paths.js';
import { seeded } from '../util/random.js';
import type { Selection, Suite } from '../records/suite.js';
import type { Usage } from '../records/episode.js';
import { FORMAT_VERSION } from '../records/format.js';
import { NO_USER, type CellSpec, type Finding, type Manifest, type StopRule } from '../records/manifest.js';
import type { Task } from '../records/task.js';
import { readExposure, seenBy } from '../store/exposure.js';
import { createRun, newRunId, type Run } from '../store/runs.js';
import { gitState } from './git.js';
import { preflightTotal } from './preflight.js';
import type { Cell } from './setup.js';
import { type Shard, tasksOfShard } from './shard.js';

export interface Plan {
  kind: 'compare' | 'gate';
  /** As given to `--tasks`, with any seed drawn. */
  spec: string;
  selection: Selection;
  cells: Cell[];
  shard?: Shard;
  forced?: string;
  replayOf?: string;
  stopRule?: StopRule;
  drawOrder?: string[];
  /** In a replay of a gate: the tasks that it drew after `selection`. */
  drawn?: Task[];
  findings?: Finding[];
}

/** For `--until-decided` (docs/results.md). */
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

function exposureOf(out: string, cells: readonly Cell[], tasks: readonly Task[]): Manifest['exposure'] {
  const heldout = tasks.filter((task) => task.heldout).length;
  if (heldout === 0) return [];
  const seen = seenBy(readExposure(out), tasks);
  const harnesses = new Set(cells.map(({ harness }) => harness.name));
  return [...harnesses].map((harness) => ({ harness, heldout, seenBefore: seen.get(harness) ?? 0 }));
}

interface PlanInputs extends Pick<
  Manifest,
  'trials' | 'seed' | 'gate' | 'reuseOf' | 'isolation' | 'spentBeforeUsd' | 'tasksUnchecked'
> {
  out: string;
  suite: Suite;
  notes: string[];
  /** The settings to keep, without secrets. */
  stored: JsonObject;
  /** Called once nothing else can refuse the plan, since it costs money. */
  checkProvider(): Promise<Usage[]>;
}

export async function createPlannedRun(plan: Plan, conditions: PlanInputs): Promise<Run> {
  const { out, suite, trials, seed, gate } = conditions;
  const user = plan.cells[0]?.models.user;
  const { selection, shard } = plan;
  const ordered = plan.stopRule ? inSeededOrder(selection.tasks, seed) : selection.tasks;
  const tasks = shard ? tasksOfShard(ordered, shard) : ordered;
  const exposure = exposureOf(out, plan.cells, tasks);
  const [git, checks] = await Promise.all([gitState(out), conditions.checkProvider()]);
  const { name, domain, dataHash, pinned, policy, writeTools, handOffTools, hasRules } = suite;
  const tools = suite.tools.map((tool) => ({ ...tool.function }));
  const notes = [...selection.notes, ...conditions.notes];
  const now = new Date();
  const manifest: Manifest = {
    formatVersion: FORMAT_VERSION,
    runId: newRunId(now),
    kind: plan.kind,
    createdAt: now.toISOString(),
    twoloopVersion: VERSION,
    suite: {
      name,
      domain,
      set: selection.set,
      dataHash,
      pinned,
      notes,
      policy,
      writeTools,
      handOffTools,
      tools,
      hasRules,
      confirmTools: suite.confirmTools,
    },
    tasks: [...tasks, ...(plan.drawn ?? [])],
    trials,
    seed,
    user: { model: user?.name ?? (suite.noUser ? NO_USER : 'scripted'), builtIn: !user },
    cells: plan.cells.map(({ spec }) => spec),
    settings: conditions.stored,
    gate,
    git,
    preflight: preflightTotal(undefined, checks),
    spentBeforeUsd: conditions.spentBeforeUsd || undefined,
    isolation: conditions.isolation,
    tasksUnchecked: conditions.tasksUnchecked,
    forced: plan.forced ?? null,
    replayOf: plan.replayOf ?? null,
    reuseOf: conditions.reuseOf,
    stopRule: plan.stopRule,
    drawOrder: plan.drawOrder,
    shard: shard ? { index: shard.index, count: shard.count, plan: selection.tasks } : null,
    exposure,
    findings: plan.findings ?? [],
  };
  return createRun(out, manifest);
}
