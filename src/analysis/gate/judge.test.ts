import { expect, test } from 'vitest';
import { gateItem } from '../../present/views/gate-text.js';
import { gateRulesSchema } from '../../records/manifest.js';
import { seeded } from '../../util/random.js';
import { action, cell, episode, making, summaryOf, task } from '../fixtures/records.js';

const read = action('look', {});
const write = action('cancel', { id: 'a' });
const gate = gateRulesSchema.parse({ policy: 'sequential' });

/** A loop that passes the first stage, and then makes each task's one write with this chance. */
function play(chance: number, seed: number, controlTasks = 3) {
  const random = seeded('writes', chance, seed);
  const tasks = Array.from({ length: controlTasks }, (_, id) => task(String(id), [read]));
  const episodes = tasks.map(({ id }) => episode({ task: id, transcript: making([read]) }));
  for (;;) {
    const summary = summaryOf(
      {
        kind: 'gate',
        tasks,
        gate,
        drawOrder: ['w'],
        cells: [cell('mine', { drawn: tasks.map(({ id }) => id) })],
      },
      episodes,
    );
    const { admitted, pending } = summary.gates[0];
    if (!pending) return { admitted, episodes: episodes.length };
    for (let draw = 0; draw < pending.draws; draw++) {
      const id = `w${tasks.length}`;
      tasks.push({ ...task(id, [write]), drawn: { task: 'w', reason: 'writes' } });
      const writes = random.next() < chance ? [write] : [];
      episodes.push(episode({ task: id, transcript: making(writes), reward: writes.length }));
    }
  }
}

test.each([
  [0.07, 0, 0.05],
  [0.45, 0.85, 1],
])('a loop that makes %s of its writes is admitted from %s to %s of the time', (chance, least, most) => {
  const gates = Array.from({ length: Number(process.env.GATE_SEEDS ?? 300) }, (_, seed) =>
    play(chance, seed),
  );
  const share = gates.filter(({ admitted }) => admitted).length / gates.length;
  expect(share).toBeGreaterThanOrEqual(least);
  expect(share).toBeLessThanOrEqual(most);
  expect(Math.max(...gates.map(({ episodes }) => episodes))).toBeLessThanOrEqual(15);
});

test('a loop that passes by another tool is admitted, unless doing nothing passes too', () => {
  const other = action('cancel_all', {});
  const judge = (passesIdle: boolean | null) => {
    const drawn = { task: 'w', reason: 'writes' as const };
    const tasks = ['0', '1', '2', '3'].map((id) => ({
      ...task(id, [read, write]),
      passesIdle,
      ...(id > '1' && { drawn }),
    }));
    const episodes = tasks.map(({ id }) => episode({ task: id, transcript: making([other]) }));
    const cells = [cell('mine', { drawn: ['2', '3'] })];
    return summaryOf({ kind: 'gate', tasks, gate, drawOrder: ['w'], cells }, episodes);
  };
  const [earned, hollow] = [judge(false), judge(true)];
  expect(earned.cells[0].actions).toEqual({ matched: 0, expected: 8 });
  expect(earned.gates[0].admitted).toBe(true);
  expect(judge(null).gates[0].admitted).toBe(true);
  expect(hollow.gates[0].checks[0]).toMatchObject({ name: 'actions', ok: false });
});

test('a large control set leaves the draws their room', () => {
  expect(play(0, 0, 20)).toEqual({ admitted: false, episodes: 25 });
});

test('a compare on the control set says that it is not the whole gate', () => {
  const lines = (rules: typeof gate) => {
    const plan = { tasks: [task('0', [read])], gate: rules, cells: [cell('mine')] };
    const summary = summaryOf(plan, [episode({ task: '0', transcript: making([read]) })]);
    return JSON.stringify(gateItem(summary.gates[0], summary));
  };
  expect(lines(gate)).toContain('may still refuse it');
  expect(lines({ ...gate, policy: 'classic' })).not.toContain('may still refuse it');
});
