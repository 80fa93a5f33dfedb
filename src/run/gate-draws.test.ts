import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listRuns, openRun } from '../store/runs.js';
import { cli, tempDir } from '../testing/cli.js';
import { sharedData } from '../testing/outside.js';
import { playing } from '../testing/provider.js';
import { bundledTasks, cellOf, fixture, loop, plainData, provider, scoresOf } from '../testing/runs.js';

const broken = (flaw: string) => ['--harness', `${flaw}=node ${fixture('broken-loop.mjs')} ${flaw}`];
const failed = (gate: any) => gate.checks.filter((c: any) => !c.ok).map((c: any) => c.name);
const kinds = (cwd: string) => listRuns(join(cwd, 'results')).map((dir) => openRun(dir).manifest.kind);

describe.skipIf(!sharedData)('on tau2-airline, whose control set needs no write', () => {
  const suite = () => ['--suite', 'tau2-airline', '--data', sharedData!.tau2];

  test('each broken loop is refused for its own flaw, and costs only what that took', async () => {
    const loops = ['sound', 'endless', 'cancels', 'reads'];
    const { status, json } = await cli([
      'gate',
      ...suite(),
      '--harness',
      'reference',
      ...loops.flatMap(broken),
      '--json',
    ]);
    expect(status).toBe(1);
    expect(json.gates.map(failed)).toEqual([[], ['limits'], ['extraWrites'], ['writes']]);
    expect(json.gates.some((gate: any) => gate.modelSuspect)).toBe(false);
    expect(loops.map((name) => cellOf(json, name).planned)).toEqual([5, 3, 3, 8]);
    expect(cellOf(json, 'reference').planned).toBe(8);
    // Loops are compared on the control set, which all of them played.
    expect(json.comparisons[0]).toMatchObject({ tasks: 3, withheld: null });
  });

  test.each([
    ['gate: { policy: classic }', []],
    ['gate: { maxLost: 0 }', []],
    ['', ['--tasks', 'dev3']],
  ])('the first release\'s gate runs for "%s" %s', async (settings, flags) => {
    const cwd = tempDir({ 'twoloop.yaml': settings });
    const { status, json } = await cli(['gate', ...suite(), ...broken('reads'), ...flags, '--json'], { cwd });
    expect([status, json.tasks]).toEqual([0, ['0', '1', '2']]);
    expect(json.gates[0].checks.map(({ name }: any) => name)).toEqual(['actions', 'peakRssMiB', 'lost']);
  });
});

test('where the reference makes no write either, the model is the suspect', async () => {
  const dev = await bundledTasks('dev');
  const control = (await bundledTasks('dev3')).map(({ id }) => id);
  const reads = dev.map((task) =>
    control.includes(task.id)
      ? task
      : { ...task, expected: task.expected.filter(({ name }) => name.startsWith('get_')) },
  );
  const server = await provider(playing(reads));
  const args = ['gate', '--harness', 'reference', ...loop('mine'), ...server.flags];
  const { status, stdout } = await cli(args, { env: server.env });
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAILED: writes[^]*the model \(test-model\) is the suspect/);
});

test('a near miss gets a second look, which forgives only a miss that does not recur', async () => {
  const data = await plainData();
  const cwd = tempDir({
    // It cannot calculate in its first three episodes.
    'unlucky.mjs': `import { appendFileSync, readFileSync } from 'node:fs';
      import { toolLoop } from ${JSON.stringify(fixture('protocol.mjs'))};
      appendFileSync('starts.txt', '.');
      await toolLoop({ hidden: readFileSync('starts.txt').length <= 3 ? ['calculate'] : [] });`,
    'twoloop.yaml': 'harnesses:\n  mine: { share: starts.txt }\n',
  });
  const unlucky = await cli(['gate', ...data, '--harness', 'mine=node unlucky.mjs', '--json'], { cwd });
  expect(unlucky.status).toBe(0);
  expect(unlucky.json.cells[0].episodes.map(({ task }: any) => task)).toEqual([
    '0',
    '1',
    '2',
    '0 (again)',
    '1 (again)',
    '3',
    '3 (draw 2)',
  ]);
  expect(unlucky.json.cells[0].actions).toEqual({ matched: 9, expected: 11 });

  const hopeless = await cli(['gate', ...data, ...loop('mine', { hidden: ['calculate'] }), '--json']);
  expect([hopeless.status, failed(hopeless.json.gates[0]), hopeless.json.cells[0].planned]).toEqual([
    1,
    ['actions'],
    5,
  ]);
});

test('a gate that was cut short between two draws has no verdict, and resumes to the same one', async () => {
  const whole = await cli(['gate', ...broken('sound'), '--json']);
  const {
    cwd,
    json: { runDir },
  } = whole;
  const manifest = JSON.parse(readFileSync(join(runDir, 'run.json'), 'utf8'));
  for (const { id } of manifest.tasks.splice(3)) rmSync(join(runDir, `episodes/0.${id}.0.json`));
  delete manifest.cells[0].drawn;
  writeFileSync(join(runDir, 'run.json'), JSON.stringify(manifest));
  rmSync(join(cwd, 'results/admissions.jsonl'));

  const cut = (await cli(['report', '--json'], { cwd })).json;
  expect([cut.complete, cut.gates[0].complete, cut.gates[0].admitted]).toEqual([false, false, false]);
  const resumed = await cli(['compare', '--resume', 'latest', '--json'], { cwd });
  expect([resumed.status, resumed.json.tasks, resumed.json.gates[0].admitted]).toEqual([
    0,
    whole.json.tasks,
    true,
  ]);
});

test('a replay of a gate plays what it drew, gives its figures and grants nothing', async () => {
  const hidden = ['calculate'];
  const loops = ['--harness', 'reference', ...loop('mine'), ...loop('weak', { hidden })];
  const { cwd, json: gate } = await cli(['gate', ...(await plainData()), ...loops, '--json']);
  const admissions = () => readFileSync(join(cwd, 'results/admissions.jsonl'), 'utf8');
  const before = admissions();
  const replay = (...flags: string[]) =>
    cli(['compare', '--replay', gate.runId, ...flags, '--json'], { cwd });
  const verdicts = ({ gates }: any) =>
    gates.map((one: any) => [one.admitted, one.checks.length, failed(one)]);

  const { status, json } = await replay();
  expect([status, json.tasks, scoresOf(json), verdicts(json)]).toEqual([
    0,
    gate.tasks,
    scoresOf(gate),
    verdicts(gate),
  ]);
  expect(admissions()).toBe(before);

  const one = (await replay(...loop('weak', { hidden }))).json;
  expect([one.tasks, scoresOf(one)]).toEqual([['0', '1', '2'], scoresOf(gate).slice(2)]);
  expect((await replay('--tasks', '0')).json.notes.join()).toContain('leaves out what the gate drew');
});

test('the gate ahead of a wide run replays with the cells that it had', async () => {
  const data = await plainData();
  const { cwd } = await cli(['gate', ...data, ...loop('old')]);
  await cli(
    ['compare', ...data, ...loop('old'), ...loop('new', { hidden: [] }), '--tasks', 'dev', '--shard', '1/6'],
    { cwd },
  );
  const gate = (await cli(['report', 'latest~1', '--json'], { cwd })).json;
  expect(scoresOf((await cli(['compare', '--replay', gate.runId, '--json'], { cwd })).json)).toEqual(
    scoresOf(gate),
  );
});

test('two gates that drew different tasks can be judged against each other', async () => {
  const first = await cli(['gate', ...broken('sound'), '--json']);
  const second = await cli(['gate', ...broken('sound'), '--seed', '1', '--json'], { cwd: first.cwd });
  expect(second.json.tasks).not.toEqual(first.json.tasks);
  expect((await cli(['regress', first.json.runId, 'latest'], { cwd: first.cwd })).status).toBe(0);
});

test('a smaller set never overrides a refusal', async () => {
  const mine = [...(await plainData()), ...loop('mine', { hidden: ['calculate'] })];
  const { cwd, status } = await cli(['gate', ...mine]);
  const smaller = await cli(['gate', ...mine, '--tasks', '2'], { cwd });
  expect([status, smaller.status]).toEqual([1, 0]);
  expect(smaller.stdout.replace(/\s+/g, ' ')).toContain('a smaller set does not override that');
  expect((await cli(['compare', ...mine, '--tasks', 'dev'], { cwd })).status).toBe(1);

  writeFileSync(join(cwd, 'twoloop.yaml'), 'gate: { tasks: 2 }');
  const named = await cli(['compare', ...mine, '--tasks', 'dev'], { cwd });
  expect([named.status, named.stderr]).toEqual([1, expect.stringContaining('name a control set as large')]);
  expect(kinds(cwd)).toEqual(['gate', 'gate', 'gate']);
});

test('more than 30 episodes a cell make a run wide, however few its tasks', async () => {
  const mine = [...(await plainData()), '--harness', 'mine=true', '--tasks', '0,1,2,3,4'];
  const wide = await cli(['compare', ...mine, '--trials', '7']);
  expect([wide.status, kinds(wide.cwd)]).toEqual([1, ['gate']]);
  expect(wide.stderr).toContain('Nothing was spent on the 35 episodes a cell');
  expect(kinds((await cli(['compare', ...mine, '--trials', '6'])).cwd)).toEqual(['compare']);
});

test('the statistics and the history of a gate tell its control set from what it drew', async () => {
  const cwd = tempDir();
  const gate = await cli(['gate', '--harness', 'elm', '--harness', 'noop', '--verbose'], { cwd });
  expect(gate.stdout).toMatch(/on the control set alone\.\n- elm against noop/);
  const { stdout } = await cli(['history'], { cwd });
  expect(stdout.replaceAll(/\s+/g, ' ')).toContain(
    'dev3 (gates of 1 trial, each with any tasks that it drew)',
  );
});
