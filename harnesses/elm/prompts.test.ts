import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readTraffic } from '../../src/model/recorded-text.js';
import { cli } from '../../src/testing/cli.js';
import { episodesIn } from '../../src/testing/runs.js';

test('prompts.md quotes what ELM really sends', async () => {
  const page = readFileSync(new URL('prompts.md', import.meta.url), 'utf8');
  const quoted = [...page.matchAll(/```text\n([^]*?)\n```/g)].map(([, text]) => text);
  const { json } = await cli(['compare', '--tasks', '22', '--harness', 'elm', '--json']);
  const requests = readTraffic(episodesIn(json)[0].traffic).filter(
    ({ exchange }) => exchange.caller === 'agent',
  );
  const textOf = (request, role) => request.messages.find((message) => message.role === role).text;
  expect(quoted).toEqual([
    textOf(requests[0], 'system'),
    ...requests.slice(0, 4).map((one) => textOf(one, 'user')),
  ]);
});
