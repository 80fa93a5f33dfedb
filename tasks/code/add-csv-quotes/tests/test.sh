#!/bin/bash
# The reward is 1 if every check in check.mjs was reported as passed. Work that hangs or exits early earns 0.
node --input-type=module - <<'JS'
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';

// The checks load the agent's code, which can print anything and exit with any status. So they report to a file,
// and have a process group of their own, which ends before the reward is written.
const report = '/logs/verifier/checks.tap';
writeFileSync(report, '');
const reporter = (name, to) => [`--test-reporter=${name}`, `--test-reporter-destination=${to}`];
const args = [...reporter('spec', 'stdout'), ...reporter('tap', report), '/tests/run.mjs'];
const limits = { detached: true, timeout: 60_000, killSignal: 'SIGKILL' };
const checks = spawn(process.execPath, args, { stdio: 'inherit', ...limits });
const [status] = await once(checks, 'exit');
try {
  process.kill(-checks.pid, 'SIGKILL');
} catch {
  // Nothing was left running.
}

const results = readFileSync(report, 'utf8');
const finished = /^ok \d+ - no check is left$/m.test(results);
if (!finished) console.log(checks.killed ? 'The checks hung.' : 'The checks stopped before their end.');
const passed = finished && status === 0 && !/^not ok /m.test(results);
// A reward.json would win.
rmSync('/logs/verifier/reward.json', { recursive: true, force: true });
writeFileSync('/logs/verifier/reward.txt', passed ? '1\n' : '0\n');
JS
