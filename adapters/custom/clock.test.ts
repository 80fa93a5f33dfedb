import { afterEach, expect, test, vi } from 'vitest';
import { Goals } from './goals.js';
import { gradeEpisode } from './grade.js';

const ACTIONS = [{ name: 'close', arguments: {}, by: 'agent', compareArgs: null }];
const entry = { task: { communicate: [] }, assertions: [] };
const minute = () => new Date().toISOString().slice(0, 16);
const at = (time) =>
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(`2024-05-15T${time}Z`), shouldAdvanceTime: true });
const goalsOf = (stamp) =>
  new Goals(async () => ({
    call: async () => ({ content: 'OK', error: false }),
    endState: async () => ({ status: 'closed', at: stamp() }),
    close: async () => {},
  }));
afterEach(() => vi.useRealTimers());

test.each([
  ['in the minute of its write', '10:01:30', 'closed', 1],
  ['a minute after its write', '10:02:30', 'closed', null],
  ['with a wrong state', '10:01:30', 'open', 0],
])('an episode that ends after the plays, %s', async (_, end, status, reward) => {
  const goals = goalsOf(minute);
  at('10:00:10');
  const goal = await goals.of(ACTIONS);
  at(end);
  const state = { status, at: '2024-05-15T10:01' };
  const judged = await goals.toJudge(state, ACTIONS, goal);
  expect((await gradeEpisode(entry, judged, { state, transcript: [] }, null)).reward).toBe(reward);
});

test.each([
  [minute, [{ path: ['at'], keys: false }]],
  [() => Math.floor(Date.now() / 60_000), [{ path: ['at'], keys: false }]],
  [() => 'The meeting at 10:00', []],
])('a check waits for the next minute when the state holds the time (%#)', async (stamp, unstable) => {
  at('10:00:59.500');
  expect((await goalsOf(stamp).of(ACTIONS, 100)).unstable).toEqual(unstable);
});
