#!/bin/bash
set -euo pipefail
cat >csv.mjs <<'JS'
/** Returns the rows of `text`, each as an array of strings. */
export function parse(text) {
  const field = /(?:"((?:[^"]|"")*)"|(?!")([^,\n]*?))(,|\r?\n|$)/y;
  const rows = [];
  let row = [];
  while (field.lastIndex < text.length || row.length > 0) {
    const match = field.exec(text);
    if (!match) throw new SyntaxError('A quoted field is not closed.');
    row.push(match[2] ?? match[1].replaceAll('""', '"'));
    if (match[3] === ',') continue;
    rows.push(row);
    row = [];
  }
  return rows;
}
JS
