import { expect, it } from 'vitest';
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
  [results(true), null],
  [results(), null],
  [results(true, 'perhaps'), null],
  ['Yes, all met.', null],
])('reads %s as %s', async (answer, ok) => {
  expect((await checkAssertions(asked, async () => answer)).ok).toBe(ok);
});

it('names what was not met, and checks nothing without a grader', async () => {
  expect((await checkAssertions(asked, async () => results(true, false))).detail).toBe('not met: is brief');
  expect(await checkAssertions(asked, null)).toMatchObject({ ok: null, detail: /--grader-model/ });
});
