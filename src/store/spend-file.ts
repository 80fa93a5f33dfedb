/** What an episode in progress has spent, kept on disk so that a killed runner loses no cost. */
import { closeSync, mkdirSync, openSync, rmSync, statSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { type Spend, spendSchema } from '../records/episode.js';
import { FORMAT_VERSION, formatVersionSchema } from '../records/format.js';
import { readStored, writeFailure } from './files.js';

/** Each state overwrites the last in one write of this size, which a kill cannot split. */
const RECORD_BYTES = 4096;
/** Anything shorter was cut off by a full disk. Earlier releases wrote this much. */
const WHOLE_BYTES = 1024;

const spendFileSchema = z.object({
  formatVersion: formatVersionSchema,
  attempt: z.number(),
  spend: spendSchema,
});
const pathBeside = (episodePath: string): string => episodePath.replace(/\.json$/, '.spend');

export interface SpendFile {
  update(spend: Spend): void;
  /** `saved`: the episode's own file now holds the spend. */
  close(saved: boolean): void;
}

/** `attempt` is the number of earlier attempts. No file is made until there is something to record. */
export function openSpendFile(episodePath: string, attempt: number): SpendFile {
  const path = pathBeside(episodePath);
  let file: number | undefined;
  return {
    update(spend) {
      try {
        if (file === undefined) mkdirSync(dirname(path), { recursive: true });
        file ??= openSync(path, 'w');
        writeSync(
          file,
          JSON.stringify({ formatVersion: FORMAT_VERSION, attempt, spend }).padEnd(RECORD_BYTES),
          0,
        );
      } catch (error) {
        throw writeFailure(path, error);
      }
    },
    close(saved) {
      if (file !== undefined) closeSync(file);
      if (saved && (file !== undefined || attempt > 0)) rmSync(path, { force: true });
    },
  };
}

export function readSpendFile(episodePath: string): z.infer<typeof spendFileSchema> | null {
  const path = pathBeside(episodePath);
  return (statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= WHOLE_BYTES
    ? readStored(spendFileSchema, path)
    : null;
}
