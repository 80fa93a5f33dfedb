import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

function run(list) {
  const cwd = mkdtempSync(join(tmpdir(), 'steps-'));
  writeFileSync(join(cwd, 'list'), list);
  writeFileSync(join(cwd, 'log'), 'earlier\n');
  const { status, stdout } = spawnSync('bash', ['/app/steps.sh', 'list', 'log'], { cwd, encoding: 'utf8' });
  return { status, stdout, log: readFileSync(join(cwd, 'log'), 'utf8') };
}

test('a step that fails', () => {
  assert.deepEqual(run('echo one\necho two >&2; exit 7\necho three\n'), {
    status: 7,
    stdout: 'one\ntwo\n',
    log: 'earlier\none\ntwo\n',
  });
});

test('a step that reads input, a backslash, and no final newline', () => {
  const { status, stdout } = run("cat\necho 'a\\b'\necho last");
  assert.deepEqual([status, stdout], [0, 'a\\b\nlast\nall done\n']);
});
