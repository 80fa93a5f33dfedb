import { expect, it } from 'vitest';
import type { Decision } from '../records/episode.js';
import type { Turn } from '../records/transcript.js';
import { renderSummary } from '../present/views/summary-text.js';
import { bundledTasks } from '../testing/runs.js';
import { plantedMisses } from './fixtures/planted.js';
import { action, calls, episode, hears, says, summaryOf, talk, task } from './fixtures/records.js';

const book = (args?: Record<string, unknown>) => ({
  text: JSON.stringify(args ?? 'book'),
  call: { name: 'book', arguments: args },
});
const refuse = { text: 'refuse', say: 'No.' };
const whole = { legs: ['a', 'b'], seat: 1 };

function asked(choice: number, ...options: Decision['options']): Decision {
  return { turn: 2, question: 'Next?', options, probabilities: [], choice, method: 'label' };
}

function run(decisions: Decision[], turns: Turn[] = [], expected = [action('book', whole)]) {
  return summaryOf({ tasks: [task('0', expected)] }, [
    episode({ reward: 0, decisions, transcript: talk(...turns) }),
  ]);
}

function causeOf(...args: Parameters<typeof run>) {
  const [miss] = run(...args).cells[0].episodes[0].missed!;
  return [miss.cause, miss.decision?.index];
}

const start = asked(0, book(), refuse);

it('finds an action that no option led to', () => {
  expect(causeOf([asked(0, refuse, book({ seat: 2 }))])).toEqual(['never_offered', undefined]);
});

it('finds the step of an assembly that lacked the right option', () => {
  const steps = [start, asked(0, book({ legs: ['a'] })), asked(0, book({ legs: ['a', 'x'] }), refuse)];
  expect(causeOf(steps)).toEqual(['never_offered', 2]);
});

it('blames the loop when its code fills in the rest wrongly', () => {
  expect(causeOf([start], [calls('book', { ...whole, seat: 2 })])).toEqual(['never_offered', 0]);
});

it('names a wrong choice that the right call may have waited for', () => {
  const [right, stray] = [
    asked(0, book(whole), refuse),
    asked(0, { text: 'Upgrade', call: { name: 'upgrade' } }),
  ];
  const missOf = (...args: Parameters<typeof run>) => run(...args).cells[0].episodes[0].missed![0];
  expect(missOf([right, stray])).toMatchObject({
    cause: 'not_executed',
    decision: { index: 0 },
    detour: { index: 1, chosen: 'Upgrade' },
  });
  expect(renderSummary(run([right, stray]))).toMatch(/waited\s+for\s+decision\s+2/);
  expect(missOf([right]).detour).toBeUndefined();
  expect(missOf([right, stray], [calls('upgrade', {})]).detour).toBeUndefined();
});

it('finds the step at which the judge left the path, not an earlier delay', () => {
  const steps = [asked(1, book(), refuse), start, asked(1, book({ legs: ['a'] }), book({ legs: ['x'] }))];
  expect(causeOf(steps)).toEqual(['not_chosen', 2]);
  expect(run(steps).cells[0].choices).toEqual({
    methods: { logprobs: 0, label: 3, unparsed: 0, 'built-in': 0 },
    causes: { never_offered: 0, not_chosen: 1, not_executed: 0 },
  });
  expect(renderSummary(run(steps)).replace(/\s+/g, ' ')).toContain(
    'offered but not chosen; at decision 3, "Next?", the judge took "{"legs":["x"]}" over "{"legs":["a"]}"',
  );
});

it('finds a choice that was not carried out', () => {
  expect(causeOf([start, asked(0, book(whole)), asked(1, book(), refuse)])).toEqual(['not_executed', 1]);
  expect(causeOf([start])).toEqual(['not_executed', 0]);
});

it('blames a veto at review, and not the right choice before it', () => {
  const [pick, review] = [asked(0, book(whole)), asked(1, { ...book(whole), text: 'Yes' }, refuse)];
  expect(causeOf([start, pick, review, pick, review])).toEqual(['not_chosen', 2]);
  expect(causeOf([start, pick, review, pick, { ...review, choice: 0 }])).toEqual(['not_executed', 1]);
});

it('blames a veto of the unpaid call, asked together with the payment', () => {
  const review = asked(1, { ...book({ legs: ['a', 'b'] }), text: 'Yes' }, refuse);
  expect(causeOf([start, review, asked(0, book(whole))])).toEqual(['not_chosen', 1]);
});

it('follows parts that are chosen side by side', () => {
  const legs = asked(0, book({ legs: ['a', 'b'] }));
  expect(causeOf([start, asked(1, book({ seat: 1 }), refuse), legs])).toEqual(['not_chosen', 1]);
  const deadEnd = asked(1, book({ seat: 1, legs: ['x'] }), refuse);
  expect(causeOf([start, legs, asked(0, book({ seat: 1 })), deadEnd])).toEqual(['never_offered', 3]);
});

it('finds the part that lacked the right option, when each option holds only its own part', () => {
  const legs = asked(0, book({ legs: ['a', 'b'] }));
  const noSeat = asked(1, book({ seat: 2 }), refuse);
  expect(causeOf([start, legs, noSeat])).toEqual(['never_offered', 2]);
  expect(causeOf([start, legs, noSeat, asked(0, book({ seat: 1 }))])[0]).toBe('not_executed');
  const aboutAnotherTrip = asked(1, book({ legs: ['x'], seat: 2 }), refuse);
  expect(causeOf([start, legs, aboutAnotherTrip])).toEqual(['not_executed', 1]);
});

it('marks the one wrong decision that is planted in a conversation with ELM', async () => {
  const misses = [];
  for await (const { planted, cause, marked } of plantedMisses('13,22'))
    misses.push({ planted, cause, marked });
  expect(misses.length).toBeGreaterThan(5);
  expect(misses.filter(({ cause, marked }) => cause !== 'not_chosen' || !marked)).toEqual([]);
}, 300_000);

it('names no cause where the user may have changed their mind', () => {
  const later = (decision: Decision) => ({ ...decision, turn: 4 });
  const [right, other] = [book(whole), book({ ...whole, seat: 2 })];
  const missOf = (decisions: Decision[], changesMind?: boolean) =>
    summaryOf({ tasks: [task('0', [action('book', whole)], { changesMind })] }, [
      episode({ reward: 0, decisions, transcript: talk(says('Shall I?'), hears('No, the other seat.')) }),
    ]).cells[0].episodes[0].missed![0];
  const vetoAfterAnswer = [asked(0, right, other), later(asked(1, { ...right, text: 'Yes' }, refuse))];
  const firstWish = [asked(1, right, other), later(asked(0, refuse))];
  for (const decisions of [vetoAfterAnswer, firstWish])
    expect([true, undefined, false].map((known) => missOf(decisions, known).cause)).toEqual([
      null,
      null,
      'not_chosen',
    ]);
  const followed = [asked(0, right, other), later(asked(0, other))];
  expect([undefined, false].map((known) => missOf(followed, known).detour?.index)).toEqual([undefined, 1]);
});

it("knows which of the bundled tasks' users change their mind", async () => {
  expect((await bundledTasks('0,16')).map(({ changesMind }) => changesMind)).toEqual([false, true]);
});

it('does not blame the judge for taking one of two right options', () => {
  const expected = [action('book', { seat: 1 }), action('book', { seat: 2 })];
  const steps = [start, asked(0, book({ seat: 1 }), book({ seat: 2 }))];
  const made = [calls('book', { seat: 1 })];
  expect(causeOf(steps, made, expected)[0]).toBe('never_offered');
  const again = { ...steps[1], turn: 3 };
  expect(causeOf([...steps, again], made, expected)).toEqual(['not_chosen', 2]);
});

it('names no cause without /choose, or when options do not say what they commit to', () => {
  expect(run([]).cells[0].choices).toBeNull();
  expect(causeOf([])).toEqual([null, undefined]);
  expect(causeOf([asked(0, { text: 'book it' })])).toEqual([null, undefined]);
});
