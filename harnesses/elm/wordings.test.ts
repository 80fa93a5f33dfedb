/** ELM on tau2's dev tasks: as they are written, and as recorded users put them. No held-out task is used. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { canonical } from '../../src/util/json.js';
import { episodesOf, openRun } from '../../src/store/runs.js';
import { cli, tempDir } from '../../src/testing/cli.js';
import { sharedData } from '../../src/testing/outside.js';

const AIRLINE = 'tau2/domains/airline';
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const actionsOf = (task) =>
  canonical((task.evaluation_criteria.actions ?? []).map((a) => [a.name, a.arguments]));

async function runDev(data, ...harnesses) {
  const flags = ['--suite', 'tau2-airline', '--tasks', 'dev', '--data', data, '--force', 'a test', '--json'];
  return (await cli(['compare', ...flags, ...harnesses.flatMap((name) => ['--harness', name])])).json;
}

/** One task for each passing conversation on a dev task, with the user's messages as its scenario. */
function recordedWordings({ tau2, recorded }) {
  const dev = new Set(readJson(tau2, AIRLINE, 'split_tasks.json').train);
  const tasks = readJson(tau2, AIRLINE, 'tasks.json').filter(({ id }) => dev.has(id));
  const files = readdirSync(recorded).filter((name) => name.startsWith('airline-'));
  return files.sort().flatMap((name, file) => {
    const run = readJson(recorded, name);
    return run.simulations.flatMap(({ task_id, reward_info, messages }, index) => {
      const [task, then] = [tasks, run.tasks].map((list) => list.find(({ id }) => id === task_id));
      if (!task || !then || reward_info?.reward !== 1 || actionsOf(task) !== actionsOf(then)) return [];
      const words = messages.flatMap(({ role, content }) => (role === 'user' && content ? [content] : []));
      const instructions = words.join('\n').replace(/###[A-Z-]+###/g, '');
      return [{ ...task, id: `${task_id}-${file}-${index}`, user_scenario: { instructions } }];
    });
  });
}

describe.skipIf(!sharedData)('ELM with the oracle on the dev tasks of tau2-airline', () => {
  it('passes them within its budgets', async () => {
    const { cells, runDir } = await runDev(sharedData!.tau2, 'elm', 'reference');
    const [elm, reference] = ['elm', 'reference'].map((name) => cells.find((cell) => cell.harness === name));
    const requests = [...episodesOf(openRun(runDir))]
      .map(({ cell, traffic }) => (cells[cell] === elm ? traffic.length : 0))
      .filter((count) => count > 0)
      .sort((a, b) => a - b);
    expect(elm.passed).toBe(30);
    expect(elm.actions.matched).toBeGreaterThanOrEqual(80);
    expect(elm).toMatchObject({ repeats: 0, lost: 0, writes: { unexpected: 0 } });
    expect(elm.turns).toBeLessThanOrEqual(2 * reference.turns);
    expect(requests).toHaveLength(30);
    expect(requests[15]).toBeLessThanOrEqual(8);
  });

  it("makes at least 90% of the expected writes from recorded users' own words", async () => {
    const tasks = recordedWordings(sharedData!);
    const copy = (name) => readFileSync(join(sharedData!.tau2, AIRLINE, name));
    const data = tempDir({
      [`${AIRLINE}/db.json`]: copy('db.json'),
      [`${AIRLINE}/policy.md`]: copy('policy.md'),
      [`${AIRLINE}/tasks.json`]: JSON.stringify(tasks),
      [`${AIRLINE}/split_tasks.json`]: JSON.stringify({ train: tasks.map(({ id }) => id), test: [] }),
    });
    const [{ writes, passed, planned }] = (await runDev(data, 'elm')).cells;
    console.info(
      `Recorded wordings: ${passed}/${planned} passed, ${writes.matched}/${writes.expected} writes`,
    );
    expect(writes.expected).toBeGreaterThan(30);
    expect(writes.matched / writes.expected).toBeGreaterThanOrEqual(0.9);
  });
});
