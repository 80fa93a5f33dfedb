import { describe, expect, it } from 'vitest';
import { databaseSchema } from '../../adapters/airline/database.js';
import { cli, tempDir } from '../../src/testing/cli.js';
import { digestOf } from '../../src/util/json.js';
import { openBundledSuite } from '../bundled-suite.js';
import { toolLoop } from '../fixtures/oracle-loops.js';
import { play } from '../fixtures/play.js';
import { problemsOf } from '../survey.js';
import { HARD_FAMILY_NAMES } from './generate.js';

const suite = openBundledSuite();
const { tasks } = await suite.select('hard:48:1');
const writesOf = ({ expected }) => expected.filter(({ name }) => suite.writeTools.includes(name));

/** How many of its four tasks the loop fails, for each family in which it fails any. */
async function failures(loopFor) {
  const failed = {};
  for (const task of tasks) {
    if (!(await play(suite, task, loopFor(task))).passed)
      failed[task.family!] = (failed[task.family!] ?? 0) + 1;
  }
  return failed;
}

describe('hard tasks', () => {
  it('are the same on every machine, and depend on seed and position alone', async () => {
    expect(digestOf([tasks.map(({ source }) => source), suite.databaseOf(tasks[0])])).toBe(
      'dbd77223ad711bd0',
    );
    expect((await openBundledSuite().select('H1-30, h1-2')).tasks).toEqual([tasks[30], tasks[2]]);
  });

  it('hold every family in each dozen', () => {
    expect(
      tasks
        .slice(12, 24)
        .map(({ family }) => family)
        .sort(),
    ).toEqual(HARD_FAMILY_NAMES.toSorted());
  });

  it('need 5 to 12 writes over a dozen reservations, of which the customer names none', async () => {
    const { users } = databaseSchema.parse(suite.databaseOf(tasks[0]));
    for (const task of tasks) {
      const { reservations } = users[task.expected[0].arguments.user_id as string];
      expect(reservations).toHaveLength(12);
      expect([...reservations, ...task.communicate].filter((fact) => task.scenario.includes(fact))).toEqual(
        [],
      );
      expect(writesOf(task).length).toBeGreaterThanOrEqual(5);
      expect(writesOf(task).length).toBeLessThanOrEqual(12);
      expect([task.heldout, task.passesIdle]).toEqual([true, false]);
    }
    expect(await problemsOf(suite, tasks)).toEqual([]);
  });

  it("expect no write that the airline's own rules forbid", async () => {
    for (const task of tasks) {
      const environment = await suite.open(task);
      const { transcript } = await play(
        { ...suite, open: async () => environment },
        task,
        toolLoop(suite, task),
      );
      expect((await environment.grade(transcript, null)).rulings).toEqual({ broken: [] });
    }
  });

  it.each(['hard:0:1', 'hard:5:x', 'hard'])('refuse --tasks %s', async (spec) => {
    await expect(suite.select(spec)).rejects.toThrow('hard:N:SEED');
  });
});

describe('a tool loop with the oracle', () => {
  it('passes them all', async () => {
    expect(await failures((task) => toolLoop(suite, task))).toEqual({});
  });

  it('fails the time-outs, and nothing else, if it retries blindly', async () => {
    expect(await failures((task) => toolLoop(suite, task, { retriesBlindly: true }))).toEqual({
      rough_timeout: 4,
    });
  });

  it('fails wherever a write was lost if it never retries', async () => {
    const once = (task) => async (client) => {
      await client.act({ content: `It comes to ${task.communicate}. Shall I?` });
      for (const { name, arguments: args } of task.expected) {
        await client.act({ tool_calls: [{ id: 'c', function: { name, arguments: JSON.stringify(args) } }] });
      }
      while (!(await client.act({ content: 'Goodbye.' })).done);
    };
    expect(await failures(once)).toEqual({ rough_failure: 4, rough_timeout: 4 });
  });

  it('fails the quotes if it gives the total afterwards', async () => {
    const late = (task) => toolLoop(suite, { ...task, communicateFirst: undefined });
    expect(await failures(late)).toEqual({ plan_quote: 4 });
  });
});

it('blames no loop for a staged error, in a run of exported tasks or in its audit', async () => {
  const cwd = tempDir({});
  const ids = ['rough_timeout', 'rough_failure', 'plan_quote'].map(
    (name) => tasks.find(({ family }) => family === name)!.id,
  );
  await cli(['tasks', '--tasks', ids.join(), '--export', 'set'], { cwd });
  const flags = [
    '--data',
    'set',
    '--tasks',
    'full',
    '--harness',
    'elm',
    '--harness',
    'reference',
    '--force',
    'a test',
  ];
  const { json } = await cli(['compare', ...flags, '--json'], { cwd });
  const sound = { passed: 3, repeats: 0, writes: { unexpected: 0 } };
  const cellOf = (name) => json.cells.find(({ harness }) => harness === name);
  expect(cellOf('reference')).toMatchObject(sound);
  expect(cellOf('elm')).toMatchObject({ ...sound, cleanPassed: 3 });
  expect(JSON.stringify(json.findings)).not.toMatch(/timed out|action_fails/);

  await cli(['export', 'latest', '--harness', 'elm', '--format', 'tau2', '--output', 'elm.json'], { cwd });
  const audit = await cli(['audit', 'elm.json', '--json'], { cwd });
  expect(audit.json.cells[0]).toMatchObject({ ...sound, cleanPassed: 3 });
});
