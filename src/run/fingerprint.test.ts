/** Which code an admission or an unfinished run belongs to, through the real CLI. */
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { episodePath, listRuns, openRun } from '../store/runs.js';
import { cli, tempDir } from '../testing/cli.js';
import { LEVELS } from '../testing/isolation.js';
import { fixture, plainData } from '../testing/runs.js';

let data: string[];
beforeAll(async () => void (data = await plainData()));

const codes = ({ json }: any) => json.findings.map(({ code }: any) => code);
const filesOf = ({ json }: any) =>
  Object.keys(json.cells[0].fingerprintParts)
    .filter((key) => /^(source|loaded)/.test(key))
    .sort();
const TOOL_LOOP = `import { toolLoop } from ${JSON.stringify(fixture('protocol.mjs'))};\nawait toolLoop();\n`;
/** Only the wide run has errand 4, and with it whatever `extra` loads. */
const lazily = (extra: string) => `import fs from 'node:fs';
import { send } from ${JSON.stringify(fixture('protocol.mjs'))};
if (JSON.stringify((await send('/episode')).body.messages).includes('number 4')) ${extra};
${TOOL_LOOP}`;

function project(harness: string, files = {}, level = LEVELS[0]) {
  const cwd = tempDir({
    'twoloop.yaml': `isolation: ${level}\ngate: { policy: classic }\nharnesses:\n  mine: ${harness}\n`,
    'package.json': '{ "scripts": { "start": "node a.mjs" } }',
    'a.mjs': `import { appendFileSync } from 'node:fs';\nappendFileSync('agent.log', 'x');\nawait import('./b.mjs');\n`,
    'b.mjs': TOOL_LOOP,
    'agent.log': '',
    'notes.md': '',
    ...files,
  });
  const run = (args: string[], env = {}) =>
    cli([...args, ...data, '--harness', 'mine'], {
      cwd,
      env: { MODE: 'a', HF_TOKEN: 'first-token', ...env },
    });
  /** A shard is as wide as its plan, and plays one task. Returns the kinds of the runs that this made. */
  async function wide(env = {}, shard = '1/6') {
    const before = existsSync(join(cwd, 'results')) ? listRuns(join(cwd, 'results')) : [];
    const { status, stderr } = await run(['compare', '--tasks', 'dev', '--shard', shard], env);
    const made = listRuns(join(cwd, 'results')).filter((dir) => !before.includes(dir));
    return { status, stderr, kinds: made.map((dir) => openRun(dir).manifest.kind).sort() };
  }
  return { cwd, run, wide, edit: (name: string) => appendFileSync(join(cwd, name), '\n') };
}
const GATED = { status: 0, kinds: ['compare', 'gate'] };
const ADMITTED = { status: 0, kinds: ['compare'] };
const voided = (change: string) => ({ ...GATED, stderr: expect.stringContaining(`void: ${change}`) });

describe.each(LEVELS)('at the level %s', (level) => {
  test('a folder too large to copy counts as a whole, and only if the loop uses it', async () => {
    const ballast = ['build', 'cache'].flatMap((name) =>
      Array.from({ length: 2001 }, (_, n) => [`${name}/${n}`, '']),
    );
    const files = {
      ...Object.fromEntries(ballast),
      '.gitignore': 'build\ncache\nresults\n',
      'run.sh': 'exec node "$(echo build)/loop.mjs"\n',
      'build/loop.mjs': "await import('../b.mjs');",
    };
    const { cwd, wide, edit } = project('sh run.sh', files, level);
    execFileSync('git', ['init', '-q'], { cwd });
    expect(await wide()).toMatchObject(GATED);
    edit('cache/7');
    expect(await wide()).toMatchObject(ADMITTED);
    edit('build/loop.mjs');
    expect(await wide()).toMatchObject(voided('loaded file build changed.'));
  });

  test.for([
    ['sh run.sh', 'a.mjs b.mjs run.sh'],
    ['python3 run.py', 'a.mjs b.mjs entry.txt run.py'],
    ['node "$PWD/$(cat entry.txt)" > agent.log', 'a.mjs b.mjs entry.txt'],
  ])('a fingerprint has the files that are read, and no others: %s', async ([command, files]) => {
    const { run } = project(
      JSON.stringify(command),
      {
        'run.sh': 'ENTRY=a.mjs\nexec node "$ENTRY"\n',
        'run.py': 'import os\nos.execvp("node", ["node", open("entry.txt").read()])\n',
        'entry.txt': 'a.mjs',
      },
      level,
    );
    const read = filesOf(await run(['gate', '--json'])).filter((part) => !part.endsWith('package.json'));
    expect(
      read
        .map((part) => part.split(' ').at(-1))
        .sort()
        .join(' '),
    ).toBe(files);
  });

  test('an edit during the gate reaches no episode, so undoing it admits no other code', async () => {
    const { cwd, run } = project(
      '{ command: node a.mjs, share: signals }',
      {
        'a.mjs': `import fs from 'node:fs';
fs.writeFileSync('signals/started', '');
while (!fs.existsSync('signals/go')) await new Promise((resolve) => setTimeout(resolve, 20));
await import('./b.mjs');`,
        'b.mjs': 'throw new Error("broken");',
      },
      level,
    );
    const gate = run(['gate', '--concurrency', '1', '--json']);
    await vi.waitUntil(() => existsSync(join(cwd, 'signals/started')), 60_000);
    writeFileSync(join(cwd, 'b.mjs'), TOOL_LOOP);
    writeFileSync(join(cwd, 'signals/go'), '');
    expect(await gate).toMatchObject({ status: 1, json: { cells: [{ lost: 3 }] } });
  });
});

describe('an admission', () => {
  test('outlives a log, notes and a new key, but not an edited import or another value of a variable', async () => {
    const { wide, edit } = project(
      "{ command: node a.mjs --log agent.log, env: { MODE: '${MODE}', HUB: '${HF_TOKEN}' } }",
    );
    expect(await wide()).toMatchObject(GATED);
    ['agent.log', 'notes.md'].forEach(edit);
    expect(await wide({ HF_TOKEN: 'second-token' })).toMatchObject(ADMITTED);
    expect(await wide({ MODE: 'b' })).toMatchObject(voided('environment changed.'));
    edit('b.mjs');
    expect(await wide({ MODE: 'b' })).toMatchObject(voided('loaded file b.mjs changed.'));
  });

  test('covers what sources adds, and not what it rules out', async () => {
    const { run } = project("{ command: npm start, sources: [notes.md, '!b.mjs'] }");
    expect(filesOf(await run(['gate', '--json']))).toEqual([
      'loaded file a.mjs',
      'loaded file package.json',
      'source notes.md',
    ]);
  });

  test('comes to cover a file that only a wide run reads', async () => {
    const { wide, edit } = project('node a.mjs', {
      'a.mjs': lazily("await import('./rare.mjs')"),
      'rare.mjs': '',
    });
    expect(await wide({}, '5/6')).toMatchObject(GATED);
    expect(await wide({}, '5/6')).toMatchObject(ADMITTED);
    edit('rare.mjs');
    expect(await wide()).toMatchObject(voided('loaded file rare.mjs changed.'));
  });

  test('is void, and the run stops, when the loop reads a file that came after its gate', async () => {
    const { cwd, run, wide } = project('node a.mjs', {
      'a.mjs': lazily("for (const name of fs.readdirSync('plugins')) await import(`./plugins/${name}`)"),
      'plugins/old.mjs': '',
    });
    expect(await wide()).toMatchObject(GATED);
    writeFileSync(join(cwd, 'plugins/new.mjs'), '');
    expect(await wide({}, '5/6')).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('plugins/new.mjs changed since its gate'),
    });
    expect((await run(['compare', '--resume', 'latest'])).status).toBe(3);
    expect(await wide({}, '5/6')).toMatchObject(voided('loaded file plugins/new.mjs changed.'));
  });

  test('is not given when a file outside the copy changes during the gate, even back again', async () => {
    const outside = join(tempDir({ 'prompt.txt': 'same' }), 'prompt.txt');
    const { cwd, run } = project(
      `node a.mjs ${outside}`,
      {
        'a.mjs': `(await import('node:fs')).writeFileSync(process.argv[2], 'same');\nawait import('./b.mjs');`,
      },
      'folders',
    );
    const gate = await run(['gate', '--json']);
    expect([gate.status, codes(gate)]).toEqual([3, expect.arrayContaining(['edited_mid_run'])]);
    expect(existsSync(join(cwd, 'results/admissions.jsonl'))).toBe(false);
  });

  test('that covers no code says so, also ahead of a wide run', async () => {
    const { cwd, wide } = project('sh -c "node node_modules/agent/loop.mjs"', {
      'node_modules/agent/loop.mjs': TOOL_LOOP,
    });
    expect((await wide()).stderr).toContain('read no file of its project');
    expect(codes(await cli(['report', 'latest~1', '--json'], { cwd }))).toContain('no_code_covered');
  });

  test.for([
    ['"admitted":false', '"admitted":flase'],
    ['"fingerprint":"', '"fingerprint":"x'],
  ])('is not revived by a typo in a later refusal: %s', async ([right, wrong]) => {
    const { cwd, run, wide } = project('node a.mjs');
    await run(['gate']);
    const path = join(cwd, 'results/admissions.jsonl');
    appendFileSync(
      path,
      readFileSync(path, 'utf8').replace('"admitted":true', '"admitted":false').replace(right, wrong),
    );
    expect((await wide()).stderr).toContain('admissions.jsonl, line 2 is not');
  });
});

test('a resume is stopped by a file that the run read, and by no other', async () => {
  const { cwd, run, edit } = project('node a.mjs notes.md > out.txt', { 'out.txt': '' });
  const { runDir } = (await run(['compare', '--json'])).json;
  const resume = () => {
    rmSync(episodePath(runDir, { cell: 0, task: '0', trial: 0 }), { force: true });
    return cli(['compare', '--resume', runDir], { cwd });
  };
  ['notes.md', 'out.txt', 'agent.log'].forEach(edit);
  expect((await resume()).status).toBe(0);
  edit('b.mjs');
  expect(await resume()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('loaded file b.mjs changed'),
  });
});

test('shards that read different files merge, unless one that both read differs', async () => {
  const { cwd, run, edit } = project('node a.mjs', {
    'a.mjs': lazily("await import('./rare.mjs')"),
    'rare.mjs': '',
  });
  const shard = async (index: number) =>
    (await run(['compare', '--tasks', '0,4', '--shard', `${index}/2`, '--json'])).json.runDir;
  const [first, second] = [await shard(1), await shard(2)];
  expect(filesOf(await cli(['merge', first, second, '--json'], { cwd }))).toEqual([
    'loaded file rare.mjs',
    'source a.mjs',
  ]);
  edit('a.mjs');
  expect((await cli(['merge', first, await shard(2)], { cwd })).stderr).toContain('source a.mjs changed');
});
