import { readFileSync, rmSync, writeFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../util/paths.js';
import { cli, tempDir } from '../../testing/cli.js';
import { tau2Python } from '../../testing/outside.js';

const AIRLINE = 'tau2/domains/airline';
const exported = join((await cli(['tasks', '--export', 'set'])).cwd, 'set');

/** A copy of the exported suite, with its tasks edited. */
function ownData(edit = (tasks) => tasks) {
  const data = tempDir();
  cpSync(exported, data, { recursive: true });
  const path = join(data, AIRLINE, 'tasks.json');
  writeFileSync(path, JSON.stringify(edit(JSON.parse(readFileSync(path, 'utf8')))));
  return data;
}
const sizes = ({ sets }) => sets.map(({ name, tasks }) => `${name} ${tasks}`).join(', ');

it('lists the sets with their exposure, and nothing of what a task says', async () => {
  const { cwd } = await cli(['compare', '--tasks', '0,30,31', '--harness', 'noop']);
  const { json } = await cli(['tasks', '--json'], {
    cwd,
    env: { TAU2_DATA_DIR: ownData((tasks) => tasks.slice(0, 4)) },
  });
  expect(sizes(json)).toBe('dev3 3, dev 30, heldout 20, full 50');
  expect(json.sets[2]).toMatchObject({ floor: { passed: 0 }, exposure: { noop: 2 }, failingActions: 0 });
  const { stdout } = await cli(['tasks'], { cwd });
  expect(stdout).toMatch(/heldout.*0\/20.*noop 2\/20/);
  expect(stdout + JSON.stringify(json)).not.toMatch(/[a-z]+_[a-z]+_\d{4}/);
});

it('draws a seed for fresh:N, and says which', async () => {
  const { json, stderr } = await cli(['tasks', '--tasks', 'fresh:3', '--json']);
  expect(json.sets[0].name).toMatch(/^fresh:3:\d+$/);
  expect(stderr).toContain(json.sets[0].name);
});

describe('an exported folder', () => {
  it('runs through --data as the bundled suite does', async () => {
    const outcome = async (...args) => {
      const { cells } = (await cli(['compare', '--harness', 'reference', '--json', ...args])).json;
      return [cells[0].passed, cells[0].turns, cells[0].families];
    };
    const bundled = await outcome();
    expect(bundled[0]).toBe(3);
    expect(await outcome('--data', exported)).toEqual(bundled);
  });

  it('is never overwritten with other tasks', async () => {
    const { status, stderr } = await cli(['tasks', '--tasks', 'fresh:2:1', '--export', exported]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('exists with other content')]);
  });

  it.skipIf(!tau2Python)('earns 1 in tau2 itself with the expected actions, and 0 without', async () => {
    // A refusal, a split payment, a hand-off and a certificate. tau2 loads the database five times for each.
    const data = ownData((tasks) => [2, 7, 10, 15].map((id) => tasks[id]));
    const env = { TAU2_DATA_DIR: data, LITELLM_LOCAL_MODEL_COST_MAP: 'True', LOGURU_LEVEL: 'ERROR' };
    const { stdout } = await execa(tau2Python!, [packagePath('tasks/fixtures/grade_in_tau2.py')], { env });
    expect(JSON.parse(stdout.split('\n').at(-1)!)).toEqual(Array(4).fill([1, 0]));
  });
});

describe("someone's own tasks", () => {
  it('need no splits, guidelines or goal, and may be saved by Windows', async () => {
    const data = ownData((tasks) => tasks.slice(0, 4).map(({ twoloop: _, ...task }) => task));
    rmSync(join(data, AIRLINE, 'split_tasks.json'));
    rmSync(join(data, 'tau2/user_simulator'), { recursive: true });
    const db = join(data, AIRLINE, 'db.json');
    writeFileSync(db, `\ufeff${readFileSync(db, 'utf8')}\r\n`, 'utf16le');
    const listing = await cli(['tasks', '--suite', 'tau2-airline', '--data', data, '--check', '--json']);
    expect([listing.status, listing.json.pinned, sizes(listing.json)]).toEqual([
      0,
      false,
      'dev3 3, dev 4, heldout 0, full 4',
    ]);
    const run = await cli(['compare', '--data', join(data, AIRLINE), '--harness', 'reference', '--json']);
    expect(run.json.cells[0].passed).toBe(3);
  });

  it('are checked for failing actions, information that cannot be said, and the floor', async () => {
    const data = ownData((tasks) => {
      tasks[0].evaluation_criteria.actions.at(-1).arguments.reservation_id = 'NOSUCH';
      tasks[2].evaluation_criteria.communicate_info = ['1,200'];
      return tasks.slice(0, 3);
    });
    const { status, stdout } = await cli(['tasks', '--data', data, '--check']);
    expect(status).toBe(2);
    expect(stdout).toMatch(/task 0: expected action 2 \(cancel_reservation\) fails: .*NOSUCH not found/);
    expect(stdout).toContain('task 2: "1,200" can never be matched');
    expect(stdout).toContain('Doing nothing passes: 0.');
    expect(stdout).toContain('split_tasks.json names 47 tasks that tasks.json lacks');
  });

  it.each([
    [(tasks) => [{ ...tasks[0], user_scenario: null }], /tasks\.json[^]*0\.user_scenario/],
    [(tasks) => [tasks[0], tasks[0]], /two tasks with the id 0/],
    [(tasks) => [{ ...tasks[0], twoloop: { formatVersion: 99 } }], /formatVersion 99/],
  ])('are refused with the place that is wrong (%#)', async (edit, message) => {
    const { status, stderr } = await cli(['tasks', '--data', ownData(edit), '--check']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});
