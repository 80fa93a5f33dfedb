import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const section = (name, ...retries) => [
  `[${name}]`,
  '\tport = 2525',
  '\ttimeout = 30 ',
  ...retries,
  '\tlog = C:\\logs\\new',
];

test('only those lines changed', () => {
  const lines = [
    '\uFEFF; Zürich office',
    ...section('mail', '\tretries = 3'),
    ...section('mail.staging.old', '\tretries = 3'),
    ...section('mail.staging', '\tretries = 5', '\tverify = yes'),
    ...section('fax.staging', '\tretries = 3'),
  ];
  assert.equal(readFileSync('/app/services.ini', 'utf8'), lines.join('\r\n'));
});
