/**
 * Reads one large JSON object a piece at a time. It only finds where pieces end, and `JSON.parse` does the
 * rest, which is several times faster than a streaming parser written in JavaScript.
 * No message quotes the input, since the input can hold an API key.
 */
import { UsageError } from '../../src/util/errors.js';
import { type JsonObject, tryParse } from '../../src/util/json.js';
import { LIMITS } from './limits.js';

/** A top-level member, or one item of the list that is streamed. That list itself arrives as an empty one. */
export type Piece = { kind: 'member'; key: string; value: unknown } | { kind: 'item'; value: unknown };

/** The key of a member that announces a file which is one list. Its items follow. */
export const BARE_LIST = '[]';

const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const isBlank = (text: string): boolean => !/\S/.test(text);

export const GIVE_A_RESULT =
  'Give a Harbor job, ATIF trajectories, or the results of Terminal-Bench, tau2 or tau-bench.';

/** `what` is the format's name, such as "an Inspect log". */
export function unreadFormat(path: string, what: string): UsageError {
  return new UsageError(`${path} is ${what}, which audit does not read. ${GIVE_A_RESULT}`);
}

/** Python writes `NaN` and `Infinity`, which JSON lacks. They are read as `null`. */
export function parsePython(text: string): unknown {
  const value = tryParse(text);
  if (value !== undefined) return value;
  let inString = false;
  return tryParse(
    text.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
      if (token === '"') inString = !inString;
      return inString || token === '"' ? token : 'null';
    }),
  );
}

class Splitter {
  private place: 'before' | 'members' | 'items' | 'after-items' | 'after' = 'before';
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** Whether the piece being read follows a comma, and so cannot be empty. */
  private required = false;
  /** The piece being read, as far as it lay in earlier chunks. */
  private held: Buffer[] = [];
  private heldBytes = 0;
  private offset = 0;
  private isBare = false;

  constructor(
    private readonly name: string,
    private readonly listKey: string,
  ) {}

  *push(chunk: Buffer): Generator<Piece> {
    let start = 0;
    for (let at = this.nextMark(chunk, 0); at < chunk.length; at = this.nextMark(chunk, at + 1)) {
      const mark = chunk[at]!;
      const ended = this.endsPiece(mark, chunk.subarray(start, at));
      if (ended) {
        yield* this.finishPiece(this.take(chunk.subarray(start, at)), mark);
        start = at + 1;
      }
    }
    const rest = chunk.subarray(start);
    if (this.depth === 0 && !isBlank(rest.toString())) throw this.outsideObject(rest.toString());
    this.hold(rest);
  }

  end(): void {
    if (
      this.place === 'after' ||
      (this.isBare && this.place === 'after-items' && isBlank(Buffer.concat(this.held).toString()))
    )
      return;
    throw new UsageError(
      this.place === 'before'
        ? `${this.name} is empty. Copy it again, or remove it.`
        : `${this.name} is truncated: it ends in the middle of its JSON. Copy it again, or wait until it has been written.`,
    );
  }

  /** The index of the next bracket or comma that could end a piece, or the chunk's length. The hot loop. */
  private nextMark(chunk: Buffer, from: number): number {
    const level = this.place === 'items' ? 2 : 1;
    let { depth, inString } = this;
    let at = this.escaped ? from + 1 : from;
    for (; at < chunk.length; at++) {
      const byte = chunk[at];
      if (inString) {
        if (byte === BACKSLASH) at++;
        else if (byte === QUOTE) inString = false;
      } else if (byte === QUOTE) inString = true;
      else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        if (++depth > LIMITS.depth) throw this.tooDeep();
        if (depth <= 2 && level === 1) break;
      } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
        if (--depth < level) break;
      } else if (byte === COMMA && depth <= level) break;
    }
    this.depth = depth;
    this.inString = inString;
    this.escaped = at > chunk.length;
    return at;
  }

  /** Every mark ends a piece, but for the bracket that opens a member other than the streamed list. */
  private endsPiece(mark: number, tail: Buffer): boolean {
    if (this.place !== 'members' || (mark !== OPEN_LIST && mark !== OPEN_OBJECT)) return true;
    if (mark === OPEN_OBJECT || this.heldBytes + tail.length > 1024) return false;
    const label = Buffer.concat([...this.held, tail]).toString();
    return label.trim().replace(/\s*:$/, ':') === `"${this.listKey}":`;
  }

  private *finishPiece({ text, at }: { text: string; at: number }, mark: number): Generator<Piece> {
    const { place, required } = this;
    this.required = mark === COMMA;
    if (place === 'before' && mark === OPEN_LIST && isBlank(text)) {
      // From here on it is read as the streamed list of an object.
      [this.isBare, this.place, this.depth] = [true, 'items', 2];
      yield { kind: 'member', key: BARE_LIST, value: [] };
      return;
    }
    if (this.isBare && place === 'after-items') throw this.invalid(at);
    if (place === 'before' || place === 'after') {
      if (place === 'after' || mark !== OPEN_OBJECT || !isBlank(text)) throw this.outsideObject(text);
      this.place = 'members';
      return;
    }
    if (place === 'members' && mark === OPEN_LIST) {
      this.place = 'items';
      yield { kind: 'member', key: this.listKey, value: [] };
      return;
    }
    const closer = place === 'items' ? CLOSE_LIST : CLOSE_OBJECT;
    if (mark !== COMMA && mark !== closer) throw this.invalid(at);
    if (place === 'items') this.place = mark === COMMA ? 'items' : 'after-items';
    else this.place = mark === COMMA ? 'members' : 'after';

    if (isBlank(text)) {
      if (place !== 'after-items' && (required || mark === COMMA)) throw this.invalid(at);
      return;
    }
    const value = parsePython(place === 'items' ? text : `{${text}}`);
    if (value === undefined || place === 'after-items') throw this.invalid(at);
    if (place === 'items') yield { kind: 'item', value };
    else
      for (const [key, item] of Object.entries(value as JsonObject))
        yield { kind: 'member', key, value: item };
  }

  private hold(bytes: Buffer): void {
    this.held.push(bytes);
    this.heldBytes += bytes.length;
    if (this.heldBytes <= LIMITS.valueBytes) return;
    throw new UsageError(
      `${this.name} has a value (from byte ${this.offset}) over the size limit of ${LIMITS.valueBytes / 1024 ** 2} MiB ` +
        'for one simulation or top-level field. Remove it, and audit the rest.',
    );
  }

  private take(tail: Buffer): { text: string; at: number } {
    this.hold(tail);
    const piece = { text: Buffer.concat(this.held).toString(), at: this.offset };
    this.offset += this.heldBytes + 1;
    this.held = [];
    this.heldBytes = 0;
    return piece;
  }

  private outsideObject(text: string): UsageError {
    if (this.place === 'after') {
      return new UsageError(
        `${this.name} is not one JSON object: more follows the first (JSON Lines?). ${GIVE_A_RESULT}`,
      );
    }
    if (text.startsWith('version https://git-lfs')) {
      return new UsageError(`${this.name} is a Git LFS pointer, not the file itself. Run git lfs pull.`);
    }
    if (text.startsWith('PK')) {
      const isInspect = /\.eval$/i.test(this.name) || /header\.json|_journal\//.test(text);
      return isInspect
        ? unreadFormat(this.name, 'an Inspect log')
        : new UsageError(`${this.name} is a zip archive. Unpack it first.`);
    }
    return new UsageError(
      `${this.name} is not a result file: it is not a JSON object. Repair it if it should be one. ${GIVE_A_RESULT}`,
    );
  }

  private invalid(at: number): UsageError {
    return new UsageError(
      `${this.name} is not valid JSON in the value from byte ${at}. Repair or replace the file.`,
    );
  }

  private tooDeep(): UsageError {
    return new UsageError(
      `${this.name} is nested deeper than the limit of ${LIMITS.depth} levels, which no result file is. Check the file.`,
    );
  }
}

/** The pieces of the JSON object in `chunks`, in order. `name` names it in messages. */
export async function* splitObject(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  name: string,
  listKey: string,
): AsyncGenerator<Piece> {
  const splitter = new Splitter(name, listKey);
  for await (const chunk of chunks) yield* splitter.push(chunk);
  splitter.end();
}
