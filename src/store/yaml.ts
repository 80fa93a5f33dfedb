/** The one reader of YAML. Import it when it is needed, since most commands read none. */
import { FAILSAFE_SCHEMA, loadAll, type Schema, Type, YAMLException } from 'js-yaml';
import { integerOf } from '../util/big-integers.js';
import { UsageError } from '../util/errors.js';
import { nestsDeeperThan } from '../util/json.js';

const MAX_DEPTH = 32;

function scalar(
  name: string,
  matches: (text: string) => boolean,
  construct?: (text: string) => unknown,
): Type {
  const resolve = (text: string | null): boolean => matches(text ?? '');
  return new Type(`tag:yaml.org,2002:${name}`, { kind: 'scalar', resolve, construct });
}

function schemaWith(isInteger: (text: string) => boolean, toInteger: (text: string) => unknown): Schema {
  return FAILSAFE_SCHEMA.extend({
    implicit: [
      scalar(
        'null',
        (text) => /^(|~|null|Null|NULL)$/.test(text),
        () => null,
      ),
      scalar(
        'bool',
        (text) => /^(true|True|TRUE|false|False|FALSE)$/.test(text),
        (text) => /^t/i.test(text),
      ),
      scalar('int', isInteger, toInteger),
      scalar('float', (text) => /^[-+]?(?=.*[.e])(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(text), Number),
      scalar('merge', (text) => text === '<<'),
    ],
  });
}

const SCHEMAS = {
  /** YAML's core schema, but `02134` stays text, and an integer keeps all its digits. */
  data: schemaWith(
    (text) => /^[-+]?(0|[1-9]\d*)$/.test(text),
    (text) => integerOf(text.replace('+', '')),
  ),
  /** As the first release read them: `007` and `0x10` are numbers, and a tag such as `!env` is passed over. */
  settings: schemaWith((text) => /^([-+]?\d+|0x[\da-fA-F]+|0o[0-7]+)$/.test(text), Number).extend(
    (['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', { kind, multi: true })),
  ),
};

/** Where a value ends at the likes of `#1234` or `#W12`, which YAML takes for a comment. */
const NUMBER_SIGN = /(?<=\S +)#\w*\d/y;

export interface ParsedYaml {
  /** Those that are not empty. */
  documents: unknown[];
  /** The line, from 1, on which each mapping and list starts. */
  lines: Map<unknown, number>;
  /** The first line whose text seems to have been cut short by a `#`. */
  cutLine: number | undefined;
}

/** `path` names the text's source in errors. JSON is YAML too, and read here it cannot set a key twice. */
export function parseYaml(text: string, path: string, schema: keyof typeof SCHEMAS = 'data'): ParsedYaml {
  const isJson = /\.json$/i.test(path);
  const lines = new Map<unknown, number>();
  const opened: number[] = [];
  let cutLine: number | undefined;
  let documents: unknown[];
  try {
    documents = loadAll(text, null, {
      schema: SCHEMAS[schema],
      listener(event, { input, position, line, result }) {
        if (event === 'open') return void opened.push(line + 1);
        const start = opened.pop()!;
        if (typeof result === 'object' && result !== null && !lines.has(result)) lines.set(result, start);
        NUMBER_SIGN.lastIndex = position;
        if (typeof result === 'string' && NUMBER_SIGN.test(input)) cutLine ??= line + 1;
      },
    });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // Not the whole message: it quotes the file, which may hold a secret.
    const cause = `${error.reason} at line ${error.mark.line + 1}, column ${error.mark.column + 1}`;
    throw new UsageError(`${path} is not valid ${isJson ? 'JSON' : 'YAML'}: ${cause}. Correct that line.`);
  }
  if (nestsDeeperThan(documents, MAX_DEPTH + 1)) {
    throw new UsageError(`${path} nests more than ${MAX_DEPTH} levels deep. Check its anchors and brackets.`);
  }
  return { documents: documents.filter((document) => document != null), lines, cutLine };
}

/** The document of a file that may hold only one. `undefined` when it is empty. */
export function onlyDocument({ documents }: ParsedYaml, path: string): unknown {
  if (documents.length > 1)
    throw new UsageError(`${path} holds several documents. Remove the "---" between them.`);
  return documents[0];
}
