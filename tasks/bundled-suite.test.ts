import { describe, expect, it } from 'vitest';
import { databaseSchema } from '../adapters/airline/database.js';
import { digestOf } from '../src/util/json.js';
import { GENERATOR_DIGEST, openBundledSuite } from './bundled-suite.js';
import { toolLoop } from './fixtures/oracle-loops.js';
import { play } from './fixtures/play.js';
import { FAMILY_NAMES } from './generator/generate.js';
import { problemsOf } from './survey.js';

const suite = openBundledSuite();
const tasksOf = async (spec, from = suite) => (await from.select(spec)).tasks;
const fresh = (await Promise.all([1, 2, 3, 4].map((seed) => tasksOf(`fresh:110:${seed}`)))).flat();

it('builds the same tasks on every machine (after a change on purpose, update GENERATOR_DIGEST)', async () => {
  const own = openBundledSuite();
  const tasks = [...(await tasksOf('full', own)), ...(await tasksOf('fresh:220:1', own))];
  const worlds = [...new Set(tasks.map((task) => own.databaseOf(task)))];
  expect(digestOf([tasks.map(({ source }) => source), worlds])).toBe(GENERATOR_DIGEST);
});

it('keeps the data hash of the first release, on which admissions rest', () => {
  expect(suite.dataHash).toMatch(/^3e28a85af1dfd2f7/);
});

describe('the fixed sets', () => {
  it('split 50 tasks into 30 to tune on, with every family, and 20 held out', async () => {
    const [dev, heldout, full] = await Promise.all(['dev', 'heldout', 'full'].map((set) => tasksOf(set)));
    expect(full.map(({ id }) => id)).toEqual(Array.from({ length: 50 }, (_, id) => String(id)));
    expect([dev, heldout]).toEqual([
      full.filter((task) => !task.heldout),
      full.filter((task) => task.heldout),
    ]);
    expect(new Set(dev.map(({ family }) => family))).toEqual(new Set(FAMILY_NAMES));
    expect(new Set(heldout.map(({ family }) => family)).size).toBe(20);
  });

  it('have a control set of a cancellation, a bag change and a refusal', async () => {
    const writes = (await tasksOf(' DEV3 ')).map(({ expected }) =>
      expected.map(({ name }) => name).filter((name) => suite.writeTools.includes(name)),
    );
    expect(writes).toEqual([['cancel_reservation'], ['update_reservation_baggages'], []]);
  });

  it.each(['50', 'dev4', ',', 'fresh:0:1', 'fresh:5:x', 'fresh:999999:1'])(
    'refuse --tasks %s',
    async (spec) => {
      await expect(suite.select(spec)).rejects.toMatchObject({
        exitStatus: 2,
        message: expect.stringContaining('fresh:N'),
      });
    },
  );
});

describe('fresh tasks', () => {
  it('depend on seed and position alone', async () => {
    expect(await tasksOf('f2-57,f2-3', openBundledSuite())).toEqual([fresh[110 + 57], fresh[110 + 3]]);
    expect(new Set(fresh.map(({ scenario }) => scenario)).size).toBe(fresh.length);
  });

  it('have a customer and reservations of their own, in records of the right form', () => {
    const { users, reservations } = databaseSchema.parse(suite.databaseOf(fresh[0]));
    expect(Object.keys(users)).toHaveLength(110);
    for (const { user_id, reservations: ids } of Object.values(users)) {
      expect(ids.map((id) => reservations[id].user_id)).toEqual(ids.map(() => user_id));
    }
  });

  it('are held out, can be done, and are never passed by doing nothing', async () => {
    for (const task of [...fresh, ...(await tasksOf('full'))]) {
      expect([task.id, task.passesIdle, await problemsOf(suite, [task])]).toEqual([task.id, false, []]);
    }
    expect(fresh.every(({ heldout }) => heldout)).toBe(true);
  });

  it('never give the required information away in the scenario', () => {
    const asked = fresh.filter(({ communicate }) => communicate.length > 0);
    expect(asked.length).toBeGreaterThan(40);
    expect(
      asked.filter(({ scenario, communicate }) => communicate.every((one) => scenario.includes(one))),
    ).toEqual([]);
  });

  it('are all passed by the oracle in a tool loop, which never has to repeat itself', async () => {
    for (const task of fresh) {
      const { passed, transcript } = await play(suite, task, toolLoop(suite, task));
      const said = transcript.flatMap(({ by, text }) => (by === 'agent' && text ? [text] : []));
      expect([task.id, passed, said]).toEqual([task.id, true, [...new Set(said)]]);
    }
  });
});
