/** The summary's fields for the reference: names and types from its schema, and meanings from the comments on it. */
import { readFileSync } from 'node:fs';
import type { ParserOptions } from 'prettier';
import { parsers } from 'prettier/plugins/typescript';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import { summarySchema } from '../src/records/summary.js';
import { isObject } from '../src/util/json.js';
import { packagePath } from '../src/util/paths.js';

type Schema = z.core.JSONSchema.JSONSchema;
/** The keys of an object literal in the source, each with the comment above it. */
type Literal = Map<string, string | undefined>;
export type Field = [path: string, type: string, meaning: string];

/** An object with more fields than this, or with a comment on one, gets a row for each. */
const MOST_INLINE = 5;

interface Property {
  key?: { name?: string };
  range: [number, number];
}

function literalsIn(node: unknown, source: string): Literal[] {
  if (Array.isArray(node)) return node.flatMap((child) => literalsIn(child, source));
  if (!isObject(node)) return [];
  const inner = Object.values(node).flatMap((child) => literalsIn(child, source));
  if (node.type !== 'ObjectExpression') return inner;
  const entries = (node.properties as Property[]).map(({ key, range }) => {
    const before = source.slice(0, range[0]).trimEnd();
    const comment = before.endsWith('*/') ? before.slice(before.lastIndexOf('/**') + 3, -2) : undefined;
    return [key?.name ?? '', comment?.replace(/\s*\n\s*\*?\s*/g, ' ').trim()] as const;
  });
  return [new Map(entries), ...inner];
}

async function recordLiterals(): Promise<Literal[]> {
  const files = globSync('*.ts', { cwd: packagePath('src/records'), ignore: ['*.test.ts'], absolute: true });
  const parsed = files.sort().map(async (filepath) => {
    const source = readFileSync(filepath, 'utf8');
    return literalsIn(await parsers.typescript.parse(source, { filepath } as ParserOptions), source);
  });
  return (await Promise.all(parsed)).flat().sort((a, b) => b.size - a.size);
}

const variantsOf = (schema: Schema): Schema[] => schema.anyOf?.flatMap(variantsOf) ?? [schema];

/** The object that a field holds, alone, in a list or by name, and what its path then ends in. */
function objectIn(schema: Schema, suffix = ''): [Record<string, Schema>, string] | undefined {
  const [{ properties, items, additionalProperties: each }] = variantsOf(schema) as [Schema];
  if (properties) return [properties as Record<string, Schema>, suffix];
  if (isObject(items)) return objectIn(items as Schema, `${suffix}[]`);
  return isObject(each) ? objectIn(each as Schema, `${suffix}.*`) : undefined;
}

function typeText(schema: Schema, objectText: string): string {
  const texts = variantsOf(schema).map(({ type, properties, items, prefixItems, ...rest }): string => {
    if (rest.enum ?? rest.const) return (rest.enum ?? [rest.const]).map((value) => `\`${value}\``).join(', ');
    if (properties) return objectText;
    if (prefixItems) return 'pair';
    if (isObject(items)) return `list of ${typeText(items as Schema, objectText)}`;
    return [type].flat().join(' or ').replace('integer', 'number');
  });
  return texts.join(' or ');
}

export async function summaryFields(): Promise<Field[]> {
  const literals = await recordLiterals();
  const listedAt = new Map<string, string>();
  /** A literal may lack keys that `extend` added. */
  const commentsOn = (keys: string[]): Literal | undefined =>
    literals.find((literal) => [...literal.keys()].every((key) => keys.includes(key)));
  const rowsOf = (properties: Record<string, Schema>, prefix: string): Field[] =>
    Object.entries(properties).flatMap(([name, schema]): Field[] => {
      const path = prefix + name;
      const meaning = commentsOn(Object.keys(properties))?.get(name) ?? '';
      const [inner = {}, suffix = ''] = objectIn(schema) ?? [];
      const keys = Object.keys(inner);
      const isFlat = keys.length <= MOST_INLINE && !keys.some((key) => commentsOn(keys)?.get(key));
      if (isFlat) return [[path, typeText(schema, `\`{${keys.join(', ')}}\``), meaning]];
      const earlier = listedAt.get(keys.join());
      if (earlier) return [[path, typeText(schema, `the same as \`${earlier}\``), meaning]];
      listedAt.set(keys.join(), path + suffix);
      return [[path, typeText(schema, 'object'), meaning], ...rowsOf(inner, `${path}${suffix}.`)];
    });
  return rowsOf(objectIn(z.toJSONSchema(summarySchema, { unrepresentable: 'any' }))![0], '');
}
