/** Append-only files of one JSON record a line, which several runs may write at once. */
import { appendFileSync, closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import type * as z from 'zod';
import { UsageError } from '../util/errors.js';
import { tryParse } from '../util/json.js';
import { readText, validateStored, writeFailure } from './files.js';

const NEWLINE = 0x0a;

/** One write per record, so that lines from two runs never mix. A line that a crash cut short is closed first. */
export function appendRecord(path: string, record: object): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(path, 'a+');
    try {
      const { size } = fstatSync(file);
      const last = Buffer.of(NEWLINE);
      if (size > 0) readSync(file, last, 0, 1, size - 1);
      appendFileSync(file, `${last[0] === NEWLINE ? '' : '\n'}${JSON.stringify(record)}\n`);
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** A record that a crash cut short is passed over, since its run stopped there. Any other damage is an error. */
export function readRecords<T>(schema: z.ZodType<T>, path: string): T[] {
  if (!existsSync(path)) return [];
  const START = '{"formatVersion"';
  return readText(path)
    .split('\n')
    .flatMap((raw, index) => {
      const line = raw.trim();
      const where = `${path}, line ${index + 1}`;
      const value = tryParse(line);
      if (value !== undefined) return [validateStored(schema, value, where)];
      if (START.startsWith(line) || line.startsWith(START)) return [];
      throw new UsageError(`${where} is not a JSON record. Repair or remove that line.`);
    });
}
