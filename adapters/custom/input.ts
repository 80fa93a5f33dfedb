/** Reads what people wrote in suite and task files, and says where it is wrong. */
import { dirname, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { readText } from '../../src/store/files.js';
import { type ParsedYaml, parseYaml } from '../../src/store/yaml.js';
import { isBigInteger, toJson, unmarked } from '../../src/util/big-integers.js';
import { UsageError } from '../../src/util/errors.js';
import { isObject, type JsonObject } from '../../src/util/json.js';
import { squeeze } from '../../src/util/text.js';

const SHOWN_ISSUES = 10;

/** A value as its file has it. */
export interface Written {
  file: string;
  value: unknown;
  /** The line of each mapping and list, where that is known. */
  lines?: ReadonlyMap<unknown, number>;
  /** The way to the value from the top of the file. */
  path?: PropertyKey[];
}

/** The part of a value under `key`, however the key is spelled. */
export function partOf(written: Written, key: PropertyKey): Written {
  const { value, path = [] } = written;
  const part = isObject(value)
    ? Object.entries(value).find(([given]) => squeeze(given) === squeeze(String(key)))?.[1]
    : Array.isArray(value)
      ? (value[Number(key)] as unknown)
      : undefined;
  return { ...written, value: part, path: [...path, key] };
}

/** Such as `tasks.yaml:12`, with the line of the nearest mapping or list; without lines, `shop.mjs, tasks.3`. */
export function placeOf(written: Written, keys: readonly PropertyKey[] = []): string {
  let part = written;
  let line = written.lines?.get(part.value);
  for (const key of keys) {
    part = partOf(part, key);
    line = written.lines?.get(part.value) ?? line;
  }
  if (line !== undefined) return `${written.file}:${line}`;
  return written.path?.length ? `${written.file}, ${written.path.join('.')}` : written.file;
}

/** Paths in a suite are relative to the file that holds them. */
export const beside = (file: string, path: string): string =>
  isAbsolute(path) ? path : join(dirname(file), path);

/** An object whose keys may be in any letter case, with `_` or `-`. An empty key is an absent one. */
export function keyed<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const names = Object.keys(shape);
  const bySpelling = new Map(names.map((name) => [squeeze(name), name]));
  const respell = (value: unknown, context: z.core.$RefinementCtx): unknown => {
    if (!isObject(value)) return value;
    const known: JsonObject = {};
    for (const [given, item] of Object.entries(value)) {
      const key = bySpelling.get(squeeze(given));
      if (key === undefined)
        context.addIssue(`has the unknown key "${given}". Valid keys: ${names.join(', ')}`);
      else if (key in known) context.addIssue(`sets ${key} twice`);
      else known[key] = item ?? undefined;
    }
    return known;
  };
  return z.preprocess(
    respell,
    z.object(shape, { error: expecting(`a mapping with keys such as ${names[0]}`) }),
  );
}

export function expecting(what: string): (issue: { input?: unknown }) => string {
  return ({ input }) => (input === undefined ? 'is missing' : `must be ${what}`);
}

/** YAML reads `42` as a number, and `Note: this` as a mapping. */
export const text = z.preprocess(
  (value) => (typeof value === 'number' || isBigInteger(value) ? toJson(value) : value),
  z
    .string({ error: expecting('text. Put it in quotes') })
    .trim()
    .min(1, 'must not be empty'),
);

/** Any scalar, as text. */
export const scalarText = (what: string): z.ZodType<string> =>
  z
    .union([z.string(), z.number(), z.boolean()], { error: expecting(what) })
    .transform((value) => unmarked(String(value)));

/** One item may stand for a list of one. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

export function issuesOf(written: Written, error: z.ZodError): string[] {
  return error.issues.map(
    ({ path, message }) => `${placeOf(written, path)}: ${path.join('.') || 'this'} ${message}`,
  );
}

export function refusal(issues: readonly string[]): UsageError {
  const more = issues.length > SHOWN_ISSUES ? [`and ${issues.length - SHOWN_ISSUES} more`] : [];
  const lines = [...issues.slice(0, SHOWN_ISSUES), ...more].map((issue) => `  ${issue}`);
  return new UsageError(['The suite cannot be used. Correct this:', ...lines].join('\n'));
}

export function readYaml(file: string): ParsedYaml {
  const yaml = parseYaml(readText(file), file);
  if (yaml.cutLine === undefined) return yaml;
  const advice = 'Put the text in quotes, or a space after the # of a comment';
  throw refusal([`${file}:${yaml.cutLine}: YAML drops the # and all that follows it. ${advice}`]);
}

export function parseWritten<T>(schema: z.ZodType<T>, written: Written): T {
  const parsed = schema.safeParse(written.value);
  if (parsed.success) return parsed.data;
  throw refusal(issuesOf(written, parsed.error));
}
