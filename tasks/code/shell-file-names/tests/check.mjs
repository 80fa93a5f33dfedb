import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

function backUp(names) {
  const cwd = mkdtempSync(join(tmpdir(), 'backup-'));
  mkdirSync(join(cwd, 'my notes/folder.txt'), { recursive: true });
  for (const name of names) writeFileSync(join(cwd, 'my notes', name), name);
  const stdout = execFileSync('bash', ['/app/backup.sh', 'my notes', 'old copies/may'], {
    cwd,
    encoding: 'utf8',
  });
  const to = join(cwd, 'old copies/may');
  return [
    stdout,
    readdirSync(to)
      .sort()
      .map((name) => [name, readFileSync(join(to, name), 'utf8')]),
  ];
}

test('awkward names', () => {
  const names = ['*.txt', '-n.txt', '.hidden.txt', 'a  b.txt', 'plain.txt'];
  const copies = names.map((name) => [`${name}.bak`, name]);
  assert.deepEqual(backUp([...names, 'photo.png', 'folder.txt/inner.txt']), ['copied 5\n', copies]);
});

test('nothing to copy', () => assert.deepEqual(backUp([]), ['copied 0\n', []]));
