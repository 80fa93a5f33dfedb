import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const run = (...args) => {
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 15_000 });
  return [status, stdout];
};

test('heartbeats stop on close, and the report ends by itself', () => {
  const user = `
    import { setTimeout as wait } from 'node:timers/promises';
    import { Client } from '/app/client.mjs';
    const client = new Client(5);
    await wait(100);
    client.close();
    const sent = client.heartbeats;
    await wait(50);
    console.log(sent > 0, client.heartbeats === sent);
    process.exit();`;
  assert.deepEqual(run('--input-type=module', '-e', user), [0, 'true true\n']);
  assert.deepEqual(run('/app/report.mjs', 'north', 'south'), [0, 'north: 200\nsouth: 45\n']);
  assert.deepEqual(run('/app/report.mjs', 'west', 'east'), [1, 'west: no region west\neast: 0\n']);
});

test('process.exit is not called', () => {
  for (const file of ['client.mjs', 'report.mjs']) {
    assert.doesNotMatch(readFileSync(`/app/${file}`, 'utf8'), /^(?!\s*(\/\/|\/?\*)).*process\.exit\(/m);
  }
});
