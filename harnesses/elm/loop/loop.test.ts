import { describe, expect, it } from 'vitest';
import { ProtocolError } from '../../client.js';
import { consentIn } from './consent.js';
import { Judge } from './judge.js';
import { converse } from './loop.js';
import { Question } from './signals.js';

describe('consent', () => {
  it.each([
    ['Yes, please go ahead. Thank you!', 'yes'],
    ['No problem, go ahead', 'yes'],
    ['Yes, but use the other card.', 'qualified'],
    ['Sure. How much is it?', 'qualified'],
    ['No, that is not what I asked for.', 'no'],
    ["Don't do it.", 'no'],
    ["That's not correct.", 'no'],
    ["That isn't the trip. Go ahead with the other one.", 'no'],
    ['Can you confirm the price?', 'none'],
    ['', 'none'],
  ])('%j is %s', (message, consent) => expect(consentIn(message)).toBe(consent));
});

/** A judge whose model gives each option the weight that `weights` has for its text. */
function judgeWith(weights, method = 'logprobs') {
  const requests: any[] = [];
  const choose = async (request) => {
    requests.push(request);
    const probabilities = request.options.map(({ text }) => weights[text] ?? 0);
    return { probabilities, choice: probabilities.indexOf(Math.max(...probabilities)), method };
  };
  return { judge: new Judge({ choose } as any, () => 'context'), requests };
}
const choice = (texts, extra = {}) => ({
  topic: 't',
  question: 'Which?',
  options: texts.map((text) => ({ text, value: text, ...extra })),
  none: 'none',
  ask: 'Which one?',
});

describe('the judge', () => {
  it('pages long lists, at most 20 options at a time', async () => {
    const { judge, requests } = judgeWith({ none: 0.4, o44: 0.6 });
    expect(await judge.pick(choice(Array.from({ length: 45 }, (_, i) => `o${i}`)))).toBe('o44');
    expect(requests.map(({ options }) => options.length)).toEqual([20, 20, 8]);
  });

  it('puts a close call to the customer once, unless both options can be right', async () => {
    const { judge } = judgeWith({ a: 0.52, b: 0.48 });
    expect(await judge.pick(choice(['a', 'b'], { compatible: true }))).toBe('a');
    await expect(judge.pick(choice(['a', 'b']))).rejects.toThrow('Which of these do you mean?\n- a\n- b');
    expect(await judge.pick(choice(['a', 'b']))).toBe('a');
  });

  it('asks the customer when the answer names no option or the prompt is refused', async () => {
    await expect(judgeWith({ a: 1 }, 'unparsed').judge.pick(choice(['a']))).rejects.toThrow('Which one?');
    const refusing = new Judge(
      { choose: () => Promise.reject(new ProtocolError(400, 'x', 'long')) },
      () => '',
    );
    await expect(refusing.pick(choice(['a']))).rejects.toThrow('Which one?');
  });

  it('shows the first option in every position about equally often', async () => {
    const { judge, requests } = judgeWith({ a: 1 });
    for (let i = 0; i < 800; i++) await judge.pick(choice(['a', 'b', 'c']));
    for (const position of [0, 1, 2, 3]) {
      const times = requests.filter(({ options }) => options[position].text === 'a').length;
      expect(Math.abs(times - 200)).toBeLessThan(45);
    }
  });
});

/** Runs the loop on a one-job pack of another domain, with a judge that takes every call on offer. */
async function converseWith(replies, overrides = {}) {
  const log: string[] = [];
  const call = { name: 'renew', arguments: { book: 7 } };
  const job = {
    text: 'Renew',
    tool: 'renew',
    cuedBy: () => true,
    assemble: async () => ({ call, summary: 'renew it.' }),
  };
  const pack = {
    briefing: '',
    facts: () => '',
    gather: async () => {},
    jobs: () => [{ ...job, ...overrides }],
    denials: () => [],
    answers: () => [],
    objection: () => null,
    record: () => 'Renewed.',
    ...overrides,
  };
  const client = {
    async act({ content, tool_calls }) {
      log.push(content ?? `call ${tool_calls[0].function.name}`);
      const reply = content ? replies.shift() : 'ok';
      return { messages: [{ content: reply }], done: reply === undefined };
    },
    async choose({ options }) {
      const choice = options.findIndex((option) => option.call?.name === 'renew');
      const index = choice >= 0 ? choice : options.findIndex((option) => !option.call);
      return { probabilities: options.map((_, i) => Number(i === index)), choice: index, method: 'label' };
    },
  };
  const start = { policy: '', tools: [], messages: [{ role: 'user', content: 'Renew my book' }] };
  await converse(client as any, start as any, { name: 'library', tools: [], open: () => pack });
  expect(new Set(log).size).toBe(log.length);
  return log;
}

describe('the loop', () => {
  it('writes only after a yes, and only once, however eager the judge', async () => {
    const log = await converseWith(['What does it cost?', 'Yes', 'Renew it again', 'Yes']);
    expect(log.indexOf('call renew')).toBe(2);
    expect(log.slice(3).join()).not.toContain('confirm');
  });

  it('takes no for an answer', async () => {
    const log = await converseWith(['No.']);
    expect(log[1]).toMatch(/^Understood, I have not done that\.\s+Is there anything else/);
  });

  it('checks the policy again at the moment of writing', async () => {
    let checks = 0;
    const log = await converseWith(['Yes'], { objection: () => (checks++ > 0 ? 'It is overdue.' : null) });
    expect(log).toHaveLength(2);
    expect(log[1]).toContain('It is overdue.');
  });

  it('breaks an A-B-A-B cycle of questions', async () => {
    let turn = 0;
    const assemble = async () => {
      const topic = 'AB'[turn++ % 2];
      throw new Question(topic, `${topic}?`);
    };
    const log = await converseWith(Array(8).fill('Renew my book'), { assemble });
    expect(log.filter((text) => /\b[AB]\?$/.test(text))).toHaveLength(4);
  });
});
