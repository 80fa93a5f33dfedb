import { expect, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import { reporting } from '../testing/imitations.js';
import { compareOn, giving, ONE_TASK, play, REFERENCE } from '../testing/provider-runs.js';
import { allText, KEY, provider, scoresOf } from '../testing/runs.js';

const USER_KEY = 'sk-user-fedcba9876543210';
const env = { OPENAI_API_KEY: KEY, USER_KEY };
const RUN = ['compare', ...REFERENCE, ...ONE_TASK, '--json'];
const keysAt = ({ seen }: any) =>
  new Set(seen.map(({ headers }: any) => headers['x-api-key'] ?? headers.authorization));

test('each entry of models: has its own provider, format, key, settings and price', async () => {
  const [local, hosted] = [await provider(play), await provider(play)];
  const cwd = tempDir({
    'twoloop.yaml': `models:
  local: { id: qwen3, base-url: ${local.url}, args: { top_p: 0.5 } }
  claude: { id: claude-x, API: Messages, baseUrl: ${hosted.url}, apiKeyEnv: USER_KEY, price: '3,15' }`,
  });
  const result = await cli([...RUN, '--model', 'local', '--user-model', 'Claude'], { cwd, env });
  expect(result.json.cells[0], result.stderr).toMatchObject({
    model: 'local',
    passed: 1,
    costUsd: { agent: null },
  });
  const { input, output } = hosted.counts.user;
  expect(result.json.cells[0].costUsd.user).toBeCloseTo((3 * input + 15 * output) / 1e6, 12);
  expect(local.seen.every(({ sent }) => sent.model === 'qwen3' && sent.top_p === 0.5)).toBe(true);
  expect(
    hosted.seen.every(({ api, sent }) => api === 'messages' && sent.model === 'claude-x' && !sent.top_p),
  ).toBe(true);
  expect([keysAt(local), keysAt(hosted)]).toEqual([new Set(['Bearer none']), new Set([USER_KEY])]);
  expect(allText(`${cwd}/results`)).not.toContain(USER_KEY);
  expect(scoresOf((await cli(['compare', '--replay', 'latest', '--json'], { cwd })).json)).toEqual(
    scoresOf(result.json),
  );
});

test("the --user flags reach a second provider, which gets none of the first's key, settings or price", async () => {
  const [agent, user] = [await provider(play), await provider(play)];
  const flags = [
    ...RUN,
    ...agent.flags,
    '--model-args',
    '{"top_k": 1}',
    '--price',
    '0,0',
    '--user-model',
    'big',
  ];
  const there = [...flags, '--user-base-url', user.url, '--user-api', 'responses'];
  const { json } = await cli([...there, '--user-api-key-env', 'USER_KEY'], { env });
  expect(json.cells[0]).toMatchObject({ passed: 1, costUsd: { agent: 0, user: null } });
  expect(json.cells[0].fingerprintParts.user).toContain('responses');
  expect([agent.counts.user.requests, user.counts.agent.requests]).toEqual([0, 0]);
  expect(user.seen.every(({ api, sent }) => api === 'responses' && !sent.top_k)).toBe(true);
  expect(keysAt(user)).toEqual(new Set([`Bearer ${USER_KEY}`]));

  user.script = () => ({ status: 404, error: 'no such model' });
  expect((await cli(there, { env })).stderr).toMatch(/Cannot use big .*--user-model,.*--user-base-url/s);
  user.script = () => ({ status: 401, error: 'who are you' });
  expect((await cli(there, { env })).stderr).toMatch(/for big .*--user-api-key-env/s);
  expect(keysAt(user)).not.toContain(`Bearer ${KEY}`);
});

test.each([
  ['models: { a: { api: grpc } }', /models\.a\.api .*chat, responses or messages/],
  ['models: { a: { url: x } }', /Unknown key "url".*models\.a.*baseUrl/],
  ['models: { a: { baseUrl: localhost } }', /models\.a\.baseUrl must be an http/],
  ['models: { a: { apiKeyEnv: ABSENT } }', /"a" needs a key, and ABSENT is not set/],
  ['models: { a: { listedAs: nobody } }', /models\.a\.listedAs/],
  [
    'models: { a: { apiKeyEnv: USER_KEY } }\nharnesses: { reference: { env: { X: "${USER_KEY}" } } }',
    /hand over/,
  ],
])('%s is refused before any request', async (settings, message) => {
  const server = await provider(play);
  const cwd = tempDir({ 'twoloop.yaml': settings });
  const { status, stderr } = await cli([...RUN, '--model', 'a', '--base-url', server.url], { cwd, env });
  expect([status, server.seen.length]).toEqual([2, 0]);
  expect(stderr).toMatch(message);
});

test('a listed price is used when none is given or billed, and the output says so', async () => {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const files = { 'twoloop.yaml': 'models: { test-model: { id: gpt-6-luna, listedAs: openai } }' };
  const usage = {
    prompt_tokens: 1000,
    completion_tokens: 100,
    prompt_tokens_details: { cached_tokens: 500 },
  };
  const { result, again } = await compareOn(reporting(usage), REFERENCE, files);
  const listed = calcPrice({ input_tokens: 1000, output_tokens: 100, cache_read_tokens: 500 }, 'gpt-6-luna')!;
  const { costUsd, costSource, requests } = result.json.cells[0];
  expect(costUsd.agent).toBeCloseTo(listed.total_price * requests.agent, 12);
  expect(costSource.agent).toBe('listed');
  expect((await again('report', '--verbose')).stdout.replace(/\s+/g, ' ')).toContain('from a price list');
});

test('a budget is refused when no cost can be known, after one request', async () => {
  const { result, server } = await compareOn(() => play, [...REFERENCE, '--max-cost', '1']);
  expect([result.status, server.seen.length]).toEqual([2, 1]);
  expect(result.stderr).toMatch(/--max-cost needs the price of test-model.*--price/s);
});

test('a run is neither resumed nor merged at another price', async () => {
  const { again, server } = await compareOn(giving({ status: 402, error: 'Pay' }, 1), [
    ...REFERENCE,
    '--price',
    '1,2',
  ]);
  const resumed = await again('compare', '--resume', 'latest', '--price', '3,4');
  expect(resumed.status).toBe(2);
  expect(resumed.stderr).toMatch(/price of test-model changed from "1,2,1" to "3,4,3"/);
  expect((await again('compare', '--resume', 'latest')).status).toBe(0);

  const shard = async (index: number) =>
    (
      await again(
        'compare',
        ...server.flags,
        ...REFERENCE,
        '--shard',
        `${index}/3`,
        '--price',
        `${index},2`,
        '--json',
      )
    ).json.runDir;
  const merged = await again('merge', await shard(1), await shard(2));
  expect(merged.status).toBe(2);
  expect(merged.stderr).toContain('price of test-model');
});
