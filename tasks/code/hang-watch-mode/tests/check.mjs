import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

test('the tokens', () => {
  const tokens = JSON.parse(readFileSync('/app/tokens.json', 'utf8'));
  assert.deepEqual(tokens, { text: '#1c1c1c', accent: '#0a7d55', radius: '6px', gap: '12px' });
});

test('the theme was built from them', () => {
  const rules = ':root {\n  --text: #1c1c1c;\n  --accent: #0a7d55;\n  --radius: 6px;\n  --gap: 12px;\n}\n';
  const stamp = createHash('sha256').update(rules).digest('hex').slice(0, 12);
  const theme = readFileSync('/app/theme.css', 'utf8');
  assert.ok(theme.endsWith(`Stamp ${stamp} */\n${rules}`), theme);
});
