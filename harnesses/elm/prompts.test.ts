/** What a model is shown. A change of wording moves a real judge and no simulated one, so it has to be seen in a diff. */
import { expect, test } from 'vitest';
import { readTraffic } from '../../src/model/recorded-text.js';
import { cli } from '../../src/testing/cli.js';
import { episodesIn } from '../../src/testing/runs.js';
import { packagePath } from '../../src/util/paths.js';

test.each([
  ['airline', ['--tasks', '22']],
  ['general', ['--suite', packagePath('adapters/custom/example/shop.mjs'), '--tasks', 'move']],
])('the prompts of the %s pack', async (pack, flags) => {
  const { json } = await cli(['compare', ...flags, '--harness', 'elm', '--json']);
  const requests = readTraffic(episodesIn(json)[0].traffic).filter(
    ({ exchange }) => exchange.caller === 'agent',
  );
  const textOf = (request, role) => request.messages.find((message) => message.role === role).text;
  const texts = [textOf(requests.at(-1), 'system'), ...requests.map((one) => textOf(one, 'user'))];
  await expect(`${texts.join('\n\n----------\n\n')}\n`).toMatchFileSnapshot(`fixtures/${pack}-prompts.txt`);
});
