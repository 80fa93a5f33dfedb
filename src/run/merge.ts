/** Joins the shards of one plan into an ordinary run. */
import { UsageError } from '../util/errors.js';
import { digestOf } from '../util/json.js';
import { sumUsage } from '../records/usage.js';
import { weakest } from '../records/harness.js';
import { type CellSpec, type Manifest, runFinding } from '../records/manifest.js';
import { readExposure, recordExposure, exposureHash } from '../store/exposure.js';
import { episodesOf, makeRunDir, newRunId, type Run, saveEpisode, saveManifest } from '../store/runs.js';
import { covering, describeChanges, isFilePart, type Parts } from './fingerprint.js';
import { priceParts } from './model-terms.js';

type ShardRun = Run & { manifest: { shard: NonNullable<Manifest['shard']> } };

function asShard(run: Run): ShardRun {
  if (run.manifest.shard) return run as ShardRun;
  throw new UsageError(`${run.dir} is not a shard. merge joins runs made with compare --shard I/N.`);
}

function planParts({ manifest }: ShardRun): Record<string, string> {
  return {
    'the number of shards': String(manifest.shard.count),
    'the harnesses': manifest.cells
      .map(({ harness, model, role }) => `${harness} (${model}, ${role})`)
      .join(', '),
    'the tasks': digestOf(manifest.shard.plan.map((task) => [task.id, exposureHash(task)])),
    '--trials': String(manifest.trials),
    '--seed': String(manifest.seed),
    ...priceParts(manifest, manifest.settings),
    'the source of answers':
      manifest.replayOf !== null ? 'a recording' : manifest.reuseOf ? 'a recording and a model' : 'a model',
  };
}

function assertOnePlan(first: ShardRun, other: ShardRun): void {
  const refuse = (change: string): UsageError =>
    new UsageError(
      `${first.dir} and ${other.dir} cannot be merged: ${change}. Run the shards with the same code and settings.`,
    );
  const changes = describeChanges(planParts(first), planParts(other));
  if (changes) throw refuse(changes);
  for (const [model, api] of Object.entries(first.manifest.apis ?? {})) {
    const theirs = other.manifest.apis?.[model] ?? api;
    if (theirs !== api) throw refuse(`${model} spoke ${api} in one and ${theirs} in the other`);
  }
  for (const [index, cell] of first.manifest.cells.entries()) {
    const twin = other.manifest.cells[index]!;
    // Each shard has the files that its own tasks made the harness read.
    const common = ({ fingerprintParts: own }: CellSpec, { fingerprintParts: theirs }: CellSpec): Parts =>
      Object.fromEntries(Object.entries(own).filter(([part]) => !isFilePart(part) || part in theirs));
    const differences = describeChanges(common(cell, twin), common(twin, cell));
    if (differences) throw refuse(`the fingerprints of ${cell.harness} differ (${differences})`);
  }
}

function mergedManifest(shards: readonly [ShardRun, ...ShardRun[]]): Manifest {
  const [{ manifest: first }] = shards;
  const manifests = shards.map(({ manifest }) => manifest);
  const { count, plan } = first.shard;
  const distinct = <T>(values: T[]): T[] => [
    ...new Map(values.map((value) => [digestOf(value), value])).values(),
  ];
  const findings = distinct(manifests.flatMap((manifest) => manifest.findings));
  const missing = Array.from({ length: count }, (_, i) => i + 1).filter(
    (i) => !manifests.some((m) => m.shard.index === i),
  );
  if (missing.length > 0) {
    findings.push(
      runFinding(
        'missing_shards',
        `Missing shards: ${missing.join(', ')} of ${count}. Their episodes are not_run.`,
      ),
    );
  }
  const commits = distinct(manifests.map(({ git }) => git?.commit ?? null));
  if (commits.length > 1)
    findings.push(runFinding('shard_commits_differ', 'The shards ran on different commits.'));

  const checks = manifests.flatMap(({ preflight }) => preflight ?? []);
  const exposures = manifests.flatMap(({ exposure }) => exposure);
  const now = new Date();
  return {
    ...first,
    runId: newRunId(now),
    createdAt: now.toISOString(),
    suite: { ...first.suite, notes: distinct(manifests.flatMap(({ suite }) => suite.notes)) },
    tasks: plan,
    cells: first.cells.map((cell, index) =>
      manifests.reduce((merged, { cells }) => covering(merged, cells[index]!.fingerprintParts), cell),
    ),
    isolation: weakest(manifests.map(({ isolation }) => isolation)),
    tasksUnchecked: manifests.some(({ tasksUnchecked }) => tasksUnchecked) || undefined,
    apis: first.apis && Object.fromEntries(manifests.flatMap(({ apis }) => Object.entries(apis ?? {}))),
    shard: null,
    git: manifests.some(({ git }) => git)
      ? {
          commit: commits.length === 1 ? (commits[0] ?? null) : null,
          dirty: manifests.some(({ git }) => git?.dirty),
        }
      : null,
    preflight: checks.length > 0 ? sumUsage(checks) : undefined,
    reuseOf: distinct(manifests.flatMap(({ reuseOf }) => reuseOf ?? [])).join('; ') || undefined,
    forced: distinct(manifests.flatMap(({ forced }) => forced ?? [])).join('; ') || null,
    exposure: distinct(exposures.map(({ harness }) => harness)).map((harness) => ({
      harness,
      heldout: plan.filter(({ heldout }) => heldout).length,
      seenBefore: exposures.reduce(
        (sum, entry) => sum + (entry.harness === harness ? entry.seenBefore : 0),
        0,
      ),
    })),
    findings,
  };
}

/** Copies a shard's episodes, and adds what it saw of held-out tasks elsewhere to the record in `out`. */
function copyShard(shard: ShardRun, dir: string, out: string, recorded: ReadonlySet<string>): void {
  const { runId, suite, cells, tasks } = shard.manifest;
  const heldout = new Map(tasks.filter((task) => task.heldout).map((task) => [task.id, task]));
  for (const episode of episodesOf(shard)) {
    saveEpisode(dir, episode);
    const task = heldout.get(episode.task);
    if (!task || episode.trial > 0 || recorded.has(runId)) continue;
    const { harness, model } = cells[episode.cell]!;
    recordExposure(out, {
      runId,
      harness,
      model,
      suite: suite.name,
      set: suite.set,
      task: task.id,
      taskHash: exposureHash(task),
    });
  }
}

export function mergeShards(runs: readonly [Run, ...Run[]], out: string): Run {
  const shards = runs.map(asShard) as [ShardRun, ...ShardRun[]];
  for (const [position, shard] of shards.entries()) {
    for (const earlier of shards.slice(0, position)) assertOnePlan(earlier, shard);
    const { index, count } = shard.manifest.shard;
    const twin = shards.slice(0, position).find(({ manifest }) => manifest.shard.index === index);
    if (twin)
      throw new UsageError(
        `${twin.dir} and ${shard.dir} are both shard ${index}/${count}. Name the runs to merge, or move one of these away.`,
      );
  }
  const manifest = mergedManifest(shards);
  const run = { dir: makeRunDir(out, manifest.runId), manifest };
  const recorded = new Set(readExposure(out).map(({ runId }) => runId));
  for (const shard of shards) copyShard(shard, run.dir, out, recorded);
  // Last, so that a merge that fails half-way leaves no run that looks whole.
  saveManifest(run);
  return run;
}
