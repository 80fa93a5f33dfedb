import type { Readable } from 'node:stream';

const HEAD_BYTES = 16 * 1024;
const TAIL_BYTES = 48 * 1024;

/** Keeps the start and the end of some output, where a traceback is, in fixed space. */
export class Excerpt {
  private kept?: Buffer;
  private total = 0;

  add(chunk: Buffer): void {
    const kept = (this.kept ??= Buffer.allocUnsafe(HEAD_BYTES + TAIL_BYTES));
    const fitted = this.total < kept.length ? chunk.copy(kept, this.total) : 0;
    const rest = chunk.subarray(fitted).subarray(-TAIL_BYTES);
    if (rest.length > 0) {
      kept.copyWithin(HEAD_BYTES, HEAD_BYTES + rest.length);
      rest.copy(kept, kept.length - rest.length);
    }
    this.total += chunk.length;
  }

  text(): string {
    const { kept, total } = this;
    if (kept === undefined) return '';
    if (total <= kept.length) return kept.toString('utf8', 0, total);
    const gap = `\n[${total - kept.length} bytes left out]\n`;
    return kept.toString('utf8', 0, HEAD_BYTES) + gap + kept.toString('utf8', HEAD_BYTES);
  }
}

/** Returns a reader of the stream's excerpt so far. */
export function capture(stream: Readable): () => string {
  const excerpt = new Excerpt();
  stream.on('error', () => {});
  stream.on('data', (chunk: Buffer) => excerpt.add(chunk));
  return () => excerpt.text();
}
