#!/bin/bash
set -euo pipefail
cat >words.mjs <<'JS'
// Usage: node words.mjs [--top N] [--json] FILE
import { readFileSync } from 'node:fs';

const args = process.argv.slice(2);
const at = args.indexOf('--top');
const top = at < 0 ? Infinity : Number(args.splice(at, 2)[1]);
if (at >= 0 && !(Number.isInteger(top) && top >= 1)) {
  console.error('--top needs a whole number of at least 1.');
  process.exit(2);
}

const text = readFileSync(args.find((arg) => arg !== '--json'), 'utf8').toLowerCase();
const counts = new Map();
for (const word of text.match(/[a-z']+/g) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);

const entries = [...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)).slice(0, top);
if (args.includes('--json')) console.log(JSON.stringify(entries.map(([word, count]) => ({ word, count }))));
else for (const [word, count] of entries) console.log(`${count}\t${word}`);
JS
