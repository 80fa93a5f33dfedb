import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { EXIT, UsageError } from '../../util/errors.js';
import { runAdvice } from '../../present/views/advice.js';
import { mergeShards } from '../../run/merge.js';
import { barrierOf } from '../../run/shortfall.js';
import { episodesOf, findRun, openRun, type Run } from '../../store/runs.js';
import { isFolder } from '../../util/paths.js';
import { finishRun } from '../finish.js';
import type { RunResult } from '../run-plan.js';
import { loadSettings } from '../settings/load.js';
import type { SettingOptions } from '../settings/schema.js';

/** A `RUN`, or a folder (such as downloaded CI artifacts) with shards somewhere inside it. */
function runsNamed(out: string, name: string): Run[] {
  if (!isFolder(name) || existsSync(join(name, 'run.json'))) return [findRun(out, name)];
  const manifests = globSync('**/run.json', { cwd: name, absolute: true, deep: 4 }).sort();
  return manifests.map((path) => openRun(dirname(path))).filter(({ manifest }) => manifest.shard !== null);
}

export async function merge(names: string[], options: SettingOptions): Promise<RunResult> {
  const { out } = await loadSettings(options);
  const [first, ...rest] = names.flatMap((name) => runsNamed(out, name));
  if (!first)
    throw new UsageError(`There is no shard in ${names.join(', ')}. Make them with compare --shard I/N.`);
  const merged = mergeShards([first, ...rest], out);
  const finished = await finishRun(merged);
  if (finished.summary.complete) return { ...finished, status: EXIT.done, shortfall: null, advice: null };
  let barrier: string | null = null;
  for (const episode of episodesOf(merged)) barrier ??= barrierOf(episode, finished.summary);
  const shortfall = {
    reason: 'incomplete',
    cause: 'The shards lack some episodes',
    overBudget: false,
    barrier,
  } as const;
  return { ...finished, status: EXIT.inconclusive, shortfall, advice: runAdvice(shortfall, merged.dir) };
}
