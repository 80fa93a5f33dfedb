/** Opens a tau2 run in either form, one file or a folder, and refuses what cannot be audited. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError } from '../../../src/util/errors.js';
import { isObject, type JsonObject } from '../../../src/util/json.js';
import { validate } from '../../../src/store/files.js';
import { readChunks } from '../../audit/bytes.js';
import { type Info, infoSchema, type Simulation, simulationSchema } from './format.js';
import { BARE_LIST, GIVE_A_RESULT, type Piece, splitObject, unreadFormat } from '../../audit/split.js';
import { readTauBench } from './tau-bench.js';

export interface Results {
  info: Info;
  /** In tau2's format, not yet checked. */
  tasks: unknown[];
  /** Read from the file as they are asked for. */
  simulations: AsyncIterable<Simulation> | Iterable<Simulation>;
  /** Present when the file is the original tau-bench's. */
  tauBench?: { absentTasks: string[] };
}

const LIST = 'simulations';
const JSON_FILE = /^[^.].*\.json(\.gz)?$/i;
const piecesOf = (path: string): AsyncGenerator<Piece> => splitObject(readChunks(path), path, LIST);
const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
const jsonFilesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => JSON_FILE.test(name))
    .sort();

function mainFileOf(path: string): string {
  if (!isFolder(path)) return path;
  const names = jsonFilesIn(path);
  const main = names.find((name) => /^results\.json(\.gz)?$/i.test(name));
  if (main !== undefined) return join(path, main);
  if (names.includes('header.json') || isFolder(join(path, '_journal')))
    throw unreadFormat(path, 'an Inspect log');
  if (names.includes('run.json')) {
    throw new UsageError(`${path} is one of twoloop's own runs. Use twoloop report ${path}.`);
  }
  const next =
    names.length > 0 ? `Name the files to audit, such as ${join(path, names[0]!)}.` : 'Check the path.';
  throw new UsageError(`${path} is a folder with no job, trajectory or results.json. ${next}`);
}

function voiceRun(path: string): UsageError {
  return new UsageError(`${path} is a voice run, which has ticks instead of messages. Give a text run.`);
}

function parseSimulation(value: unknown, path: string, what: string): Simulation {
  const { ticks, mode, task_id: id } = isObject(value) ? value : ({} as JsonObject);
  if ((Array.isArray(ticks) && ticks.length > 0) || mode === 'full_duplex') throw voiceRun(path);
  if (isObject(value) && (id == null || id === '')) {
    throw new UsageError(
      `${path} has simulations with no task ids (task_id), so they cannot be matched with their tasks. ` +
        'Give the file as tau2 wrote it.',
    );
  }
  return validate(simulationSchema, value, what);
}

async function* inlineSimulations(pieces: AsyncIterable<Piece>, path: string): AsyncGenerator<Simulation> {
  let count = 0;
  for await (const piece of pieces) {
    if (piece.kind === 'item') yield parseSimulation(piece.value, path, `Simulation ${++count} of ${path}`);
  }
}

async function* valuesOf(pieces: AsyncIterable<Piece>): AsyncGenerator<unknown> {
  for await (const { value } of pieces) yield value;
}

async function* folderSimulations(folder: string): AsyncGenerator<Simulation> {
  for (const name of isFolder(folder) ? jsonFilesIn(folder) : []) {
    const path = join(folder, name);
    const members: [string, unknown][] = [];
    for await (const piece of piecesOf(path))
      if (piece.kind === 'member') members.push([piece.key, piece.value]);
    yield parseSimulation(Object.fromEntries(members), path, path);
  }
}

function parseHead(head: Map<string, unknown>, path: string): Omit<Results, 'simulations'> {
  const missing = ['info', 'tasks'].filter((key) => head.get(key) == null);
  if (missing.length > 0) {
    throw new UsageError(
      `${path} is JSON, but not a tau2 result file: it has no ${missing.map((key) => `"${key}"`).join(' and no ')}. ` +
        GIVE_A_RESULT,
    );
  }
  const info = validate(infoSchema, head.get('info'), `The "info" of ${path}`);
  if (info.audio_native_config != null) throw voiceRun(path);
  const tasks = head.get('tasks');
  if (!Array.isArray(tasks) || tasks.length === 0) {
    throw new UsageError(
      `${path} embeds no tasks, so nothing says what was expected. Give the file as tau2 wrote it.`,
    );
  }
  if (tasks.some((task) => isObject(task) && task.id == null)) {
    throw new UsageError(`${path} has tasks with no task ids. Give the file as tau2 wrote it.`);
  }
  return { info, tasks };
}

/** Hands the run at `given` to `use`, and closes the file afterwards. */
export async function withResults<T>(given: string, use: (results: Results) => Promise<T>): Promise<T> {
  const path = mainFileOf(given);
  const pieces = piecesOf(path);
  const head = new Map<string, unknown>();
  let first: Piece | undefined;
  let passedSome = false;
  try {
    for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
      const piece = next.value;
      if (piece.kind === 'member') {
        if (piece.key === BARE_LIST) {
          const { absentTasks, ...results } = await readTauBench(valuesOf(pieces), path);
          return await use({ ...results, tauBench: { absentTasks } });
        }
        if (piece.key === 'info' || piece.key === 'tasks') head.set(piece.key, piece.value);
      } else if (head.size === 2) {
        first = piece;
        break;
      } else passedSome = true;
    }
    const parsed = parseHead(head, path);
    // With sorted keys the simulations come before their tasks, and take a second pass.
    if (passedSome && !statSync(path).isFile()) {
      throw new UsageError(`${path} has its tasks last, and a pipe cannot be read twice. Save it as a file.`);
    }
    const rest = async function* (piece: Piece): AsyncGenerator<Piece> {
      yield piece;
      yield* pieces;
    };
    const inline = passedSome ? piecesOf(path) : first && rest(first);
    const simulations = inline
      ? inlineSimulations(inline, path)
      : folderSimulations(join(dirname(path), LIST));
    return await use({ ...parsed, simulations });
  } finally {
    await pieces.return(undefined);
  }
}
