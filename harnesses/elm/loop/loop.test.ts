import { describe, expect, it } from 'vitest';
import { ProtocolError } from '../../client.js';
import { Asker } from './asker.js';
import { consentIn } from './consent.js';
import { Judge } from './judge.js';
import { converse } from './loop.js';
import { withDefaults } from './pack-defaults.js';
import { Batcher } from './batcher.js';
import { Clarification } from './signals.js';

describe('consent', () => {
  it.each([
    ['Yes, please go ahead. Thank you!', 'yes'],
    ['No problem, go ahead', 'yes'],
    ['Ok, thanks.', 'yes'],
    ['Yes, that’s correct', 'yes'],
    ['Please correct that.', 'unclear'],
    ['Ok, change that.', 'unclear'],
    ['Please confirm.', 'unclear'],
    ['Thank you.', 'unclear'],
    ['Oui', 'unclear'],
    ['Ok 👎', 'unclear'],
    ['Yes?', 'qualified'],
    ['Yes, change that.', 'qualified'],
    ['Yes, but use the other card.', 'unclear'],
    ['Yes. Make it 20, not 18.', 'unclear'],
    ['Yes, 20 of them', 'unclear'],
    ['Yes. How much is it?', 'qualified'],
    ['No, that is not what I asked for.', 'no'],
    ["Don't do it.", 'no'],
    ["That's not correct.", 'no'],
    ["That isn't the trip. Go ahead with the other one.", 'no'],
    ['Can you confirm the price?', 'unclear'],
    ['', 'unclear'],
  ])('%j is %s', (message, consent) => expect(consentIn(message)).toBe(consent));
});

/** A judge whose model gives each option the weight that `weights` has for its text. */
function judgeWith(weights, method = 'logprobs') {
  const requests: any[] = [];
  const answer = ({ options }) => {
    const probabilities = options.map(({ text }) => weights[text] ?? 0);
    return { probabilities, choice: probabilities.indexOf(Math.max(...probabilities)), method };
  };
  const chooseEach = async ({ questions }) => {
    requests.push(questions);
    return { answers: questions.map(answer) };
  };
  return { judge: new Judge(new Asker({ chooseEach } as any, () => 'context', new Batcher())), requests };
}
const choice = (texts, extra = {}) => ({
  topic: 't',
  question: 'Which?',
  options: texts.map((text) => ({ text, value: text, ...extra })),
  none: 'none',
  ask: 'Which one?',
});

describe('the judge', () => {
  it('pages long lists, at most 20 options to a question, in one request', async () => {
    const { judge, requests } = judgeWith({ none: 0.8, o44: 0.9 });
    expect(await judge.pick(choice(Array.from({ length: 45 }, (_, i) => `o${i}`)))).toBe('o44');
    expect(requests.map((questions) => questions.map(({ options }) => options.length))).toEqual([
      [20, 20, 8],
    ]);
  });

  it('keeps an answer until told to forget it, and does not ask what has one candidate', async () => {
    const { judge, requests } = judgeWith({ a: 1 });
    await judge.pick(choice(['a', 'b']));
    await judge.pick(choice(['a', 'b']));
    expect(await judge.pick({ ...choice(['z']), exhaustive: true })).toBe('z');
    expect(requests).toHaveLength(1);
    judge.forget();
    await judge.pick(choice(['a', 'b']));
    expect(requests).toHaveLength(2);
  });

  it('puts a chain of questions again in one request', async () => {
    const { judge, requests } = judgeWith({ a: 1 });
    const chain = async () => {
      for (const other of 'bcd') await judge.pick(choice(['a', other]));
    };
    await chain();
    judge.revisit(true);
    await chain();
    expect(requests.map((questions) => questions.length)).toEqual([1, 1, 1, 3]);
  });

  it('keeps a value while the customer supplies other details, and no longer', async () => {
    const weights = { a: 1, none: 0 };
    const { judge } = judgeWith(weights);
    await judge.pick(choice(['a', 'b']));
    Object.assign(weights, { a: 0, none: 1 });
    judge.revisit(true);
    expect(await judge.pick(choice(['a', 'b']))).toBe('a');
    judge.revisit(false);
    await expect(judge.pick(choice(['a', 'b']))).rejects.toThrow('Which one?');
  });

  it('is sure of either of two options that can both be right', async () => {
    const { judge, requests } = judgeWith({ a: 0.52, b: 0.46, none: 0.02 });
    expect(await judge.pick(choice(['a', 'b'], { compatible: true }))).toBe('a');
    expect(requests).toHaveLength(1);
  });

  it('asks an unsure question again, alone and in reverse, and takes what both answers favour', async () => {
    const { judge, requests } = judgeWith({ a: 0.7, b: 0.2, none: 0.1, c: 1 });
    const picks = [judge.pick(choice(['a', 'b'])), judge.pick({ ...choice(['c']), question: 'And?' })];
    expect(await Promise.all(picks)).toEqual(['a', 'c']);
    expect(requests.map((questions) => questions.length)).toEqual([2, 1]);
    expect(requests[1][0].options).toEqual(requests[0][0].options.toReversed());
  });

  it.each([
    ['2', 'b'],
    ['Option 2, please.', 'b'],
    ['The first one.', 'a'],
    ['2 of them', undefined],
    ['7', undefined],
  ])('leaves a doubt to the customer, whose %j means %s', async (reply, meant) => {
    const { judge } = judgeWith({ a: 0.45, b: 0.35, c: 0.02, none: 0.18 });
    const pick = () => judge.pick(choice(['a', 'b', 'c'])).catch((signal) => signal);
    const question = await pick();
    expect(question.message).toBe('Which one?\n1. a\n2. b\n3. None of these\nPlease answer with a number.');
    question.choice.read(reply);
    judge.revisit(true);
    expect(await pick()).toEqual(meant ?? expect.any(Clarification));
  });

  it('offers the next options after "none", and stops giving second looks that settle nothing', async () => {
    const { judge, requests } = judgeWith({ a: 0.22, b: 0.21, c: 0.2, d: 0.19, none: 0.18 });
    const pick = () => judge.pick(choice(['a', 'b', 'c', 'd'])).catch((signal) => signal);
    (await pick()).choice.read('4');
    expect((await pick()).message).toContain('\n1. d\n2. None');
    requests.length = 0;
    await Promise.allSettled(
      [...'uvwxyz'].map((question) => judge.pick({ ...choice(['a', 'b']), question })),
    );
    expect(requests.map((questions) => questions.length)).toEqual([6, 1, 1]);
  });

  it('counts the numbered choices on each question apart, and lists their options once', async () => {
    const { judge } = judgeWith({ a: 0.5, b: 0.5 });
    const [first, second] = await Promise.all(
      [
        { question: 'Seat 1?', ask: 'Who?\n- a\n- b' },
        { question: 'Seat 2?', lead: 'And seat 2?' },
      ].map((more) => judge.pick({ ...choice(['a', 'b']), ...more }).catch((signal) => signal)),
    );
    expect(first.message).toMatch(/^Who\?\n1\. a/);
    expect(second.message).toMatch(/^And seat 2\?\n1\. a/);
    expect(first.topic).not.toBe(second.topic);
  });

  it('asks again, alone, what the answer left out', async () => {
    const methods = ['unparsed', 'label'];
    const chooseEach = async ({ questions: [{ options }] }) => {
      const probabilities = options.map(({ text }) => Number(text === 'b'));
      return { answers: [{ probabilities, choice: probabilities.indexOf(1), method: methods.shift() }] };
    };
    const judge = new Judge(new Asker({ chooseEach } as any, () => '', new Batcher()));
    expect([await judge.pick(choice(['a', 'b'])), methods]).toEqual(['b', []]);
  });

  it('asks the customer when the answer names no option or the prompt is refused', async () => {
    await expect(judgeWith({ a: 1 }, 'unparsed').judge.pick(choice(['a']))).rejects.toThrow('Which one?');
    const refusing = new Judge(
      new Asker(
        { chooseEach: () => Promise.reject(new ProtocolError(400, 'x', 'long')) },
        () => '',
        new Batcher(),
      ),
    );
    await expect(refusing.pick(choice(['a']))).rejects.toThrow('Which one?');
  });

  it('shows the first option in every position about equally often', async () => {
    const { judge, requests } = judgeWith({ a: 1 });
    await Promise.all(
      Array.from({ length: 800 }, (_, i) => judge.pick({ ...choice(['a', 'b', 'c']), question: `${i}?` })),
    );
    for (const position of [0, 1, 2, 3]) {
      const times = requests.flat().filter(({ options }) => options[position].text === 'a').length;
      expect(Math.abs(times - 200)).toBeLessThan(45);
    }
  });
});

/** Runs the loop on a one-request pack of another domain, with a judge that takes every call on offer. */
async function converseWith(replies, overrides = {}) {
  const log: string[] = [];
  const call = { name: 'renew', arguments: { book: 7 } };
  const request = {
    text: 'Renew',
    kind: 'renew',
    leadsTo: { call },
    assemble: async () => ({ call, action: 'renew it' }),
  };
  const pack = {
    instructions: '',
    scope: 'I can renew books.',
    facts: () => '',
    questionGroups: () => [{ question: 'Which?', requests: [{ ...request, ...overrides }] }],
    record: () => 'Renewed.',
    ...overrides,
  };
  const client = {
    async act({ content, tool_calls }) {
      log.push(content ?? `call ${tool_calls[0].function.name}`);
      const reply = content ? replies.shift() : 'ok';
      return { messages: [{ content: reply }], done: reply === undefined };
    },
    async chooseEach({ questions }) {
      const answers = questions.map(({ options }) => {
        const choice = options.findIndex((option) => option.call?.name === 'renew');
        return { probabilities: options.map((_, i) => Number(i === choice)), choice, method: 'label' };
      });
      return { answers };
    },
  };
  const start = { policy: '', tools: [], messages: [{ role: 'user', content: 'Renew my book' }] };
  await converse(client as any, start as any, () => pack);
  expect(new Set(log).size).toBe(log.length);
  return log;
}

describe('the loop', () => {
  it('fills in what a pack leaves out, and keeps the methods of a class', () => {
    class Own {
      #rule = { what: 'do it', why: 'it is late' };
      overall = undefined;
      ruleBrokenBy() {
        return this.#rule;
      }
    }
    const pack = withDefaults(new Own() as any);
    expect([pack.ruleBrokenBy({} as any)?.why, pack.overall([])]).toEqual(['it is late', '']);
  });

  it('writes only after a yes, and only once, however eager the judge', async () => {
    const log = await converseWith(['What does it cost?', 'Yes', 'Renew it again', 'Yes']);
    expect(log.indexOf('call renew')).toBe(2);
    expect(log.slice(3).join()).not.toContain('confirm');
  });

  it('takes no for an answer', async () => {
    const log = await converseWith(['No.']);
    expect(log[1]).toMatch(/^Understood, I have not done that\./);
    expect(log).not.toContain('call renew');
  });

  it.each(['Please correct that.', 'Ok, change that.', 'Oui', 'Yes, but book 8.'])(
    'does not write on %j, whatever the judge makes of it',
    async (reply) => {
      const log = await converseWith([reply, 'Yes']);
      expect(log[1]).toContain('I act only on a plain yes.');
      expect(log[2]).toBe('call renew');
    },
  );

  it('offers again what it had guessed at, once the customer asks for it', async () => {
    const cuedBy = (words) => words.includes('extend');
    const log = await converseWith(['No, but do extend the loan.', 'Yes'], { cuedBy });
    expect(log[2]).toBe('call renew');
  });

  it('checks the policy at the moment of writing', async () => {
    const rulings = [null, { what: 'renew it', why: 'it is overdue' }];
    const log = await converseWith(['Yes'], {
      ruleBrokenBy: () => (rulings.length > 1 ? rulings.shift() : rulings[0]),
    });
    expect(log).toHaveLength(2);
    expect(log[1]).toContain('I cannot renew it: it is overdue.');
  });

  it('breaks an A-B-A-B cycle of questions', async () => {
    let turn = 0;
    const assemble = async () => {
      const topic = 'AB'[turn++ % 2];
      throw new Clarification(topic, `${topic}?`);
    };
    const log = await converseWith(Array(8).fill('Renew my book'), { assemble });
    expect(log.filter((text) => /\b[AB]\?$/.test(text))).toHaveLength(4);
  });
});
