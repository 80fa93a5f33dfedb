#!/bin/bash
set -euo pipefail
node --input-type=module - <<'JS'
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';

const server = spawn(process.execPath, ['server.mjs']);
try {
  const [address] = /http\S+/.exec(await once(server.stdout, 'data'));
  const items = [];
  for (let next = '/items'; next !== null; ) {
    const page = await (await fetch(address + next)).json();
    items.push(...page.items);
    next = page.next;
  }
  writeFileSync('items.json', JSON.stringify(items));
} finally {
  server.kill();
}
JS
