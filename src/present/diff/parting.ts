/** Where two recordings of one episode part: the first model request that differs, and an answer that did before it. */
import { jsonLines, partsText, type ReadExchange, readTraffic } from '../../model/recorded-text.js';
import { normaliseRequest, firstDifference } from '../../model/normalised-request.js';
import { type Caller, callerSchema, type Episode, type Exchange } from '../../records/episode.js';
import { choiceDiff } from './choice-diff.js';
import { textDiff } from './text-diff.js';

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
  /** When only its settings do, as after a change of model: the first request whose messages differ. */
  messages: Change | null;
  /** The first answer that differs, if the messages were still the same then. */
  answer: Change | null;
  /** Why no difference in the messages was found. */
  note: string | null;
}

/** Each episode's, A's first. */
type Decisions = [Episode['decisions'], Episode['decisions']];
type Pair = [ReadExchange | undefined, ReadExchange | undefined];

const normalised = ({ body, codec }: ReadExchange): object => normaliseRequest(body!, codec.historyField);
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
function requestChange(pair: Pair, earlier: Pair | undefined, subject: string): Change {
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
  const lines = inWords.length > 0 ? inWords : textDiff(jsonLines(normalised(a)), jsonLines(normalised(b)));
  return { ...numbersOf(pair), text: `${subject} is ${nameOf(pair)}.`, lines };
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

const withoutSettings = (read: ReadExchange): ReadExchange => ({
  ...read,
  body: { [read.codec.historyField]: read.body![read.codec.historyField] },
  messages: read.messages!.slice(1),
});

/** By the rule of a replay, so call ids and labels for the provider do not count. */
function isSame([a, b]: Pair): boolean {
  if (!a || !b) return false;
  return a.exchange.key === b.exchange.key || firstDifference(normalised(a), normalised(b)) === null;
}

function answerChange(pair: Pair, decisions: Decisions): Change | null {
  const [was = null, is = null] = pair.map((one) => one && answerText(one));
  if (was === is || was === null || is === null) return null;
  const text = `The same messages got another answer in ${nameOf(pair)}.`;
  const choices = choiceDiff([pair[0]!, pair[1]!], decisions);
  return { ...numbersOf(pair), text, lines: choices.length > 0 ? choices : textDiff(was, is) };
}

export function partingOf(
  a: readonly Exchange[],
  b: readonly Exchange[],
  decisions: Decisions = [[], []],
): Parting {
  const found: Parting = { request: null, messages: null, answer: null, note: null };
  if (a.length === 0 || b.length === 0) {
    const who =
      a.length === b.length
        ? 'Neither episode has'
        : `The episode of ${a.length === 0 ? 'A' : 'B'} does not have`;
    return { ...found, note: `${who} a recorded model request.` };
  }
  const last = new Map<Caller, Pair>();
  for (const pair of paired(a, b)) {
    const { caller } = numbersOf(pair);
    if (pair.some((one) => one?.body === null))
      return { ...found, note: `Nothing more can be compared: a recording was full at ${nameOf(pair)}.` };
    const bare = pair.map((one) => one && withoutSettings(one)) as Pair;
    if (!found.request && !isSame(pair))
      found.request = requestChange(pair, last.get(caller), 'The first request that differs');
    if (!isSame(bare)) {
      const { a: inA, b: inB } = numbersOf(pair);
      if (found.request?.a === inA && found.request.b === inB) return found;
      return { ...found, messages: requestChange(bare, last.get(caller), 'The first whose messages differ') };
    }
    last.set(caller, found.request ? bare : pair);
    found.answer ??= answerChange(pair, decisions);
  }
  return {
    ...found,
    note: found.request
      ? 'Only settings differ: all messages are the same.'
      : 'Every model request is the same.',
  };
}
