import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import * as lib from '/app/lib/index.mjs';

const ask = (...args) => JSON.parse(execFileSync(process.execPath, ['/app/main.mjs', ...args]));

test('only that function has a new name', () => {
  assert.deepEqual(Object.keys(lib), ['findAccount', 'getUserAgent', 'getUsers', 'greet', 'teamOf']);
  assert.match(readFileSync('/app/README.md', 'utf8'), /findAccount[^]*getUserAgent/);
});

test('the old name is gone', () => {
  const modules = ['index', 'users', 'greet', 'team'].map((name) => `lib/${name}.mjs`);
  for (const file of ['README.md', 'routes.json', ...modules]) {
    assert.doesNotMatch(readFileSync(`/app/${file}`, 'utf8'), /\bgetUser\b/, file);
  }
});

test('the routes answer as before', () => {
  assert.deepEqual(ask('/user', 'cy'), { name: 'cy', team: 'web', agent: 'curl' });
  assert.equal(ask('/users').length, 3);
  assert.equal(ask('/agent', 'ben'), 'Safari');
  assert.equal(ask('/greet', 'ada'), 'Hello, ada');
  assert.deepEqual(ask('/team', 'ada'), ['ada', 'ben']);
});
