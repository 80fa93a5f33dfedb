/** A file's content as UTF-8 chunks, however it was saved: gzipped or not, UTF-8 or UTF-16, BOM or none. */
import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, messageOf, UsageError } from '../../../src/util/errors.js';
import { LIMITS } from './limits.js';

type Chunks = AsyncIterable<Buffer>;
const CHUNK_BYTES = 256 * 1024;

/** Lets `choose` see the first bytes of a stream before anything reads it. */
async function* byStart(chunks: Chunks, choose: (start: string, all: Chunks) => Chunks): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  try {
    let head: Buffer = Buffer.alloc(0);
    while (head.length < 4) {
      const next = await iterator.next();
      if (next.done) break;
      head = Buffer.concat([head, next.value]);
    }
    const all = async function* (): Chunks {
      yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    };
    yield* choose(head.toString('hex', 0, 4), all());
  } finally {
    await iterator.return?.();
  }
}

function decompress(start: string, chunks: Chunks): Chunks {
  // A failure of either stream destroys the second, and so reaches whoever reads it.
  return start.startsWith('1f8b')
    ? pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : chunks;
}

async function* toUtf8(start: string, chunks: Chunks): Chunks {
  const wide = /^(fffe|..00)/.test(start) ? 'utf-16le' : /^(feff|00)/.test(start) ? 'utf-16be' : null;
  const decoder = wide && new TextDecoder(wide);
  let skip = start.startsWith('efbbbf') ? 3 : 0;
  for await (const chunk of chunks) {
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk.subarray(skip);
    skip = 0;
  }
}

function readFailure(path: string, error: unknown): UsageError {
  const code = codeOf(error) ?? '';
  if (code === 'Z_BUF_ERROR')
    return new UsageError(`${path} is truncated: its gzip stream ends early. Copy it again.`);
  if (code.startsWith('Z_')) return new UsageError(`${path} is a damaged gzip file. Copy it again.`);
  const cause = code === 'ENOENT' ? 'there is no such file' : messageOf(error);
  return new UsageError(`Cannot read ${path}: ${cause}. Check the path.`);
}

export async function* readChunks(path: string): Chunks {
  const tooLarge = new UsageError(
    `${path} is over the size limit of ${LIMITS.fileBytes / 1024 ** 3} GiB. Split it by task, and audit the parts.`,
  );
  try {
    if (statSync(path).size > LIMITS.fileBytes) throw tooLarge;
    const stored = createReadStream(path, { highWaterMark: CHUNK_BYTES });
    let total = 0;
    for await (const chunk of byStart(byStart(stored, decompress), toUtf8)) {
      if ((total += chunk.length) > LIMITS.fileBytes) throw tooLarge;
      yield chunk;
    }
  } catch (error) {
    throw error instanceof UsageError ? error : readFailure(path, error);
  }
}
