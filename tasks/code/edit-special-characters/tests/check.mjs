import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

test('the text arrived unchanged', () => {
  const lines = [
    "echo \"$HOME\" '$&' `date` $$ $1 $'\\n'",
    'EOF',
    'C:\\new\\table\\\\u00e9 100%s &amp; <b>',
    '“naïve” → {{x}} ${y} !!',
  ];
  const expected = ['## loops', 'TODO', '', '## quoting', ...lines, '', '## traps', 'TODO'];
  assert.deepEqual(readFileSync('/app/snippets.txt', 'utf8').replace(/\n$/, '').split('\n'), expected);
});
