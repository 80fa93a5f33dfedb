import { LRUCache } from 'lru-cache';

const MAX_KEPT_CHARS = 32 * 1024 * 1024;

/** Texts by id, in bounded memory. */
export const textCache = (): LRUCache<string, string> =>
  new LRUCache({ maxSize: MAX_KEPT_CHARS, sizeCalculation: (text) => text.length });
