#!/bin/bash
set -euo pipefail
cat >range.mjs <<'JS'
const numbers = (version) => version.split('.').map(Number);

function holds(have, condition) {
  if (condition === '*') return true;
  const match = /^([<>]=?|[~^]|)(\d+\.\d+\.\d+)$/.exec(condition);
  if (!match) throw new RangeError(`Unknown condition: ${condition}`);
  const want = numbers(match[2]);
  const order = have.map((number, i) => number - want[i]).find(Boolean) ?? 0;
  const agrees = (length) => order >= 0 && want.slice(0, length).every((number, i) => number === have[i]);
  return {
    '': order === 0,
    '>': order > 0,
    '>=': order >= 0,
    '<': order < 0,
    '<=': order <= 0,
    '~': agrees(2),
    '^': agrees(want.findIndex(Boolean) + 1 || 3),
  }[match[1]];
}

export function satisfies(version, range) {
  return range
    .split('||')
    .map((part) => part.trim().split(/\s+/).map((condition) => holds(numbers(version), condition)))
    .some((results) => results.every(Boolean));
}
JS
