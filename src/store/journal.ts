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

/** What a cut can leave of a member or an item: part of a name, of a string, of a number or of a keyword. */
const STRING_START = String.raw`"(?:[^"\\]|\\.)*`;
const VALUE_START = String.raw`(?:${STRING_START}["\\]?|[-\d.e+]*|t(?:r(?:ue?)?)?|f(?:a(?:l(?:se?)?)?)?|n(?:u(?:ll?)?)?)`;
const UNFINISHED = new RegExp(`^,?(?:${STRING_START}":)?${VALUE_START}$`);
const STRING_OR_MARK = new RegExp(`${STRING_START}"?|[{}[\\],]`, 'g');

/**
 * Whether a line is a record that lacks only its end: without its last, unfinished member, closing what is
 * open makes it JSON. A typo leaves a fault that no ending mends.
 */
function isCutShort(line: string): boolean {
  const closers: string[] = [];
  let end = 0;
  for (const { 0: token, index } of line.matchAll(STRING_OR_MARK)) {
    if (token.startsWith('"')) continue;
    if (token === '{' || token === '[') closers.unshift(token === '{' ? '}' : ']');
    else if (token !== ',') closers.shift();
    end = token === ',' ? index : index + 1;
  }
  if (!line.startsWith('{') || closers.length === 0 || !UNFINISHED.test(line.slice(end))) return false;
  return tryParse(line.slice(0, end) + closers.join('')) !== undefined;
}

/** A lost or stray quote or bracket leaves something open, as a cut does. Mending it gives a whole record. */
function isOneMarkOff(line: string, schema: z.ZodType): boolean {
  if (!line.endsWith('}')) return false;
  const isRecord = (text: string): boolean => schema.safeParse(tryParse(text)).success;
  for (let at = 0; at < line.length; at++) {
    const [head, tail] = [line.slice(0, at), line.slice(at)];
    if ([`"${tail}`, `}${tail}`, `]${tail}`, tail.slice(1)].some((mended) => isRecord(head + mended)))
      return true;
  }
  return false;
}

/**
 * A record that a crash cut short is passed over, since its run stopped there. Any other damage is an error.
 * A cut line has no line end until another record follows it.
 */
export function readRecords<T>(schema: z.ZodType<T>, path: string): T[] {
  if (!existsSync(path)) return [];
  const lines = readText(path, { lenient: true }).split('\n');
  const lastEnded = lines.at(-1) === '' ? lines.findLastIndex((line) => line.trim() !== '') : -1;
  return lines.flatMap((raw, index) => {
    const line = raw.trim();
    if (line === '') return [];
    const where = `${path}, line ${index + 1}`;
    const value = tryParse(line);
    if (value !== undefined) return [validateStored(schema, value, where)];
    // Whatever took a record's last brace, all that it says is there.
    const closed = schema.safeParse(tryParse(`${line}}`));
    if (closed.success) return [closed.data];
    if (index !== lastEnded && isCutShort(line) && !isOneMarkOff(line, schema)) return [];
    throw new UsageError(
      `${where} is not a JSON record. Repair that line, since what it records still counts.`,
    );
  });
}
