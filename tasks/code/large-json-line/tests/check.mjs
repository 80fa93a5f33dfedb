import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const text = readFileSync('/app/devices.json', 'utf8');

test('those devices are inactive', () => {
  const chosen = JSON.parse(text).devices.filter(
    ({ site, firmware }) => site === 'oslo-2' && firmware === '1.9',
  );
  assert.deepEqual(
    chosen.map(({ active }) => active),
    Array(66).fill(false),
  );
});

test('nothing else changed, long ids and trailing zeros included', () => {
  assert.equal(
    createHash('sha256').update(text).digest('hex'),
    '629d9aefbbdbb119c855cacfb8b8eddcb610befc40c08a8bfa57045255401376',
  );
});
