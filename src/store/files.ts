/** The one place that reads people's files and writes ours. */
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type * as z from 'zod';
import { codeOf, InconclusiveError, messageOf, UsageError } from '../util/errors.js';
import { isObject } from '../util/json.js';
import { FORMAT_VERSION } from '../records/format.js';

/** Text as editors and shells save it: UTF-8 or UTF-16, with or without a BOM, with any line ends. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const encoding =
    first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

export function readText(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    const cause = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' }[codeOf(error) ?? ''];
    throw new UsageError(`Cannot read ${path}: ${cause ?? messageOf(error)}. Check the path.`);
  }
}

export function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text) as unknown;
  } catch (error) {
    throw new UsageError(`${path} is not valid JSON (${messageOf(error)}). Repair or replace the file.`);
  }
}

/** Parses outside data, or throws a `UsageError` that says where it is wrong. `what` names its source. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const shown = issues.slice(0, 5).map(({ path, message }) => `  ${path.join('.') || '(top)'}: ${message}`);
  if (issues.length > shown.length) shown.push(`  and ${issues.length - shown.length} more`);
  throw new UsageError([`${what} is not in the expected form. Correct these:`, ...shown].join('\n'));
}

/** Parses something that twoloop stored. A migration from an older `formatVersion` belongs here. */
export function validateStored<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const version = isObject(value) ? value.formatVersion : undefined;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new UsageError(
      `${what} has formatVersion ${version}, and this twoloop reads up to ${FORMAT_VERSION}. Upgrade twoloop.`,
    );
  }
  return validate(schema, value, what);
}

export function readStored<T>(schema: z.ZodType<T>, path: string): T {
  return validateStored(schema, readJson(path), path);
}

export function writeFailure(path: string, error: unknown): InconclusiveError {
  const full = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '');
  const cause = full ? 'the disk is full. Free some space.' : `${messageOf(error)}. Check the folder.`;
  return new InconclusiveError(`Cannot write ${path}: ${cause}`);
}

/** A reader sees the old file or the whole new one, whenever the writer dies. `durable` survives a power cut too. */
export function writeAtomic(path: string, data: string | Uint8Array, { durable = false } = {}): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(temporary, 'w');
    try {
      writeFileSync(file, data);
      if (durable) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
  } catch (error) {
    if (codeOf(error) !== 'ENOTDIR' && codeOf(error) !== 'EEXIST') rmSync(temporary, { force: true });
    throw writeFailure(path, error);
  }
}
