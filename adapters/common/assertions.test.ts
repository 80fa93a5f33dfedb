import { expect, it, vi } from 'vitest';
import { GraderError } from '../../src/util/errors.js';
import { checkAssertions } from './assertions.js';

const results = (...met: unknown[]) =>
  JSON.stringify({ results: met.map((metExpectation) => ({ metExpectation })) });
const asked = { texts: ['is polite', 'is brief'], prompt: [] };

it.each([
  [results(true, true), true],
  [`Here it is:\n\`\`\`json\n${results(true, 'True')}\n\`\`\``, true],
  ['{"results": [{"metExpectation": true,}, {"metExpectation": true,},]}', true],
  [results(true, false), false],
  [results('false'), false],
])('reads %s as %s', async (answer, ok) => {
  expect((await checkAssertions(asked, async () => answer)).ok).toBe(ok);
});

it.each([results(true), results(), results(true, 'perhaps'), 'Yes, all met.'])(
  'asks again after %s, and gives no check if that goes on',
  async (answer) => {
    const mends = async (messages) => (messages[0]?.content === answer ? results(true, true) : answer);
    expect((await checkAssertions(asked, mends)).ok).toBe(true);
    const stubborn = vi.fn(async () => answer);
    await expect(checkAssertions(asked, stubborn)).rejects.toBeInstanceOf(GraderError);
    expect(stubborn).toHaveBeenCalledTimes(3);
  },
);

it('names what was not met, and checks nothing without a grader', async () => {
  expect((await checkAssertions(asked, async () => results(true, false))).detail).toBe('not met: is brief');
  expect(await checkAssertions(asked, null)).toMatchObject({ ok: null, detail: /--grader-model/ });
});
