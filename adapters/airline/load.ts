/** Reads an airline's files from a folder in tau2's layout. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../../src/util/errors.js';
import { digestOf, sha256 } from '../../src/util/json.js';
import { readJson, readText, validate } from '../../src/store/files.js';
import { AIRLINE_FOLDER, findAirlineFolder, GUIDELINES_FILE, PINNED_FILES } from '../tau2/data/folder.js';
import { taskIdSchema, tau2TaskSchema, type Tau2Task } from '../tau2/data/task.js';
import { databaseSchema, type Database } from './database.js';

export interface AirlineData {
  folder: string;
  db: Database;
  policy: string;
  tasks: Tau2Task[];
  /** Task ids by the name of a split; empty without a split file. */
  splits: Record<string, string[]>;
  guidelines: string | null;
  hash: string;
  /** Whether the database, policy, tasks and splits are those of the pinned version. */
  pinned: boolean;
}

const splitsSchema = z.record(z.string(), z.array(taskIdSchema));

function airlineFolder(data: string): string {
  const folder = findAirlineFolder(data);
  if (folder) return folder;
  const cause = existsSync(data) ? `it has no ${AIRLINE_FOLDER}/tasks.json` : 'there is no such folder';
  throw new UsageError(
    `Cannot read airline data from ${data}: ${cause}. Check --data and TAU2_DATA_DIR, or fill the folder: ` +
      `twoloop data --data ${data}`,
  );
}

function readDatabase(path: string): { db: Database; hash: string } {
  let bytes: Buffer | undefined;
  try {
    bytes = readFileSync(path);
  } catch {
    // readJson, below, says why.
  }
  const hash = bytes && sha256(bytes);
  // The pinned file is known to be sound, and checking it would treble the time and memory of loading it.
  if (hash && hash === PINNED_FILES[`${AIRLINE_FOLDER}/db.json`]) {
    return { db: JSON.parse(String(bytes)) as Database, hash };
  }
  const raw = readJson(path);
  return { db: validate(databaseSchema, raw, path), hash: sha256(readText(path)) };
}

/** The database alone, for playing tasks that come from elsewhere. `data` is what `findTau2Data` gave. */
export function loadAirlineDatabase(data: string): Database {
  return readDatabase(join(airlineFolder(data), 'db.json')).db;
}

function readTasks(path: string): Tau2Task[] {
  const tasks = validate(z.array(tau2TaskSchema), readJson(path), path);
  if (tasks.length === 0) throw new UsageError(`${path} holds no task. Add at least one.`);
  const seen = new Set<string>();
  for (const { id } of tasks) {
    if (seen.has(id)) throw new UsageError(`${path} has two tasks with the id ${id}. Give each its own.`);
    seen.add(id);
  }
  return tasks;
}

function readSplits(path: string): Record<string, string[]> {
  return existsSync(path) ? validate(splitsSchema, readJson(path), path) : {};
}

export function loadAirlineData(data: string): AirlineData {
  const folder = airlineFolder(data);
  const inFolder = (file: string): string => join(folder, file);
  const tasks = readTasks(inFolder('tasks.json'));
  const policy = readText(inFolder('policy.md'));
  if (policy.trim() === '') throw new UsageError(`${inFolder('policy.md')} is empty. Put the policy in it.`);
  const { db, hash: dbHash } = readDatabase(inFolder('db.json'));
  const guidelinesPath = join(folder, '../../..', GUIDELINES_FILE);
  const guidelines = (existsSync(guidelinesPath) && readText(guidelinesPath)) || null;

  // Hashed after decoding, so that a checkout with other line ends is still the same data.
  const hashOf = (file: string): string | null =>
    existsSync(inFolder(file)) ? sha256(readText(inFolder(file))) : null;
  const others = ['policy.md', 'tasks.json', 'split_tasks.json'].map((file) => [file, hashOf(file)] as const);
  const hashes = [['db.json', dbHash] as const, ...others];
  return {
    folder,
    db,
    policy,
    tasks,
    splits: readSplits(inFolder('split_tasks.json')),
    guidelines,
    hash: digestOf([hashes, guidelines]),
    pinned: hashes.every(([file, hash]) => hash === PINNED_FILES[`${AIRLINE_FOLDER}/${file}`]),
  };
}
