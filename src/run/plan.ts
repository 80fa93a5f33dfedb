/** Fixes what a run will do, before it does any of it. */
import { resolve } from 'node:path';
import type { JsonObject } from '../util/json.js';
import { VERSION } from '../util/paths.js';
import { REDACTED } from '../util/secrets.js';
import type { Selection } from '../records/suite.js';
import { FORMAT_VERSION } from '../records/format.js';
import type { Finding, Manifest } from '../records/manifest.js';
import type { Task } from '../records/task.js';
import { readExposure, seenBy } from '../store/exposure.js';
import { createRun, newRunId, type Run } from '../store/runs.js';
import { gitState } from './git.js';
import { preflight, preflightTotal } from './preflight.js';
import type { Cell, Rig } from './rig.js';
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
  findings?: Finding[];
}

/** A harness's variables may hold anything, so only their names are stored. */
function storedSettings({ settings, cast }: Rig, { spec }: Plan): JsonObject {
  const harnesses = Object.entries(settings.harnesses).map(([name, { env, ...rest }]) => [
    name,
    { ...rest, env: env && Object.fromEntries(Object.keys(env).map((key) => [key, REDACTED])) },
  ]);
  return {
    ...settings,
    tasks: spec,
    data: settings.data && resolve(settings.data),
    baseUrl: cast.baseUrl ?? undefined,
    harnesses: Object.fromEntries(harnesses) as JsonObject,
  };
}

function exposureOf(out: string, cells: readonly Cell[], tasks: readonly Task[]): Manifest['exposure'] {
  const heldout = tasks.filter((task) => task.heldout).length;
  if (heldout === 0) return [];
  const seen = seenBy(readExposure(out), tasks);
  const harnesses = new Set(cells.map(({ harness }) => harness.name));
  return [...harnesses].map((harness) => ({ harness, heldout, seenBefore: seen.get(harness) ?? 0 }));
}

function priceNotes({ settings, cast }: Rig): string[] {
  const models = [...cast.agents, cast.user, cast.grader];
  const names = new Set(
    models.flatMap((model) => (model && model.price === settings.price ? [model.name] : [])),
  );
  if (names.size < 2) return [];
  return [`One --price was applied to ${[...names].join(', ')}. The prices setting gives each its own.`];
}

/** Checks the provider, then writes the run's plan. */
export async function startRun(rig: Rig, plan: Plan): Promise<Run> {
  const { settings, suite, cast } = rig;
  const { selection, shard } = plan;
  const tasks = shard ? tasksOfShard(selection.tasks, shard) : selection.tasks;
  const exposure = exposureOf(settings.out, plan.cells, tasks);
  const [git, checks] = await Promise.all([gitState(settings.out), preflight(rig)]);
  const { name, domain, dataHash, pinned, policy, writeTools, handOffTools } = suite;
  const notes = [...selection.notes, ...priceNotes(rig)];
  const now = new Date();
  const manifest: Manifest = {
    formatVersion: FORMAT_VERSION,
    runId: newRunId(now),
    kind: plan.kind,
    createdAt: now.toISOString(),
    twoloopVersion: VERSION,
    suite: { name, domain, set: selection.set, dataHash, pinned, notes, policy, writeTools, handOffTools },
    tasks,
    trials: settings.trials,
    seed: settings.seed,
    user: { model: cast.user?.name ?? 'scripted', builtIn: !cast.user },
    cells: plan.cells.map(({ spec }) => spec),
    settings: rig.redactor.value(storedSettings(rig, plan)),
    gate: settings.gate,
    git,
    preflight: preflightTotal(undefined, checks),
    forced: plan.forced ?? null,
    replayOf: plan.replayOf ?? null,
    shard: shard ? { ...shard, plan: selection.tasks } : null,
    exposure,
    findings: plan.findings ?? [],
  };
  return createRun(settings.out, manifest);
}
