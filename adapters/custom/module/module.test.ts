import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openRun } from '../../../src/store/runs.js';
import { cli, tempDir } from '../../../src/testing/cli.js';
import { startProvider } from '../../../src/testing/provider.js';
import { episodesIn } from '../../../src/testing/runs.js';
import { packagePath } from '../../../src/util/paths.js';
import { openCustomSuite } from '../suite.js';

const CALLER = `caller=node ${packagePath('adapters/custom/fixtures/caller.mjs')}`;
const LOOP = `mine=node ${packagePath('src/testing/fixtures/loop.mjs')}`;
const passes = ({ cells }: any) => Object.fromEntries(cells.map((cell: any) => [cell.harness, cell.passed]));

/** A module with one tool, `act`, that runs `body`. */
const moduleOf = (
  body: string,
  rest = '',
  tasks = `[{ id: 'a', scenario: 'Act.', actions: [{ name: 'act' }] }]`,
) => `
  let calls = 0;
  export default { policy: 'Help.', state: () => ({ n: 0, seen: new Map() }), tasks: ${tasks}, ${rest}
    tools: { act: { description: 'Act', write: true, run: async (args, state) => { ${body} } } } };`;

describe('the example that init writes', () => {
  test('is short, sound, and compares two loops through the gate', async () => {
    const { cwd, json: written } = await cli(['init', 'suite', '--json']);
    // Its held-out tasks are not for a first try.
    expect(written.next).toContain('twoloop compare --tasks dev');
    expect(readFileSync(join(cwd, 'shop.mjs'), 'utf8').split('\n').length).toBeLessThan(80);
    const checked = await cli(['tasks', '--check', '--json'], { cwd });
    expect([checked.status, checked.json.problems, checked.json.passIdle]).toEqual([0, [], []]);
    expect(checked.json.sets[0].ids).toEqual(['cancel', 'refund', 'move']);

    const harnesses = ['reference', LOOP, 'noop'].flatMap((name) => ['--harness', name]);
    const { json, stderr } = await cli(['compare', '--tasks', 'full', ...harnesses, '--json'], { cwd });
    expect(stderr).toContain('Admitted');
    expect(passes(json)).toEqual({ reference: 10, mine: 10, noop: 0 });
    expect(openRun(json.runDir).manifest.tasks.map(({ passesIdle }) => passesIdle)).toEqual(
      Array(10).fill(false),
    );
  });

  test('leaves elm out, shards, and resumes and replays from another folder', async () => {
    const { cwd } = await cli(['init', 'suite']);
    const first = await cli(['compare', '--shard', '1/2', '--json'], { cwd });
    expect(first.stderr).toContain('elm is left out');
    const second = await cli(['compare', '--shard', '2/2', '--suite', './shop.mjs', '--json'], { cwd });
    const merged = await cli(['merge', first.json.runDir, second.json.runDir, '--json'], { cwd });
    expect(passes(merged.json)).toEqual({ reference: 3, noop: 0 });

    for (const flag of ['--resume', '--replay']) {
      const { status, json } = await cli(['compare', flag, first.json.runDir, '--json']);
      expect([status, passes(json)]).toEqual([0, passes(first.json)]);
    }
  });

  test("gives a draft of an episode's writes, which runs when appended to a task file", async () => {
    const { cwd } = await cli(['init', 'suite']);
    await cli(['compare', '--tasks', 'move'], { cwd });
    const { stdout } = await cli(['tasks', '--from', 'latest', '--task', 'move'], { cwd });
    writeFileSync(join(cwd, 'more.yaml'), `- id: last\n  scenario: No line end.${stdout}`);
    const shop = join(cwd, 'shop.mjs');
    writeFileSync(shop, readFileSync(shop, 'utf8').replace('tasks: [', "tasks: ['more.yaml',"));
    const { tasks } = await (await openCustomSuite(shop, 'module')).select('last,move-draft');
    expect(tasks[0]!.scenario).toBe('No line end.');
    expect(tasks[1]!.expected).toMatchObject([
      { name: 'change_city', arguments: { order_id: 'O2', city: 'Oslo' } },
    ]);
    const idle = await cli(['tasks', '--from', 'latest', '--task', 'move', '--harness', 'noop', '--json'], {
      cwd,
    });
    expect(idle.json.task.actions).toEqual([]);
  });
});

test.each(['{"type":"module"}', '{}'])(
  'TypeScript with zod loads in the package %s, and its imports are hashed',
  async (manifest) => {
    const cwd = tempDir({
      'package.json': manifest,
      'step.ts': 'export enum Step { One = 1 }',
      'suite.ts': `import { defineSuite } from 'twoloop';
      import * as z from 'zod';
      import { Step } from './step.js';
      export default defineSuite({ policy: 'Count.', state: () => ({ n: 0 as number }), tasks: [{ id: 'a', scenario: 'Add.' }],
        tools: { add: { description: 'Add', parameters: z.object({ by: z.number().default(Step.One) }), run: ({ by }, state) => (state.n += by) } } });`,
    });
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(packagePath(), join(cwd, 'node_modules/twoloop'));
    symlinkSync(packagePath('node_modules/zod'), join(cwd, 'node_modules/zod'));
    const suite = await openCustomSuite(join(cwd, 'suite.ts'), 'module');
    expect(suite.tools[0]!.function.parameters).toMatchObject({ properties: { by: { type: 'number' } } });
    const environment = await suite.open((await suite.select('a')).tasks[0]!);
    expect(await environment.call('add', {}, 'agent')).toEqual({ content: '1', error: false });
    expect(await environment.call('add', { by: 'x' }, 'agent')).toMatchObject({
      content: expect.stringMatching(/^Error: by: /),
      error: true,
    });
    await environment.close();
    writeFileSync(join(cwd, 'step.ts'), 'export enum Step { One = 1, Two }');
    expect((await openCustomSuite(join(cwd, 'suite.ts'), 'module')).dataHash).not.toBe(suite.dataHash);
  },
);

test('a task that the gate plays several times counts as one task', async () => {
  const cwd = tempDir({ 's.mjs': moduleOf('state.n++') });
  const { status, stdout } = await cli(['gate', '--suite', 's.mjs', '--harness', LOOP, '--verbose'], { cwd });
  expect(status).toBe(0);
  expect(stdout).toContain('On the control set, doing nothing passes 0 of 1 task (0%).');
  expect(stdout).toContain('mine passed 4/4, pass^1 0.207 to 1.000.');
});

test("episodes share neither the state nor the module's variables, and a Map is compared", async () => {
  const cwd = tempDir({
    's.mjs': moduleOf("console.log('{}'); state.seen.set('calls', ++calls); return calls;"),
  });
  const { json } = await cli(['compare', '--suite', 's.mjs', '--trials', '2', '--json'], { cwd });
  expect(passes(json)).toEqual({ reference: 2, noop: 0 });
  const [reference, , noop] = episodesIn(json);
  expect(reference!.transcript.flatMap(({ calls }) => calls)[0]!.result).toEqual({
    content: '1',
    error: false,
  });
  expect(noop!.grade!.stateDiff).toEqual([{ path: 'seen.calls', expected: 1, actual: null }]);
});

test('a tool that throws is an error result, and one that exits or spins costs only its episode', async () => {
  const body = `if (args.how === 'throw') throw new Error('no such order');
    if (args.how === 'exit') process.exit(3);
    while (args.how === 'spin');`;
  const tasks = ['throw', 'exit', 'spin', 'fine'].map((id) => ({ id, scenario: `call act {"how":"${id}"}` }));
  const cwd = tempDir({ 's.mjs': moduleOf(body, 'timeout: 8,', JSON.stringify(tasks)) });
  const { status, json } = await cli(
    ['compare', '--suite', 's.mjs', '--tasks', 'full', '--harness', CALLER, '--json'],
    { cwd },
  );
  const [thrown, exited, spun, fine] = episodesIn(json);
  expect(thrown!.transcript[2]!.calls[0]!.result).toEqual({ content: 'Error: no such order', error: true });
  expect(exited).toMatchObject({
    ending: 'not_run',
    detail: expect.stringContaining('exited with status 3, after it was asked to run act'),
  });
  expect(spun).toMatchObject({ ending: 'not_run', detail: expect.stringContaining('no answer in 8 s') });
  expect([thrown!.reward, fine!.reward, status]).toEqual([1, 1, 3]);
});

test("a tool that outlasts the episode's limit is not the loop's timeout", async () => {
  const cwd = tempDir({
    's.mjs': moduleOf('await new Promise(() => {});', '', `[{ id: 'a', scenario: 'call act {}' }]`),
  });
  const { json } = await cli(
    ['compare', '--suite', 's.mjs', '--harness', CALLER, '--timeout', '15', '--json'],
    { cwd },
  );
  expect(episodesIn(json)[0]).toMatchObject({
    ending: 'not_run',
    detail: expect.stringContaining('A tool of the suite took'),
  });
});

test('a state that differs by chance fails no loop, and --check names the path to ignore', async () => {
  const body = 'state.n++; state.log = [{ at: Math.floor(Date.now() / 1000) }]; state.luck = Math.random();';
  const cwd = tempDir({
    's.mjs': moduleOf(body),
    'calm.mjs': moduleOf(body, "ignore: ['log.*.at', 'luck'],"),
  });
  const { status, stdout } = await cli(['tasks', '--suite', 's.mjs', '--check'], { cwd });
  expect([status, stdout.replace(/\s+/g, ' ')]).toEqual([
    2,
    expect.stringMatching(/Add "log\.\*\.at" to ignore.*Add "luck"/),
  ]);
  const unstable = tempDir({ 's.mjs': moduleOf('state.n++; state.luck = Math.random();') });
  const { json, stderr } = await cli(['compare', '--suite', 's.mjs', '--json'], { cwd: unstable });
  expect([episodesIn(json).map(({ reward }) => reward), stderr]).toEqual([
    [null, 0],
    expect.stringContaining('a (unstable_state)'),
  ]);
  expect(passes((await cli(['compare', '--suite', 'calm.mjs', '--json'], { cwd })).json)).toEqual({
    reference: 1,
    noop: 0,
  });
});

test.each([
  ['unseen_write', moduleOf('calls++;')],
  ['unmarked_write', moduleOf('state.n++;').replace('write: true,', '')],
])('a state that does not follow the writes is named: %s', async (code, source) => {
  const suite = await openCustomSuite(join(tempDir({ 's.mjs': source }), 's.mjs'), 'module');
  expect(await suite.validateTasks!((await suite.select('a')).tasks, { depth: 'play' })).toMatchObject([
    { code },
  ]);
});

test("a slow tool's time is not the loop's", async () => {
  const cwd = tempDir({
    's.mjs': moduleOf('state.n++; await new Promise((done) => setTimeout(done, 1100));'),
  });
  const { json } = await cli(['compare', '--suite', 's.mjs', '--harness', 'reference', '--json'], { cwd });
  const { total, model, loop, user, tools } = json.cells[0].secondsPerEpisode;
  expect(tools).toBeGreaterThan(1);
  expect(model + loop + user + tools).toBeCloseTo(total);
});

test('a suite that is edited during a run says so', async () => {
  const cwd = tempDir({
    's.mjs': moduleOf("state.n++; (await import('node:fs')).appendFileSync('s.mjs', ' ');"),
  });
  const { json } = await cli(['compare', '--suite', 's.mjs', '--harness', 'noop', '--json'], { cwd });
  expect(json.findings).toContainEqual(expect.objectContaining({ code: 'edited_mid_run', harness: null }));
});

test('a model plays the user, and a grader checks the assertions', async () => {
  const provider = await startProvider(({ role, body }) => {
    const prompt = JSON.stringify(body.messages);
    if (role === 'user') return { content: body.messages.length > 2 ? '###STOP###' : 'Please act.' };
    return { content: JSON.stringify({ results: [{ metExpectation: prompt.includes('1. It is kind') }] }) };
  });
  const tasks = ['kind', 'curt'].map((id) => ({ id, scenario: 'Act.', nl_assertions: [`It is ${id}`] }));
  const cwd = tempDir({ 's.mjs': moduleOf('', '', JSON.stringify(tasks)) });
  const flags = ['compare', '--suite', 's.mjs', '--harness', 'reference', '--json'];
  const models = ['--user-model', 'u', '--grader-model', 'g', '--base-url', provider.url];
  const graded = await cli([...flags, ...models], { cwd }).finally(() => provider.close());
  expect(episodesIn(graded.json).map(({ reward }) => reward)).toEqual([1, 0]);
  expect(JSON.stringify(provider.seen.find(({ role }) => role === 'user')!.body)).not.toContain('airline');
  expect(episodesIn((await cli(flags, { cwd })).json).map(({ reward }) => reward)).toEqual([null, null]);
});

test.each([
  ['export default {\n  policy: ,\n}', /s\.mjs:2: Unexpected/],
  ['export const policy = 1;', /no default export/],
  ['\nthrow new Error("no database");', /no database\n.*s\.mjs:2/],
  [moduleOf('').replace('write:', 'writes:'), /tools\.act has the unknown key "writes"/],
  [moduleOf('').replace('() => ({ n: 0, seen: new Map() })', '{}'), /state must be a function/],
  [moduleOf('', '', "[{ id: 'a' }]"), /s\.mjs, tasks\.0: scenario is missing/],
  [moduleOf('').replace('Help.', 'gone.md'), /gone\.md: there is no such file/],
])('a broken module is refused with its cause: %#', async (source, message) => {
  await expect(openCustomSuite(join(tempDir({ 's.mjs': source }), 's.mjs'), 'module')).rejects.toThrow(
    message,
  );
});
