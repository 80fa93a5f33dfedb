/** Run folders (docs/reference.md): `run.json`, one file per episode, and what is computed from them. */
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { messageOf, UsageError } from '../util/errors.js';
import { sha256 } from '../util/json.js';
import { counted } from '../util/text.js';
import { blankEpisode, type Episode, episodeSchema, isOutsideFault } from '../records/episode.js';
import { cellPlans, type Manifest, manifestSchema } from '../records/manifest.js';
import { isFile } from '../util/paths.js';
import { readStored, writeAtomic } from './files.js';
import { readSpendFile } from './spend-file.js';

export interface Run {
  dir: string;
  manifest: Manifest;
  /** Present while a command is adding episodes to it. */
  kept?: EpisodeCache;
}

/** One planned episode. */
export type Slot = Pick<Episode, 'cell' | 'task' | 'trial'>;

const MANIFEST = 'run.json';

/** Ids sort by time, and differ between runs that start together. */
export function newRunId(now: Date = new Date()): string {
  const time = now
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .replace('T', '-');
  return `${time}-${randomBytes(2).toString('hex')}`;
}

/** Makes the folder of a new run. Until `saveManifest`, nothing lists it. */
export function makeRunDir(out: string, runId: string): string {
  const dir = resolve(out, runId);
  try {
    mkdirSync(dir, { recursive: true });
  } catch (error) {
    throw new UsageError(`Cannot make a run folder in ${out} (${messageOf(error)}). Choose another --out.`);
  }
  return dir;
}

export function saveManifest({ dir, manifest }: Run): void {
  writeAtomic(join(dir, MANIFEST), JSON.stringify(manifest), { durable: true });
}

export function createRun(out: string, manifest: Manifest): Run {
  const run = { dir: makeRunDir(out, manifest.runId), manifest };
  saveManifest(run);
  return run;
}

const RUN_ID = /^\d{8}-\d{9}-[0-9a-f]{4}$/;

/** The id of the run in a folder, which may be a renamed copy. Empty when its plan cannot be read. */
export function runIdOf(dir: string): string {
  if (RUN_ID.test(basename(dir))) return basename(dir);
  try {
    return readStored(manifestSchema.pick({ runId: true }), join(dir, MANIFEST)).runId;
  } catch (error) {
    if (error instanceof UsageError) return '';
    throw error;
  }
}

/** The folders of the runs in `out`, in the order in which the runs began. A copy of a run is not another run. */
export function listRuns(out: string): string[] {
  if (!statSync(out, { throwIfNoEntry: false })?.isDirectory()) return [];
  const byId = new Map<string, string>();
  for (const name of readdirSync(out).sort()) {
    const dir = resolve(out, name);
    if (!existsSync(join(dir, MANIFEST))) continue;
    // A damaged copy sorts first, so it is reported but is never the latest.
    const id = runIdOf(dir) || ` ${name}`;
    if (id === name || !byId.has(id)) byId.set(id, dir);
  }
  return [...byId.keys()].sort().map((id) => byId.get(id)!);
}

export function openRun(dir: string): Run {
  return { dir: resolve(dir), manifest: readStored(manifestSchema, join(dir, MANIFEST)) };
}

/** Resolves a `RUN`: a run folder (or a file in one), a run id, `latest`, or `latest~N` for N runs before it. */
export function findRun(out: string, name: string): Run {
  const runs = listRuns(out);
  const given = name.trim();
  const latest = /^latest(?:\s*~\s*(\d*))?$/i.exec(given);
  const dir = latest
    ? runs.at(-1 - Number(latest[1] === '' ? 1 : (latest[1] ?? 0)))
    : ([isFile(given) ? dirname(given) : given, join(out, given)].find((one) =>
        existsSync(join(one, MANIFEST)),
      ) ?? runs.find((one) => runIdOf(one) === given));
  if (dir !== undefined) return openRun(dir);
  const recent = runs.slice(-3).map((path) => basename(path));
  const next =
    runs.length === 0
      ? `${out} holds no runs. Start one with twoloop compare, or pass --out`
      : `${out} holds ${counted(runs.length, 'run')}. Give a run folder, "latest" or an id such as ${recent.join(', ')}`;
  throw new UsageError(`There is no run "${name}", and ${next}.`);
}

/** Task ids can hold any character and differ by case alone, so only plain ones name a file as they are. */
export function episodePath(dir: string, { cell, task, trial }: Slot): string {
  const name = /^[a-z0-9_-]{1,60}$/.test(task) ? task : `~${sha256(task).slice(0, 20)}`;
  return join(dir, 'episodes', `${cell}.${name}.${trial}.json`);
}

/** The episodes that a command has saved, by path, so that it need not read them back. */
export type EpisodeCache = LRUCache<string, Episode>;
export const episodeCache = (): EpisodeCache => new LRUCache({ maxSize: 4 * 1024 * 1024 });

export function saveEpisode(dir: string, episode: Episode, kept?: EpisodeCache): void {
  const text = JSON.stringify(episode);
  const path = episodePath(dir, episode);
  writeAtomic(path, text);
  // An episode that may be run again is not kept, since its file can change.
  if (!isOutsideFault(episode.ending)) kept?.set(path, JSON.parse(text) as Episode, { size: text.length });
}

/** The attempts that a new one comes after. */
export function attemptsOf(episode: Episode | null): Episode['earlier'] {
  if (episode === null) return [];
  const { earlier, ending, detail, spend } = episode;
  return [...earlier, { ending, detail, spend }];
}

/** `null` when the episode has not been run. An attempt that spent money and was never saved is `not_run`. */
export function loadEpisode(dir: string, slot: Slot): Episode | null {
  const path = episodePath(dir, slot);
  // An empty file is what a power cut leaves of an episode that had not reached the disk.
  const saved = statSync(path, { throwIfNoEntry: false })?.size ? readStored(episodeSchema, path) : null;
  if (saved && episodePath(dir, saved) !== path) {
    throw new UsageError(
      `${path} holds another episode, which belongs in ${basename(episodePath(dir, saved))}. ` +
        'Move it there or delete it; --resume then runs what is missing.',
    );
  }
  const earlier = attemptsOf(saved);
  const unsaved = readSpendFile(path);
  if (unsaved === null || unsaved.attempt < earlier.length) return saved;
  return {
    ...blankEpisode(slot),
    detail: 'The runner stopped during this episode',
    spend: unsaved.spend,
    earlier,
  };
}

/** Every planned episode, cell by cell, then by task and trial. */
export function* slotsOf(manifest: Manifest): Generator<Slot> {
  for (const [cell, { tasks, trials }] of cellPlans(manifest).entries()) {
    for (const { id } of tasks) for (let trial = 0; trial < trials; trial++) yield { cell, task: id, trial };
  }
}

/** The further trials of a night's second look, which no score counts. */
export function* secondLookSlots({ cells, trials }: Manifest): Generator<Slot> {
  for (const [cell, { secondLook = { tasks: [], trials: 0 } }] of cells.entries()) {
    for (let more = 0; more < secondLook.trials; more++)
      for (const task of secondLook.tasks) yield { cell, task, trial: trials + more };
  }
}

export const episodeOf = ({ dir, kept }: Run, slot: Slot): Episode | null =>
  kept?.get(episodePath(dir, slot)) ?? loadEpisode(dir, slot);

/** The saved episodes, read one at a time so that a large run never sits in memory. */
export function* episodesOf(run: Run): Generator<Episode> {
  for (const slot of [...slotsOf(run.manifest), ...secondLookSlots(run.manifest)]) {
    const episode = episodeOf(run, slot);
    if (episode) yield episode;
  }
}
