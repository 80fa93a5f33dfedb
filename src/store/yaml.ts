/** The one reader of YAML. Import it when it is needed, since most commands read none. */
import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException } from 'js-yaml';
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

/** YAML's core schema, but digits that a number would change (`02134`, an id of 20 digits) stay text. */
const SCHEMA = FAILSAFE_SCHEMA.extend({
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
    scalar('int', (text) => /^[-+]?(0|[1-9]\d*)$/.test(text) && Number.isSafeInteger(Number(text)), Number),
    scalar('float', (text) => /^[-+]?(?=.*[.e])(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(text), Number),
    scalar('merge', (text) => text === '<<'),
  ],
});

export interface ParsedYaml {
  /** Those that are not empty. */
  documents: unknown[];
  /** The line, from 1, on which each mapping and list starts. */
  lines: Map<unknown, number>;
}

/** `path` names the text's source in errors. JSON is YAML too, and read here it cannot set a key twice. */
export function parseYaml(text: string, path: string): ParsedYaml {
  const isJson = /\.json$/i.test(path);
  // YAML allows neither a tab in an indent nor the no-break spaces that come with a paste from a web page.
  const spaced = text.replace(isJson ? /^[ \t\u00a0]+/gm : /^[ \t\u00a0]+|(?<=[:-])\u00a0/gm, (space) =>
    space.replaceAll('\t', '  ').replaceAll('\u00a0', ' '),
  );
  const lines = new Map<unknown, number>();
  const opened: number[] = [];
  let documents: unknown[];
  try {
    documents = loadAll(spaced, null, {
      schema: SCHEMA,
      listener(event, { line, result }) {
        if (event === 'open') return void opened.push(line + 1);
        const start = opened.pop()!;
        if (typeof result === 'object' && result !== null && !lines.has(result)) lines.set(result, start);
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
  return { documents: documents.filter((document) => document != null), lines };
}

/** The document of a file that may hold only one. `undefined` when it is empty. */
export function onlyDocument({ documents }: ParsedYaml, path: string): unknown {
  if (documents.length > 1)
    throw new UsageError(`${path} holds several documents. Remove the "---" between them.`);
  return documents[0];
}
