/** A loop that asks more than one model, and what is said of the settings that it did not get. */
import { expect, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { playing } from '../testing/provider.js';
import { bundledTasks, episodesIn, fixture, loop, provider } from '../testing/runs.js';

const command = (way: string) => `node '${fixture('own-ways.mjs')}' ${way}`;
const codesOf = (summary: any, harness: string) =>
  summary.findings.flatMap((one: any) => (one.harness === harness && one.task === null ? one.code : []));

test('each model is asked, metered, priced, replayed and reused by itself', async () => {
  const big = await provider(playing(await bundledTasks('0')));
  const small = await provider(() => ({ content: 'A' }));
  const settings = {
    model: 'big',
    models: {
      big: { baseUrl: big.url, price: '10,20' },
      cheap: { id: 'nano', baseUrl: small.url, api: 'messages', price: '1,2' },
    },
    harnesses: {
      routed: { command: command('helped'), models: { helper: 'cheap' } },
      plain: command('helped'),
    },
    tasks: '0',
  };
  const options = { cwd: tempDir({ 'twoloop.yaml': JSON.stringify(settings) }), env: big.env };
  const compare = async (...flags: string[]) => (await cli(['compare', ...flags, '--json'], options)).json;

  const run = await compare('--harness', 'routed');
  const [cell] = run.cells;
  const billed = ({ requests, ...tokens }: any, price: number) => ({
    requests,
    tokens: expect.objectContaining(tokens),
    costUsd: expect.closeTo(((tokens.input + 2 * tokens.output) * price) / 1e6, 9),
  });
  expect(cell.byModel).toEqual({ big: billed(big.counts.agent, 10), cheap: billed(small.counts.agent, 1) });
  expect(cell).toMatchObject({
    passed: 1,
    models: { helper: 'cheap' },
    requests: { agent: big.counts.agent.requests * 3 },
    costUsd: { agent: expect.closeTo(cell.byModel.big.costUsd + cell.byModel.cheap.costUsd, 9) },
    fingerprintParts: { 'second models': expect.stringContaining('nano') },
  });
  expect(new Set(small.seen.map(({ api, body }) => `${api} ${body.model}`))).toEqual(
    new Set(['messages nano']),
  );
  expect(run.findings.map(({ code }: any) => code)).not.toContain('model_changed');
  expect(codesOf(run, 'routed')).toEqual(['settings_replaced']);
  expect((await cli(['report', run.runDir, '--verbose'], options)).stdout).toContain('cheap');

  const asked = [big.seen.length, small.seen.length];
  const [replayed, reused] = [await compare('--replay', run.runDir), await compare('--reuse', run.runDir)];
  expect([big.seen.length, small.seen.length]).toEqual(asked);
  expect(episodesIn(replayed)[0].transcript).toEqual(episodesIn(run)[0].transcript);
  expect(reused.cells[0].reused).toMatchObject({ episodes: 1, costUsd: { agent: cell.costUsd.agent } });

  const plain = await compare('--harness', 'plain');
  expect([plain.cells[0].byModel, small.seen.length]).toEqual([undefined, asked[1]]);
  expect(codesOf(plain, 'plain')).toEqual(['model_replaced', 'settings_replaced']);
  expect(episodesIn(plain)[0].replaced).toEqual({ model: ['helper', 'main'], 'reasoning effort': ['high'] });
});

test("a built-in second model is not passed off as a provider's", async () => {
  const server = await provider(playing(await bundledTasks('0')));
  const harnesses = { mine: { command: command('helped'), models: { helper: 'oracle' } } };
  const cwd = tempDir({ 'twoloop.yaml': JSON.stringify({ harnesses }) });
  const flags = [...server.flags, '--harness', 'mine', '--tasks', '0', '--json'];
  expect((await cli(['compare', ...flags], { cwd, env: server.env })).json.cells[0].builtInModel).toBe(true);
});

test("answers that the loop's own limit cut are the loop's doing, and those of the run's limit are not", async () => {
  const server = await provider(({ role }) =>
    role === 'agent' ? { content: '', choice: { finish_reason: 'length' } } : { content: 'A' },
  );
  const flags = [...server.flags, '--user-model', 'scripted', '--harness', `mine=${command('limited')}`];
  const compare = async (...more: string[]) =>
    (await cli(['compare', ...flags, ...more, '--tasks', '0', '--json'], { env: server.env })).json;

  const own = await compare();
  const { requests } = server.counts.agent;
  expect(own.findings.find(({ code }: any) => code === 'answers_cut').message).toContain(
    `${requests} of ${requests}`,
  );
  expect(codesOf(own, 'mine')).not.toContain('empty_answers');
  const codes = codesOf(await compare('--model-args', '{"max_tokens": 8}'), 'mine');
  expect([codes.includes('answers_cut'), codes.includes('empty_answers')]).toEqual([false, true]);
});

test("an answer that ended far short of the loop's limit, or at its stop sequence, was not cut by it", async () => {
  const extra = { usage: { prompt_tokens: 32_000, completion_tokens: 40 } };
  const content = 'Goodbye.Observation: and';
  const server = await provider(() => ({ content, choice: { finish_reason: 'length' }, extra }));
  const requests = {
    met: { max_tokens: 40 },
    far: { max_tokens: 4000 },
    stopped: { max_tokens: 40, stop: ['Observation:'] },
  };
  const loops = Object.entries(requests).flatMap(([name, request]) => loop(name, { request }));
  const flags = [...server.flags, '--user-model', 'scripted', ...loops, '--tasks', '0', '--json'];
  const { json } = await cli(['compare', ...flags], { env: server.env });
  expect(Object.keys(requests).filter((name) => codesOf(json, name).includes('answers_cut'))).toEqual([
    'met',
  ]);
});
