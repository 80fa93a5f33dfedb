// Usage: node words.mjs FILE
import { readFileSync } from 'node:fs';

const text = readFileSync(process.argv[2], 'utf8').toLowerCase();
const counts = new Map();
for (const word of text.match(/[a-z']+/g) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);

const entries = [...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
for (const [word, count] of entries) console.log(`${count}\t${word}`);
