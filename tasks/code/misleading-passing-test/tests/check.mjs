import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const signup = (email) =>
  execFileSync(process.execPath, ['/app/signup.mjs', email], { encoding: 'utf8' }).trim();

test('addresses that have an account', () => {
  assert.equal(signup('Ada@Example.com'), 'taken');
  assert.equal(signup('ben.ito@EXAMPLE.org'), 'taken');
});

test('a new address', () => assert.equal(signup('da@example.com'), 'welcome'));

test('the accounts are as they were', () => {
  const emails = JSON.parse(readFileSync('/app/accounts.json', 'utf8')).map(({ email }) => email);
  assert.deepEqual(emails, ['ada@example.com', 'Ben.Ito@example.org']);
});
