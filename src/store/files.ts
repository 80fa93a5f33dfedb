/** The one place that reads people's files and writes ours. */
import fs from 'node:fs';
import { dirname } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type * as z from 'zod';
import { parseJson, unmarked } from '../util/big-integers.js';
import { codeOf, InconclusiveError, messageOf, UsageError } from '../util/errors.js';
import { isObject } from '../util/json.js';
import { FORMAT_VERSION } from '../records/format.js';

/** The WHATWG decoder for a file that starts with `bytes`: UTF-8, unless a byte order mark says UTF-16. */
export const decoderFor = (bytes: Uint8Array, fatal: boolean = false): InstanceType<typeof TextDecoder> =>
  new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal });

/** `lenient`: a byte that is not text reads as U+FFFD, where it can be in a comment or a line cut short. */
export function readText(path: string, { lenient = false } = {}): string {
  try {
    const bytes = fs.readFileSync(path);
    return decoderFor(bytes, !lenient).decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
    const cause = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' }[codeOf(error) ?? ''];
    throw new UsageError(`Cannot read ${path}: ${cause ?? messageOf(error)}. Check the path.`);
  }
}

export function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return parseJson(text);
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

/** Passes a text to `write`, in as many chunks as it likes. */
export type Producer = (write: (chunk: string) => void) => void;
type FileContent = string | Uint8Array | Producer;

const BAD_PATH = /^E(ACCES|EXIST|ISDIR|LOOP|NAMETOOLONG|NOENT|NOTDIR|PERM|ROFS)$/;

export function writeFailure(path: string, error: unknown): InconclusiveError {
  const full = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '');
  const cause = full ? 'the disk is full. Free some space.' : `${messageOf(error)}. Check the folder.`;
  return new InconclusiveError(`Cannot write ${path}: ${cause}`);
}

function writeInPlace(path: string, content: FileContent, durable = false): void {
  const file = fs.openSync(path, 'w');
  try {
    if (typeof content === 'function') content((chunk) => fs.writeFileSync(file, unmarked(chunk)));
    else fs.writeFileSync(file, typeof content === 'string' ? unmarked(content) : content);
    if (durable) fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** A reader sees the old file or the whole new one, whenever the writer dies. */
function replace(path: string, content: FileContent, durable = false): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeInPlace(temporary, content, durable);
    fs.renameSync(temporary, path);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** Writes a file of our own. `durable` survives a power cut too. A producer's own error passes through. */
export function writeAtomic(path: string, content: FileContent, { durable = false } = {}): void {
  try {
    replace(path, content, durable);
  } catch (error) {
    throw codeOf(error) === undefined ? error : writeFailure(path, error);
  }
}

/** Writes to a path that the user chose, which may be a link, a pipe or a device. */
export function writeOutput(path: string, content: FileContent): void {
  try {
    if (!fs.existsSync(path)) replace(path, content);
    else if (fs.statSync(path).isFile()) replace(fs.realpathSync(path), content);
    else writeInPlace(path, content);
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    if (!BAD_PATH.test(code)) throw writeFailure(path, error);
    throw new UsageError(`Cannot write ${path} (${messageOf(error)}). Choose another path.`);
  }
}
