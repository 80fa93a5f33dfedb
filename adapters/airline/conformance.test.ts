import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { canonical } from '../../src/util/json.js';
import { sharedData } from '../../src/testing/outside.js';
import { toTask } from '../tau2/data/task.js';
import { openAirline } from './environment.js';
import { loadAirlineData } from './load.js';
import { shownReservation } from './render.js';
import { State, TABLES } from './state.js';
import { callTool } from './tools.js';

function changedRecords(db, state) {
  const shown = (table, record) => (table === 'reservations' && record ? shownReservation(record) : record);
  return TABLES.flatMap((table) =>
    [...state[table].changed]
      .filter(([id, record]) => canonical(shown(table, record)) !== canonical(shown(table, db[table][id])))
      .map(([id]) => `${table}/${id}`),
  );
}

describe.skipIf(!sharedData)('the answers that tau2-bench gave', () => {
  it('are ours in all 800 cases: results, changed records and verdicts', async () => {
    const { db, tasks } = loadAirlineData(sharedData!.tau2);
    const before = JSON.stringify(db);
    const byId = new Map(tasks.map((raw) => [raw.id, toTask(raw)]));
    const lines = readFileSync(sharedData!.conformance, 'utf8').trim().split('\n');
    // Only positions are reported: many cases belong to held-out tasks.
    const disagreements: string[] = [];
    for (const [index, line] of lines.entries()) {
      const { task, steps, changed, db_match } = JSON.parse(line);
      const environment = openAirline(db, byId.get(task)!);
      const state = new State(db);
      for (const [at, step] of steps.entries()) {
        callTool(state, step.name, step.arguments);
        const { content, error } = await environment.call(step.name, step.arguments, 'agent');
        const same = step.content === null ? content.startsWith('Error: ') : content === step.content;
        if (error !== step.error || !same) disagreements.push(`case ${index}, step ${at} (${step.name})`);
      }
      const ours = changedRecords(db, state).sort();
      if (canonical(ours) !== canonical(changed.sort())) disagreements.push(`case ${index}, records`);
      const { checks } = await environment.grade([], null);
      if (checks.find(({ name }) => name === 'DB')?.ok !== db_match)
        disagreements.push(`case ${index}, verdict`);
    }
    expect(lines).toHaveLength(800);
    expect(disagreements).toEqual([]);
    expect(JSON.stringify(db) === before).toBe(true);
  });
});
