import { expect, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { reporting } from '../testing/imitations.js';
import { compareOn } from '../testing/provider-runs.js';
import { cellOf } from '../testing/runs.js';

const LOOP = `
  const { OPENAI_BASE_URL: url, OPENAI_API_KEY: key, SIZE } = process.env;
  const ask = (path, body) => fetch(url + path, { method: 'POST', body: JSON.stringify({ model: 'm', ...body }),
    headers: { authorization: 'Bearer ' + key, 'content-type': 'application/json' } });
  await ask('/chat/completions', { messages: [{ role: 'user', content: 'title' }] });
  await ask('/responses', {
    instructions: 'i'.repeat(Number(SIZE)),
    tools: [{ type: 'function', name: 'look', description: 'd'.repeat(79), parameters: { type: 'object' } }],
    input: [
      { role: 'user', content: 'u'.repeat(24) },
      { type: 'function_call', call_id: 'c', name: 'look', arguments: '{}' },
      { type: 'function_call_output', call_id: 'c', output: 'r'.repeat(7) },
    ],
  });`;

test("a loop's prompt is counted by parts with a built-in model, and diff shows how it moved", async () => {
  const cwd = tempDir({ 'loop.mjs': LOOP });
  const run = async (size) =>
    (
      await cli(['compare', '--tasks', '0,1', '--harness', `mine=SIZE=${size} node loop.mjs`, '--json'], {
        cwd,
      })
    ).json;
  expect((await run(1000)).cells[0].prompt).toEqual({
    firstChars: 1137,
    totalChars: 2 * 1142,
    parts: { instructions: 2000, tools: 200, conversation: 70, results: 14 },
    cachedShare: null,
  });
  await run(3000);
  const { stdout } = await cli(['diff', 'latest~1', 'latest'], { cwd });
  expect(stdout).toMatch(/A +1,137 +1,142 +1,000 +100 +35 +7 +-\n.*B +3,137 +3,142 +3,000 +100 +35 +7 +-/);
});

test("the cached share is the provider's, and the user's requests are no part of the prompt", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 750 } };
  const { result, sentBy } = await compareOn(reporting(usage));
  const { prompt } = cellOf(result.json, 'reference');
  const system = sentBy('agent').flatMap(({ messages }) => messages.filter(({ role }) => role === 'system'));
  expect(prompt.cachedShare).toBe(0.75);
  expect(prompt.parts.instructions).toBe(system.map(({ content }) => content).join('').length);
});
