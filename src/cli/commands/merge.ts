import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { EXIT, UsageError } from '../../util/errors.js';
import { mergeShards } from '../../run/merge.js';
import { findRun, openRun, type Run } from '../../store/runs.js';
import type { CommandHandler } from '../command.js';
import { finishRun, showFinished } from '../../app/finish.js';
import { notify } from '../output.js';

/** A `RUN`, or a folder (such as downloaded CI artifacts) with shards somewhere inside it. */
function runsNamed(out: string, name: string): Run[] {
  const isFolder = statSync(name, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder || existsSync(join(name, 'run.json'))) return [findRun(out, name)];
  const manifests = globSync('**/run.json', { cwd: name, absolute: true, deep: 4 }).sort();
  return manifests.map((path) => openRun(dirname(path))).filter(({ manifest }) => manifest.shard !== null);
}

export const run: CommandHandler = async ({ args, settings, json }) => {
  const [first, ...rest] = args.flatMap((name) => runsNamed(settings.out, name));
  if (!first)
    throw new UsageError(`There is no shard in ${args.join(', ')}. Make them with compare --shard I/N.`);
  const merged = mergeShards([first, ...rest], settings.out);
  const finished = await finishRun(merged);
  showFinished(finished, json);
  if (finished.summary.cells.every(({ complete }) => complete)) return EXIT.done;
  notify(`The merged run is incomplete. To finish it: twoloop compare --resume ${merged.dir}`);
  return EXIT.inconclusive;
};
