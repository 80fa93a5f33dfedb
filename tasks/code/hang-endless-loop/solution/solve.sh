#!/bin/bash
set -euo pipefail
sed '/^export/,$d' wrap.mjs >edited
cat >>edited <<'JS'
export function wrap(text, width) {
  const lines = [];
  for (const piece of text.match(new RegExp(`\\S{1,${width}}`, 'g')) ?? []) {
    const fits = lines.length > 0 && lines.at(-1).length + 1 + piece.length <= width;
    lines.push(fits ? `${lines.pop()} ${piece}` : piece);
  }
  return lines;
}
JS
mv edited wrap.mjs
