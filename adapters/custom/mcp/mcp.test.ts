import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { episodesIn } from '../../../src/testing/runs.js';
import { packagePath } from '../../../src/util/paths.js';
import { MEMORY_SEED, memorySuite } from '../fixtures/memory.js';
import { openCustomSuite } from '../suite.js';

const CALLER = `caller=node ${packagePath('adapters/custom/fixtures/caller.mjs')}`;
const NOTES = packagePath('adapters/custom/fixtures/notes-server.mjs');
const notes = (rest: string, env = '{}') =>
  `policy: Keep notes.\nmcp: { command: 'node ${NOTES} \${TWOLOOP_STATE_DIR}', env: ${env} }\n${rest}\n`;
const SAVE =
  'tasks: [{ id: save, scenario: Save milk., actions: [{ name: save_note, arguments: { name: milk } }] }]';
const passes = ({ cells }: any) => cells.map((cell: any) => cell.passed);

test.each([
  ['its files', ''],
  ['a snapshot', 'snapshot: [{ name: read_graph }]'],
])('the official memory server is a suite, graded by %s', async (_, snapshot) => {
  const cwd = tempDir({ ...memorySuite(snapshot), 'tmp/.keep': '' });
  const env = { TMPDIR: join(cwd, 'tmp') };
  const { status, json } = await cli(
    ['compare', '--suite', 'memory/suite.yaml', '--tasks', 'full', '--json'],
    { cwd, env },
  );
  expect([status, passes(json)]).toEqual([0, [4, 0]]);
  expect(json.cells[0].writes).toMatchObject({ matched: 3, expected: 3 });
  expect(readFileSync(join(cwd, 'memory/seed/memory.jsonl'), 'utf8')).toBe(MEMORY_SEED);
  expect(readdirSync(env.TMPDIR)).toEqual(['.keep']);
});

test("a server's memory is not the harness's, and its folder never shows in a result", async () => {
  const cwd = tempDir({ 'n.yaml': notes(`${SAVE}\nignore: ['**.updated_at']`, '{ NOTES_HOLD_MIB: 200 }') });
  const { json } = await cli(['compare', '--suite', 'n.yaml', '--max-rss', '150', '--json'], { cwd });
  expect(passes(json)).toEqual([1, 0]);
  const [call] = episodesIn(json)[0]!.transcript.flatMap(({ calls }) => calls);
  expect(call!.result!.content).toBe('Saved ${TWOLOOP_STATE_DIR}/milk.json');
});

test('a server that dies, hangs or floods costs its episode, which is no fault of the loop', async () => {
  const causes = {
    die: /exited with status 7.*\nout of ink \[redacted\]/,
    hang: /no answer in 20 s/,
    flood: /flooded/,
    endless: /over 64 MiB/,
    hoard: /over its limit of 300/,
  };
  const tasks = [...Object.keys(causes), 'huge', 'refuse'].map((id) => ({
    id,
    scenario: `call save_note {"name":"${id}"}`,
  }));
  const cwd = tempDir({
    'n.yaml': notes(
      `timeout: 20\nmax-rss: 300\ntasks: ${JSON.stringify(tasks)}`,
      "{ NOTES_TOKEN: '${MY_TOKEN}' }",
    ),
  });
  const flags = ['--suite', 'n.yaml', '--tasks', 'full', '--harness', CALLER, '--force', 'a test', '--json'];
  const { status, json } = await cli(['compare', ...flags], {
    cwd,
    env: { MY_TOKEN: 'h4Kq9zLm2Xv7Bn3Rt8Wc' },
  });
  const episodes = episodesIn(json);
  const refused = episodes.pop()!;
  // The loop asked for that much, so it is graded, and a resume gives it no second try.
  expect(episodes.pop()).toMatchObject({ ending: 'tool_output_limit', reward: 0 });
  expect(episodes.map(({ ending, detail }) => [ending, detail])).toEqual(
    Object.values(causes).map((cause) => ['not_run', expect.stringMatching(cause)]),
  );
  expect(refused.transcript[2]!.calls[0]!.result).toMatchObject({
    content: expect.stringMatching(/^Error: .*No such name/),
    error: true,
  });
  expect([refused.reward, status]).toEqual([1, 3]);
});

test('a result too long to read counts against the loop whose call asked for it', async () => {
  const cwd = tempDir({ 'n.yaml': notes(`tasks: [{ id: v, scenario: 'call save_note {"name":"vast"}' }]`) });
  const { status, json } = await cli(['compare', '--suite', 'n.yaml', '--harness', CALLER, '--json'], {
    cwd,
  });
  expect([status, json.complete]).toEqual([0, true]);
  expect(episodesIn(json)).toMatchObject([
    { ending: 'tool_output_limit', reward: 0, detail: expect.stringContaining('over 64 MiB') },
  ]);
});

test('--check names each problem with its file and line, and a run refuses an unknown tool', async () => {
  const task = (id: string, action: string) =>
    `- id: ${id}\n  scenario: Do it.\n  actions:\n    - ${action}\n`;
  const save = (args: string) => `{ name: save_note, arguments: ${args} }`;
  const cwd = tempDir({
    'n.yaml': notes('tasks: t.yaml'),
    't.yaml': [
      task('typo', '{ name: save_nite }'),
      task('schema', save('{ name: 5 }')),
      task('fails', save('{ name: refuse }')),
      task('clock', save('{ name: milk }')),
      task('dies', save('{ name: die }')),
      task('hollow', '{ name: list_notes }'),
    ].join(''),
  });
  const { status, json } = await cli(['tasks', '--suite', 'n.yaml', '--check', '--json'], { cwd });
  expect(json.problems.map(({ task, code, place }: any) => `${place} ${task} ${code}`)).toEqual([
    't.yaml:4 typo unknown_tool',
    't.yaml:8 schema bad_arguments',
    't.yaml:5 schema unstable_state',
    't.yaml:12 fails action_fails',
    't.yaml:13 clock unstable_state',
    't.yaml:17 dies tools_break',
  ]);
  expect(json.problems[4].message).toContain('Add "milk.json.updated_at" to ignore, or "**.updated_at"');
  expect([status, json.passIdle.sort()]).toEqual([2, ['fails', 'hollow', 'typo']]);
  const run = await cli(['compare', '--suite', 'n.yaml', '--tasks', 'typo'], { cwd });
  expect([run.status, run.stderr]).toEqual([2, expect.stringContaining('t.yaml:4: task typo')]);
});

test.each([
  [notes(`${SAVE}\nignroe: []`), /n\.yaml:1: .*unknown key "ignroe"/],
  [notes(`${SAVE}\nwrites: [save]`), /n\.yaml:4: writes names "save"/],
  [notes(`${SAVE}\nsnapshot: [{ name: save_note }]`), /snapshot call 1 .*required property "name"/],
  [notes(`${SAVE}\nfixture: gone`), /fixture must be a folder/],
  [notes(SAVE, "{ A: '${NOT_SET_ANYWHERE}' }"), /needs NOT_SET_ANYWHERE/],
  [`policy: P.\nmcp: { command: no-such-program }\n${SAVE}`, /status 127[^]*no-such-program/],
  [`policy: P.\nstart_timeout: 1\nmcp: { command: sleep 100 }\n${SAVE}`, /no answer in 1 s/],
])('a broken suite is refused with its cause: %#', async (source, message) => {
  await expect(openCustomSuite(join(tempDir({ 'n.yaml': source }), 'n.yaml'), 'mcp')).rejects.toThrow(
    message,
  );
});

test('a server that speaks only the revision without initialize works too', async () => {
  const cwd = tempDir({
    'c.yaml': `policy: Count.\nmcp: { command: node ${packagePath('adapters/custom/fixtures/counter-server.mjs')} }
snapshot: { name: read }\ntasks: [{ id: a, scenario: Add one., actions: [{ name: add }] }]`,
  });
  const { json } = await cli(['compare', '--suite', 'c.yaml', '--json'], { cwd });
  expect(passes(json)).toEqual([1, 0]);
  expect(episodesIn(json)[1]!.grade!.stateDiff).toEqual([{ path: 'read.count', expected: 1, actual: 0 }]);
});
