/** Where two recordings of one episode part: the first model request that differs, and an answer that did before it. */
import { structuredPatch } from 'diff';
import { jsonLines, partsText, type ReadExchange, readTraffic } from '../../model/recorded-text.js';
import { essenceOf, firstDifference } from '../../model/same-request.js';
import { type Caller, callerSchema, type Exchange } from '../../records/episode.js';

const CONTEXT_LINES = 2;
const CONTEXT_CHARACTERS = 70;
const MAX_LINES = 200;
/** Beyond this many changed lines, finding the shortest diff takes long and helps nobody. */
const MAX_EDITS = 1000;

export interface Change {
  caller: Caller;
  /** The request's number in each run, from 1; `null` in a run that never made it. */
  a: number | null;
  b: number | null;
  text: string;
  /** A unified diff: each line starts with `-` (A), `+` (B), a space or `@@`. */
  lines: string[];
}

export interface Parting {
  /** The first request that differs. */
  request: Change | null;
  /** An earlier request that was the same, and got another answer. */
  answer: Change | null;
  /** Why there is no `request`. */
  note: string | null;
}

type Pair = [ReadExchange | undefined, ReadExchange | undefined];

/** The stretch of a long line in which it differs from its counterpart, with a little around it. */
function narrowed(line: string, other: string | undefined): string {
  if (other === undefined) return line;
  let [start, tail] = [1, 0];
  while (start < line.length && line[start] === other[start]) start++;
  while (tail < Math.min(line.length, other.length) - start && line.at(-1 - tail) === other.at(-1 - tail))
    tail++;
  const [from, to] = [Math.max(1, start - CONTEXT_CHARACTERS), line.length - tail + CONTEXT_CHARACTERS];
  return `${line[0]}${from > 1 ? '…' : ''}${line.slice(from, to)}${to < line.length ? '…' : ''}`;
}

function hunkLines(lines: readonly string[]): string[] {
  return lines.map((line, index) => {
    if (line[0] === ' ')
      return line.length > 2 * CONTEXT_CHARACTERS ? `${line.slice(0, 2 * CONTEXT_CHARACTERS)}…` : line;
    const other = lines[index + (line[0] === '-' ? 1 : -1)];
    return narrowed(line, other?.[0] === (line[0] === '-' ? '+' : '-') ? other : undefined);
  });
}

export function textDiff(a: string | null, b: string | null): string[] {
  const [before = '', after = ''] = [a, b].map((text) => (text === null ? '' : `${text}\n`));
  const patch = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MAX_EDITS,
  });
  const signed = (sign: string, text: string | null): string[] =>
    text
      ?.split('\n')
      .slice(0, MAX_LINES / 2)
      .map((line) => sign + line) ?? [];
  if (!patch) return ['@@ too different to align: how each starts', ...signed('-', a), ...signed('+', b)];
  const lines = patch.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart}`, ...hunkLines(hunk.lines)]);
  return lines.length > MAX_LINES
    ? [...lines.slice(0, MAX_LINES), `@@ and ${lines.length - MAX_LINES} more lines`]
    : lines;
}

const essence = ({ body, codec }: ReadExchange): object => essenceOf(body!, codec.historyField);
const requestText = ({ messages }: ReadExchange): string =>
  messages!.map(({ role, text }) => `[${role}]\n${text}`).join('\n');

function answerText({ reply, exchange: { error } }: ReadExchange): string | null {
  return error ? `(failed) ${error.code}: ${error.message}` : reply && partsText(reply.parts);
}

const numbersOf = ([a, b]: Pair): Pick<Change, 'caller' | 'a' | 'b'> => ({
  caller: (a ?? b)!.exchange.caller,
  a: a?.number ?? null,
  b: b?.number ?? null,
});

function nameOf(pair: Pair): string {
  const { caller, a, b } = numbersOf(pair);
  return `${a === null || b === null || a === b ? `request ${a ?? b}` : `request ${a} of A and ${b} of B`}, for the ${caller}`;
}

/** `earlier` is the caller's last request that both runs made. */
function requestChange(pair: Pair, earlier: Pair | undefined): Change {
  const [a, b] = pair;
  if (!a || !b) {
    const [before, after] = [a ?? earlier?.[0], b ?? earlier?.[1]].map((one) =>
      one ? requestText(one) : null,
    );
    const text = `Only ${a ? 'A' : 'B'} makes ${nameOf(pair)}.`;
    return { ...numbersOf(pair), text, lines: textDiff(before!, after!) };
  }
  // The words may be equal where a field that they leave out is not.
  const inWords = textDiff(requestText(a), requestText(b));
  const lines = inWords.length > 0 ? inWords : textDiff(jsonLines(essence(a)), jsonLines(essence(b)));
  return { ...numbersOf(pair), text: `The first request that differs is ${nameOf(pair)}.`, lines };
}

/** Each caller's nth request in A with its nth in B, in the order asked. */
function paired(a: readonly Exchange[], b: readonly Exchange[]): Pair[] {
  const sides = [readTraffic(a), readTraffic(b)];
  const pairs = callerSchema.options.flatMap((caller) => {
    const [ours = [], theirs = []] = sides.map((all) =>
      all.filter(({ exchange }) => exchange.caller === caller),
    );
    return Array.from({ length: Math.max(ours.length, theirs.length) }, (_, at): Pair => [
      ours[at],
      theirs[at],
    ]);
  });
  const firstAsked = (pair: Pair): number => Math.min(...pair.map((one) => one?.number ?? Infinity));
  return pairs.sort((one, other) => firstAsked(one) - firstAsked(other));
}

/** Requests are equal by the rule of a replay, so call ids and labels for the provider do not count. */
export function partingOf(a: readonly Exchange[], b: readonly Exchange[]): Parting {
  if (a.length === 0 || b.length === 0) {
    const who =
      a.length === b.length
        ? 'Neither episode has'
        : `The episode of ${a.length === 0 ? 'A' : 'B'} does not have`;
    return { request: null, answer: null, note: `${who} a recorded model request.` };
  }
  let answer: Change | null = null;
  const last = new Map<Caller, Pair>();
  for (const pair of paired(a, b)) {
    const [ours, theirs] = pair;
    const { caller } = numbersOf(pair);
    if (pair.some((one) => one?.body === null))
      return {
        request: null,
        answer,
        note: `The requests are the same until a recording was full, at ${nameOf(pair)}.`,
      };
    const isSame =
      ours &&
      theirs &&
      (ours.exchange.key === theirs.exchange.key || firstDifference(essence(ours), essence(theirs)) === null);
    if (!isSame) return { request: requestChange(pair, last.get(caller)), answer, note: null };
    last.set(caller, pair);
    const [was, is] = [answerText(ours), answerText(theirs)];
    if (answer || was === is || was === null || is === null) continue;
    const text = `The model gave another answer to the same request: ${nameOf(pair)}.`;
    answer = { ...numbersOf(pair), text, lines: textDiff(was, is) };
  }
  return { request: null, answer, note: 'Every model request is the same.' };
}
