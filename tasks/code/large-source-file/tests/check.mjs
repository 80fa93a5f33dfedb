import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as tariffs from '/app/tariffs.mjs';

const source = readFileSync('/app/tariffs.mjs', 'utf8');

test('zone 412', () => {
  assert.equal(tariffs.zone412(25), 242 * 25);
  assert.equal(tariffs.zone412(26), 242 * 26 + 450);
});

test('zone 587', () => assert.equal(tariffs.zone587(31), 172 * 31 + 450));

test('the other tariffs are untouched', () => {
  const others = source.split('\n\n').filter((block) => !/function zone(412|587)\(/.test(block));
  const digest = createHash('sha256').update(others.join('\n\n').trimEnd()).digest('hex');
  assert.equal(digest, '940ab9ba0f99ad88e8d17e2e31caa8b966687ee1536bb5b2f92c8338df3b5e8f');
});
