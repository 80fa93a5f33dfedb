import { describe, expect, it } from 'vitest';
import { seeded } from '../../src/util/random.js';
import { oracleChoice } from './oracle-choice.js';

const action = (name, args = {}) => ({ name, arguments: args, by: 'agent', compareArgs: null });
const calling = (text, name, args?) => ({ text, call: { name, arguments: args } });
const called = (name, args) => ({
  by: 'agent',
  text: null,
  calls: [{ id: '1', name, arguments: args, result: { content: '', error: false } }],
});

/** The text of the chosen option, which must be the same in every order. */
function choose(options, { expected = [], communicate = [], transcript = [] }: any = {}) {
  const view: any = {
    task: { expected, communicate },
    transcript,
    writeTools: ['ship', 'refund'],
    handOffTools: ['escalate'],
  };
  const texts = Array.from({ length: 12 }, (_, order) => {
    const shuffled = seeded(order).shuffle<any>(options);
    return shuffled[oracleChoice(shuffled, view, seeded('tie'))].text;
  });
  expect(new Set(texts).size).toBe(1);
  return texts[0];
}

describe('oracleChoice', () => {
  const expected = [action('ship', { items: ['a', 'b'], to: 'home' }), action('refund', { order: 7 })];
  const none = { text: 'none' };

  it('takes expected actions in order, and never one twice', () => {
    const options = [calling('ship', 'ship'), calling('refund', 'refund', { order: 7 }), none];
    const transcript = expected.map(({ name, arguments: args }) => called(name, args));
    expect(choose(options, { expected })).toBe('ship');
    expect(choose(options.slice(1), { expected })).toBe('refund');
    expect(choose(options, { expected, transcript: transcript.slice(0, 1) })).toBe('refund');
    expect(choose(options, { expected, transcript })).toBe('none');
  });

  it('prefers the longer list only when it is right', () => {
    const list = (...items) => calling(items.join(''), 'ship', { items });
    expect(choose([list('a'), list('a', 'b'), list('a', 'b', 'c')], { expected })).toBe('ab');
    expect(choose([list('a'), list('a', 'c')], { expected })).toBe('a');
  });

  it('takes the expected value of an argument that is not compared', () => {
    const loose = [{ ...expected[0], compareArgs: ['items'] }];
    const to = (place) => calling(place, 'ship', { to: place });
    expect(choose([to('away'), to('home'), to('work'), none], { expected: loose })).toBe('home');
  });

  it('states required information once, before an expected hand-off', () => {
    const options = [{ text: 'total', say: 'It is $1,250.' }, calling('escalate', 'escalate'), none];
    const task = { expected: [action('escalate', { summary: 'x' })], communicate: ['1250'] };
    const transcript = [{ by: 'agent', text: 'That makes 1250.', calls: [] }];
    expect(choose(options, task)).toBe('total');
    expect(choose(options, { ...task, transcript })).toBe('escalate');
  });

  it('does the least harm when nothing leads anywhere', () => {
    const write = { ...calling('write', 'refund'), say: '1250' };
    const options = [none, { text: 'reply', say: 'No.' }, calling('read', 'look'), write];
    const picks = [0, 1, 2].map((from) => choose(options.slice(from), { communicate: ['1250'] }));
    expect(picks).toEqual(['none', 'read', 'read']);
    expect(choose(options.slice(1))).toBe('reply');
  });

  it('reads something new rather than reply, while actions are outstanding', () => {
    const options = [{ text: 'reply', say: 'No.' }, calling('read', 'look', { order: 7 })];
    expect(choose(options, { expected })).toBe('read');
    expect(choose(options, { expected, transcript: [called('look', { order: 7 })] })).toBe('reply');
  });

  it('picks the reply nearest to what the user said, and breaks ties by seed', () => {
    const transcript = [{ by: 'user', text: 'Please refund my order', calls: [] }];
    const replies = ['I cannot refund that order.', 'Goodbye.'].map((say) => ({ text: say, say }));
    expect(choose(replies, { transcript })).toBe('I cannot refund that order.');
    expect(['x', 'y', 'z']).toContain(choose([{ text: 'x' }, { text: 'y' }, { text: 'z' }]));
  });
});
