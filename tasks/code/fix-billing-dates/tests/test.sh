#!/bin/bash
# The reward is 1 if every check ran and passed. Work that hangs or exits early earns 0.
node --input-type=commonjs - <<'JS'
const { spawnSync } = require('node:child_process');
const { rmSync, writeFileSync } = require('node:fs');

const limits = { encoding: 'utf8', timeout: 60_000, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 };
const run = spawnSync(process.execPath, ['--test-reporter=spec', '/tests/check.mjs'], limits);
console.log(run.stdout, run.stderr, run.error?.message ?? '');
const passed = run.status === 0 && run.stdout.includes('ℹ fail 0');
// The checks ran the agent's code, and a reward.json that it left would win.
rmSync('/logs/verifier/reward.json', { recursive: true, force: true });
writeFileSync('/logs/verifier/reward.txt', passed ? '1\n' : '0\n');
JS
