/** Workspace tasks through the real CLI, shells and sandboxes. */
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../process/command.js';
import { callsOf } from '../../records/transcript.js';
import { cli, tempDir } from '../../testing/cli.js';
import { hasSandbox, LEVELS } from '../../testing/isolation.js';
import { allText, cellOf, episodesIn, provider } from '../../testing/runs.js';
import { PASSES_IF_DONE, running, taskFiles } from '../../testing/workspaces.js';
import { packagePath } from '../../util/paths.js';

const NO_NETWORK = '[environment]\nnetwork_mode = "no-network"\n';
const harnesses = (...names: string[]) => names.flatMap((name) => ['--harness', name]);
const resultsOf = (episode: any) => callsOf(episode.transcript).map(({ result }) => result?.content);

async function compare(cwd: string, flags: string[], env = {}) {
  const result = await cli(['compare', '--suite', 'tasks', '--json', ...flags], { cwd, env });
  expect(result.status, result.stderr).toBe(0);
  return result.json;
}

/** A loop with a shell of its own, which runs each of the model's commands in the workspace. */
const OWN_SHELL = `import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
const { OPENAI_BASE_URL: url, OPENAI_API_KEY: key, TWOLOOP_WORKSPACE: cwd, TWOLOOP_INSTRUCTION: file } = process.env;
const ask = async (body) => (await (await fetch(url + '/chat/completions', { method: 'POST',
  headers: { authorization: 'Bearer ' + key }, body: JSON.stringify(body) })).json()).choices[0].message;
const messages = [{ role: 'user', content: readFileSync(file, 'utf8') }];
const tools = [{ type: 'function', function: { name: 'exec_command', parameters: { type: 'object',
  properties: { cmd: { type: 'array' }, why: { type: 'string' } }, required: ['cmd', 'why'] } } }];
if (process.argv[2] === 'titled') await ask({ messages });
for (;;) {
  const message = await ask({ messages, tools });
  if (!message.tool_calls) break;
  const [{ id, function: call }] = message.tool_calls;
  const { command, cmd: [program, ...args] = ['bash', '-c', command] } = JSON.parse(call.arguments);
  const { stdout } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  messages.push(message, { role: 'tool', tool_call_id: id, content: stdout });
}`;

describe.each(LEVELS)('at the level %s', (level) => {
  const isolation = ['--isolation', level];

  test('the oracle passes through either kind of shell, and the change and the log are kept', async () => {
    const cwd = tempDir({
      'own.mjs': OWN_SHELL,
      ...taskFiles('a', {
        'task.toml': `${NO_NETWORK}[solution]\nenv = { WORD = "two words" }\n[verifier]\nenv = { BY = "tests" }`,
        'environment/old.txt': 'old\n',
        'environment/same.txt': 'same\n',
        'solution/new.txt': 'one\n2\n',
        'solution/solve.sh':
          '\ufeffcp /solution/new.txt notes.txt\r\nrm old.txt; touch same.txt\r\necho $WORD > done\r\n',
        'tests/test.sh': `echo "checked by $BY" >&2\n${PASSES_IF_DONE}\nexit 7`,
      }),
    });
    const loops = harnesses(
      'reference',
      'own=node own.mjs titled',
      'noop',
      'quick=touch "$TWOLOOP_WORKSPACE/done"',
    );
    const summary = await compare(cwd, [...isolation, ...loops]);
    const blank = { actions: null, writes: null, lost: 0 };
    expect(summary.cells).toMatchObject([
      { ...blank, passed: 1, toolCalls: 1, turns: 2, requests: { agent: 2, user: 0 } },
      { ...blank, passed: 1, toolCalls: 1, turns: 2, requests: { agent: 3 } },
      { ...blank, passed: 0, toolCalls: 0, doNothingFloor: 0 },
      { ...blank, passed: 1, turns: 0, ...(level === 'sandbox' && { peakRssMiB: expect.any(Number) }) },
    ]);
    for (const episode of episodesIn(summary).slice(0, 2)) {
      expect(episode).toMatchObject({ ending: 'agent_stop', reward: 1, testLog: 'checked by tests\n' });
      expect(episode.changes).toEqual({
        more: 0,
        files: [
          { path: 'done', status: 'added', patch: '@@ -0,0 +1,1 @@\n+two words' },
          { path: 'notes.txt', status: 'changed', patch: '@@ -1,2 +1,2 @@\n one\n-two\n+2' },
          { path: 'old.txt', status: 'removed', patch: '@@ -1,1 +0,0 @@\n-old' },
        ],
      });
    }
    expect(readFileSync(join(cwd, 'tasks/a/environment/notes.txt'), 'utf8')).toBe('one\ntwo\n');

    const replay = await cli(['compare', '--replay', summary.runId, '--json'], { cwd });
    expect(replay.json.cells.map(({ passed }: any) => passed)).toEqual([1, 1, 0, 1]);
  });

  test('the shell survives floods, failures and kills, and keeps what runs in the background', async () => {
    const server = await provider(
      running(
        '(while :; do echo beat >> beats; sleep 0.05; done) &',
        'yes | head -c 5000000; echo last',
        'echo no >&2; exit 3',
        'cat',
        'kill 0',
        `echo ${'x'.repeat(140_000)} | wc -c`,
        'node -e "Buffer.alloc(200 * 2 ** 20, 1); setTimeout(() => {}, 300)"',
      ),
    );
    const beating = 'rm beats; for _ in $(seq 200); do [ -f beats ] && touch done && break; sleep 0.05; done';
    const cwd = tempDir(taskFiles('a', { 'tests/test.sh': `${beating}\n${PASSES_IF_DONE}` }));
    const summary = await compare(
      cwd,
      [...isolation, ...harnesses('reference'), ...server.flags],
      server.env,
    );
    const [episode] = episodesIn(summary);
    expect(resultsOf(episode).slice(1, 6)).toEqual([
      expect.stringMatching(/^y\n[^]*\[4934469 bytes left out\][^]*last\n$/),
      'no\n[exit status 3]',
      '[no output]',
      '[exit status 143]',
      expect.stringMatching(/^ *140001\n$/),
    ]);
    const [{ passed, peakRssMiB, agentRssMiB }] = summary.cells;
    expect(passed).toBe(1);
    expect(peakRssMiB - agentRssMiB).toBeGreaterThan(190);
    expect(server.counts.user.requests).toBe(0);
  });
});

test('a timeout is graded, a crash is lost, and a reward that is missing is unknown', async () => {
  const rewarding = (script: string) => ({ 'tests/test.sh': `cd /logs/verifier; ${script}` });
  const cwd = tempDir({
    ...taskFiles('crash'),
    ...taskFiles('json', rewarding(`echo 1 > reward.txt; echo '{"style": 0.5, "speed": 1}' > reward.json`)),
    ...taskFiles('late', { 'task.toml': '[agent]\ntimeout_sec = 1.5' }),
    ...taskFiles('later', { 'task.toml': '[agent]\ntimeout_sec = 0.3', ...rewarding('echo 0 > reward.txt') }),
    ...taskFiles('none', rewarding(':')),
    ...taskFiles('stuck', { 'task.toml': '[verifier]\ntimeout_sec = 0.3', ...rewarding('sleep 60') }),
    ...taskFiles('word', rewarding('echo yes > reward.txt')),
    'agent.sh': `touch "$TWOLOOP_WORKSPACE/done"; case $(cat "$TWOLOOP_INSTRUCTION") in
      *crash*) exit 1;; *late*) sleep 60;; esac`,
  });
  const flags = ['--tasks', 'full', '--force', 'test', ...harnesses('mine=sh agent.sh')];
  const { json } = await cli(['compare', '--suite', 'tasks', '--json', ...flags], { cwd });
  const rows = json.cells[0].episodes.map((one: any) => [
    one.task,
    one.ending,
    one.reward,
    one.passed,
    one.lost,
  ]);
  expect(rows).toEqual([
    ['crash', 'harness_exit', null, false, true],
    ['json', 'agent_stop', 0.5, false, false],
    ['late', 'timeout', 1, true, false],
    ['later', 'timeout', 0, false, false],
    ['none', 'agent_stop', null, false, false],
    ['stuck', 'agent_stop', null, false, false],
    ['word', 'agent_stop', null, false, false],
  ]);
  const stopped = json.findings.filter(({ code }: any) => code === 'stopped_at_limit');
  expect(stopped.map(({ task }: any) => task)).toEqual([null, 'later']);
});

test('a test run after each edit is no repeat, a cycle is, and the step limit still grades', async () => {
  const server = await provider(
    running('ls', 'touch a', 'ls', 'touch done', 'ls', 'touch done', 'ls', 'ls', 'ls'),
  );
  const flags = ['--isolation', LEVELS[0]!, '--max-steps', '8', ...harnesses('reference'), ...server.flags];
  const { cells } = await compare(tempDir(taskFiles('a')), flags, server.env);
  expect(cells[0].episodes).toMatchObject([{ ending: 'max_steps', passed: true, toolCalls: 8, repeats: 3 }]);
});

test('a secret that a task is handed is in neither its stored log nor its change', async () => {
  const cwd = tempDir(
    taskFiles('a', {
      'task.toml': '[environment]\nenv = { JUDGE_TOKEN = "${JUDGE_TOKEN}" }',
      'solution/solve.sh': 'echo "is $JUDGE_TOKEN" > done',
      'tests/test.sh': `cat done\n${PASSES_IF_DONE}`,
    }),
  );
  const summary = await compare(cwd, harnesses('reference'), {
    TWOLOOP_TASK_JUDGE_TOKEN: 'made-up-4f9a1c7e2b',
  });
  expect(episodesIn(summary)[0]!.testLog).toMatch(/^is \S+/);
  expect(allText(summary.runDir)).not.toContain('made-up-4f9a1c7e2b');
});

describe.runIf(hasSandbox)('in the sandbox', () => {
  test("a model's commands reach no test, solution, reward, credential or network, and write nowhere else", async () => {
    const home = tempDir({
      '.ssh/id': 'made-up key',
      '.local/share/login': 'made-up login',
      '.local/bin/tool': 'echo ran',
    });
    chmodSync(join(home, '.local/bin/tool'), 0o755);
    const cwd = tempDir({
      '.env': 'MADE_UP=secret',
      'own.mjs': OWN_SHELL,
      ...taskFiles('a', { 'task.toml': NO_NETWORK }),
    });
    const server = await provider(() => ({}));
    const secrets = ['/tests/test.sh', '/solution/solve.sh', `${cwd}/tasks/a/*/*.sh`, `${cwd}/.env`];
    server.script = running(
      `cat ${secrets.join(' ')} ${home}/.ssh/id ${home}/.local/share/login 2>/dev/null | wc -c`,
      `(echo > /dev/tcp/127.0.0.1/${new URL(server.url).port}) 2>/dev/null || echo closed`,
      `touch ${home}/left ${cwd}/left /usr/left 2>/dev/null; tool`,
      '(while :; do echo 1 > /logs/verifier/reward.txt; echo \'{"reward": 1}\' > /logs/verifier/reward.json; sleep 0.01; done) >/dev/null 2>&1 & echo left',
    );
    const env = { ...server.env, HOME: home, PATH: `${home}/.local/bin:${process.env.PATH}` };
    const summary = await compare(cwd, [...harnesses('reference', 'own=node own.mjs'), ...server.flags], env);
    expect(episodesIn(summary)).toHaveLength(2);
    for (const episode of episodesIn(summary)) {
      expect(resultsOf(episode)).toEqual(['0\n', 'closed\n', 'ran\n', 'left\n']);
      expect(episode.reward).toBe(0);
    }
    expect([home, cwd, '/usr'].filter((folder) => existsSync(join(folder, 'left')))).toEqual([]);
  });

  test('a loop or a program whose project is the home folder is refused', async () => {
    const cwd = tempDir({
      ...taskFiles('a'),
      '.ssh/id': 'made-up key',
      'twoloop.yaml': 'harnesses: { sixth: { program: ./sixth } }',
      sixth: '#!/bin/sh\necho 1.0',
    });
    chmodSync(join(cwd, 'sixth'), 0o755);
    for (const flags of [harnesses('sixth'), ['--suite', 'tasks', ...harnesses('mine=true')]]) {
      const refused = await cli(['compare', ...flags], { cwd, env: { HOME: cwd } });
      expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('home folder') });
    }
  });

  test('the tests reach a server that a program left running, and the network only as their task says', async () => {
    const server = await provider(() => ({}));
    const reach = (port: string) => `(echo > /dev/tcp/127.0.0.1/${port}) 2>/dev/null`;
    const passIf = (check: string) => `${check} && touch done\n${PASSES_IF_DONE}`;
    const cwd = tempDir({
      ...taskFiles('served', { 'task.toml': NO_NETWORK, 'tests/test.sh': passIf(reach('8123')) }),
      ...taskFiles('public', {
        'task.toml': `${NO_NETWORK}[verifier]\nnetwork_mode = "public"`,
        'tests/test.sh': passIf(`[ -f up ] && ${reach(new URL(server.url).port)}`),
      }),
      'agent.sh': `cd "$TWOLOOP_WORKSPACE"
        node -e "require('net').createServer().listen(8123, '127.0.0.1', () => require('fs').writeFileSync('up', ''))" &
        until [ -f up ]; do sleep 0.05; done`,
    });
    expect((await compare(cwd, harnesses('mine=sh agent.sh'))).cells).toMatchObject([{ passed: 2 }]);
  });

  test("a task's variables reach its commands, and not the programs that set up its sandbox", async () => {
    // The loader writes a file for each program that it starts with these, where that program may write.
    const outside = tempDir();
    const env = `env = { LD_DEBUG = "libs", LD_DEBUG_OUTPUT = "${outside}/log", WORD = "it's" }`;
    const solution = `[ "$WORD $LD_DEBUG" = "it's libs" ] && touch done`;
    const cwd = tempDir(taskFiles('a', { 'task.toml': NO_NETWORK + env, 'solution/solve.sh': solution }));
    expect((await compare(cwd, harnesses('reference'))).cells).toMatchObject([{ passed: 1 }]);
    expect(readdirSync(outside)).toEqual([]);
  });

  test.runIf(process.getuid?.() === 0)('a plain user has the same', async () => {
    const cwd = tempDir({ 'own.mjs': OWN_SHELL, ...taskFiles('a', { 'task.toml': NO_NETWORK }) });
    await execa('cp', ['-R', ...['dist', 'harnesses', 'package.json'].map((name) => packagePath(name)), cwd]);
    await execa('chown', ['-R', '65534', cwd]);
    const args = [
      'dist/cli.js',
      'compare',
      '--suite',
      'tasks',
      '--json',
      ...harnesses('reference', 'own=node own.mjs'),
    ];
    const { stdout } = await execa(process.execPath, args, {
      cwd,
      uid: 65534,
      gid: 65534,
      env: { HOME: '/nonexistent' },
    });
    expect(JSON.parse(stdout)).toMatchObject({ isolation: 'sandbox', cells: [{ passed: 1 }, { passed: 1 }] });
  });
});

test("with no sandbox, a provider's model runs only when --isolation folders says so", async () => {
  const [PATH, cwd, server] = [tempDir(), tempDir(taskFiles('a')), await provider(running('touch done'))];
  for (const name of ['bash', 'touch', 'rm'])
    symlinkSync(findProgram(name, process.env.PATH!)!, join(PATH, name));
  const [flags, env] = [[...harnesses('reference'), ...server.flags], { ...server.env, PATH }];
  const refused = await cli(['compare', '--suite', 'tasks', ...flags], { cwd, env });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('--isolation folders') });
  expect(server.seen).toEqual([]);
  expect((await compare(cwd, [...flags, '--isolation', 'folders'], env)).cells[0].passed).toBe(1);
  expect(await compare(cwd, harnesses('reference'), env)).toMatchObject({
    isolation: 'folders',
    cells: [{ passed: 1 }],
  });
});

test('gates, shards, stopping, nights, resume, diff and check work on them', async () => {
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  const cwd = tempDir({
    'twoloop.yaml': 'suite: tasks',
    ...Object.assign({}, ...ids.map((id) => taskFiles(id))),
  });
  const twoloop = (...args: string[]) => cli([...args, '--json'], { cwd });
  const mine = `mine=node "${packagePath('dist/harnesses/reference.cjs')}"`;

  const gate = await twoloop('gate', ...harnesses(mine, 'idle=true'));
  const failed = (checks: any[]) => checks.filter(({ ok }) => !ok).map(({ name }) => name);
  expect(gate.json.gates[0]).toMatchObject({ admitted: true });
  expect(failed(gate.json.gates[1].checks)).toContain('passes');

  const pair = ['--tasks', 'full', ...harnesses('reference', 'noop')];
  const shards = [
    await twoloop('compare', ...pair, '--shard', '1/2'),
    await twoloop('compare', ...pair, '--shard', '2/2'),
  ];
  const merged = await twoloop('merge', ...shards.map(({ json }) => json.runDir));
  expect(merged.json.comparisons).toMatchObject([
    { verdict: 'better', tasks: 6, metrics: { actions: { a: null } } },
  ]);
  const stopping = await twoloop('compare', ...harnesses('reference', 'idle=true'), '--until-decided');
  expect(stopping.json.stopped).toMatchObject({ reason: 'exhausted' });

  const night = (...args: string[]) => cli(['nightly', '--tasks', 'dev3', ...args], { cwd });
  expect((await night(...harnesses(mine), '--update')).status).toBe(0);
  expect((await night(...harnesses(mine))).status).toBe(0);
  expect((await night(...harnesses('mine=true'))).status).toBe(1);

  const whole = (await twoloop('compare', '--tasks', 'a,b', ...harnesses(mine))).json;
  const idle = (await twoloop('compare', '--tasks', 'a,b', ...harnesses('mine=true'))).json;
  expect((await twoloop('diff', whole.runId, idle.runId)).json.cells[0].tasks).toMatchObject([
    { task: 'a', change: 'worse' },
    { task: 'b', change: 'worse' },
  ]);
  await execa('sh', ['-c', 'rm "$(find episodes -name "*.json" | head -1)" summary.json'], {
    cwd: whole.runDir,
  });
  expect(cellOf((await twoloop('compare', '--resume', whole.runId)).json, 'mine').passed).toBe(2);

  const { json: check } = await twoloop('check', 'reference');
  expect(check.probes.flatMap(({ problems }: any) => problems)).toEqual([]);
  expect(check).toMatchObject({ ok: true, skipped: null });
});
