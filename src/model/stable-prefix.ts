/**
 * Where a loop's `/choose` prompts stop being alike. A context is one text, and some providers cache only up to a
 * marked place, so without a mark there the policy would be paid for again whenever the conversation grows.
 */
import { LRUCache } from 'lru-cache';
import type { ModelRequest } from './request.js';

/** Prompts that differ sooner are of different kinds. No provider caches less. */
const HEAD_CHARS = 1000;
const MAX_KINDS = 256;

export class StablePrefixes {
  /** The lines with which every prompt of one cell and kind has begun. */
  private readonly common = new LRUCache<string, string[]>({ max: MAX_KINDS });

  /** How much of the request's first message is common to the cell's prompts so far. */
  lengthIn({ messages: [first] }: ModelRequest, cell: number): number {
    const text = first?.role === 'system' ? first.text : '';
    const kind = `${cell} ${text.slice(0, HEAD_CHARS)}`;
    const lines = text.split(/(?<=\n)/);
    const before = this.common.get(kind) ?? lines;
    const differing = before.findIndex((line, index) => line !== lines[index]);
    const common = differing < 0 ? before : before.slice(0, differing);
    this.common.set(kind, common);
    return common.join('').length;
  }
}
