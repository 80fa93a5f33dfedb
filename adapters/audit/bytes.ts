/** A result file, gzipped or not, as chunks of UTF-8. */
import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { decoderFor } from '../../src/store/files.js';
import { codeOf, messageOf, UsageError } from '../../src/util/errors.js';
import { LIMITS } from './limits.js';

type Chunks = AsyncIterable<Buffer>;
const CHUNK_BYTES = 256 * 1024;
const GZIP_MAGIC = '1f8b';

async function openUnzipped(path: string): Promise<Chunks> {
  const stored = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  await once(stored, 'readable');
  const head = stored.read() as Buffer | null;
  stored.unshift(head);
  if (head?.toString('hex', 0, 2) !== GZIP_MAGIC) return stored;
  // A failure of either stream destroys the second, and so reaches whoever reads it.
  return pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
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
    let total = 0;
    let decoder: ReturnType<typeof decoderFor> | undefined;
    for await (const chunk of await openUnzipped(path)) {
      if ((total += chunk.length) > LIMITS.fileBytes) throw tooLarge;
      yield Buffer.from((decoder ??= decoderFor(chunk)).decode(chunk, { stream: true }));
    }
  } catch (error) {
    throw error instanceof UsageError ? error : readFailure(path, error);
  }
}
