import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedReference, REFERENCE } from './reference.js';

test('the reference lists the commands and settings of today (npm run docs rewrites it)', async () => {
  const page = readFileSync(REFERENCE, 'utf8');
  expect(page).toBe(await generatedReference());
  expect(page).toContain('`--min-free-memory <mib>`');
  expect(page).toContain('`--junit <file>`');
});
