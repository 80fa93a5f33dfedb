import type { Readable } from 'node:stream';

const HEAD_BYTES = 16 * 1024;
const TAIL_BYTES = 48 * 1024;

/** Keeps the start and the end of a stream, where a traceback is, in fixed space. Returns a reader. */
export function capture(stream: Readable): () => string {
  let kept: Buffer | undefined;
  let total = 0;
  stream.on('error', () => {});
  stream.on('data', (chunk: Buffer) => {
    kept ??= Buffer.allocUnsafe(HEAD_BYTES + TAIL_BYTES);
    const fitted = total < kept.length ? chunk.copy(kept, total) : 0;
    const rest = chunk.subarray(fitted).subarray(-TAIL_BYTES);
    if (rest.length > 0) {
      kept.copyWithin(HEAD_BYTES, HEAD_BYTES + rest.length);
      rest.copy(kept, kept.length - rest.length);
    }
    total += chunk.length;
  });
  return () => {
    if (kept === undefined) return '';
    if (total <= kept.length) return kept.toString('utf8', 0, total);
    const gap = `\n[${total - kept.length} bytes left out]\n`;
    return kept.toString('utf8', 0, HEAD_BYTES) + gap + kept.toString('utf8', HEAD_BYTES);
  };
}
