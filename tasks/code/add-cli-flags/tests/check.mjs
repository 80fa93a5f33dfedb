import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

const file = join(mkdtempSync(join(tmpdir(), 'words-')), 'input.txt');
writeFileSync(file, 'Pear fig pear, apple fig PEAR date.');
const words = (...args) => spawnSync(process.execPath, ['/app/words.mjs', ...args], { encoding: 'utf8' });

test('no options', () => assert.equal(words(file).stdout, '3\tpear\n2\tfig\n1\tapple\n1\tdate\n'));

test('--top', () => {
  assert.equal(words('--top', '2', file).stdout, '3\tpear\n2\tfig\n');
  assert.equal(words(file, '--top', '10').stdout, words(file).stdout);
});

test('--json', () => {
  assert.equal(JSON.parse(words('--json', file).stdout).length, 4);
  assert.deepEqual(JSON.parse(words('--top', '1', file, '--json').stdout), [{ word: 'pear', count: 3 }]);
});

test('a bad N', () => {
  for (const value of [[], ['0'], ['-1'], ['1.5'], ['2x']]) {
    const { status, stdout, stderr } = words(file, '--top', ...value);
    assert.deepEqual([status, stdout, stderr !== ''], [2, '', true], `--top ${value}`);
  }
});
