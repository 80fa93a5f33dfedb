import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cli } from '../testing/cli.js';
import * as real from '../testing/imitations.js';
import { compareOn, giving, ONE_TASK, play, REFERENCE } from '../testing/provider-runs.js';
import { call, type Script } from '../testing/provider.js';
import { episodesIn, KEY, loop, misbehave, provider, scoresOf } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';

const CHOOSER = misbehave('choose');
const PASSED = { passed: 1, complete: true };

describe('OpenAI', () => {
  test('tools that work only on Responses move every cell there, for the replay and the resume too', async () => {
    const flags = [...REFERENCE, ...CHOOSER, '--model-args', '{"reasoning_effort": "low"}'];
    const { server, result, again } = await compareOn(real.openAiToolsOnlyOnResponses, flags);
    expect(result.status, result.stderr).toBe(0);
    expect(result.json.cells[0]).toMatchObject(PASSED);
    expect(result.json.notes.join()).toContain('only in the Responses format');
    const work = server.seen.filter(({ role }) => role !== 'check');
    expect(new Set(work.map(({ api, sent }) => `${api} ${sent.reasoning.effort}`))).toEqual(
      new Set(['responses low']),
    );
    expect(scoresOf((await again('compare', '--replay', 'latest', '--json')).json)).toEqual(
      scoresOf(result.json),
    );

    const broken = await compareOn((model) =>
      real.openAiToolsOnlyOnResponses(giving({ status: 402, error: 'Pay' })(model)),
    );
    broken.server.script = play;
    expect((await broken.again('compare', '--resume', 'latest', '--json')).json.cells[0]).toMatchObject(
      PASSED,
    );
    expect(broken.server.seen.at(-1)!.api).toBe('responses');
  });

  test('--api chat is never left, and the refusal is shown', async () => {
    const { server, result } = await compareOn(real.openAiToolsOnlyOnResponses, [
      ...REFERENCE,
      '--api',
      'chat',
    ]);
    expect(result.status).toBe(2);
    expect(result.stderr).toMatch(/Use \/v1\/responses.*--api/s);
    expect(server.seen.every(({ api }) => api === 'chat')).toBe(true);
  });

  test('a retired model is named as such, and the manual recommends none', async () => {
    const { result } = await compareOn(real.openAiRetiredModel);
    expect(result.status).toBe(2);
    expect(result.stderr).toMatch(/has been deprecated.*--model/s);
    for (const page of ['README.md', 'docs/models.md', 'docs/quickstart.md', 'docs/results.md'])
      expect(readFileSync(packagePath(page), 'utf8')).not.toMatch(/gpt-(5|4\.1)\b|deepseek-chat/);
  });

  test('a cap on top_logprobs is kept to, from the first choice on', async () => {
    const logprobs = { content: [{ token: 'B', top_logprobs: [{ token: 'B', logprob: 0 }] }] };
    const scoring = giving({ content: 'B', choice: { logprobs } });
    const { result, sentBy } = await compareOn((model) => real.openAiFiveLogprobs(scoring(model)), CHOOSER);
    expect(new Set(sentBy('agent').map((sent) => sent.top_logprobs))).toEqual(new Set([5]));
    expect(result.json.cells[0].choices.methods).toMatchObject({
      logprobs: sentBy('agent').length,
      label: 0,
    });
  });

  test('a 403 for logprobs is no bad key', async () => {
    const { result, sentBy } = await compareOn(real.openAiNoLogprobs, CHOOSER);
    expect(result.status, result.stderr).toBe(0);
    expect(sentBy('agent').some((sent) => sent.logprobs)).toBe(false);
    expect(result.json.cells[0].choices.methods.label).toBe(sentBy('agent').length);
  });

  test('a short token limit that is refused is lifted before the first episode', async () => {
    const { result, sentBy } = await compareOn(real.openAiNoRoom, CHOOSER);
    expect(result.status, result.stderr).toBe(0);
    expect(new Set(sentBy('agent').map((sent) => sent.max_tokens))).toEqual(new Set([undefined]));
  });

  test('cache writes cost a quarter more than input, or their own price', async () => {
    const prompt_tokens_details = { cached_tokens: 200, cache_write_tokens: 400 };
    const usage = real.reporting({ prompt_tokens: 1000, completion_tokens: 10, prompt_tokens_details });
    const files = { 'twoloop.yaml': 'prices: { other: { input: 2, output: 8, cached: 1, cacheWrites: 4 } }' };
    const { result } = await compareOn(
      usage,
      [...REFERENCE, '--price', '2,8,1', '--user-model', 'other'],
      files,
    );
    const { requests, costUsd, tokens, costSource } = result.json.cells[0];
    expect(tokens.agent.cacheWrites).toBe(400 * requests.agent);
    expect(costUsd.agent / requests.agent).toBeCloseTo((800 + 1000 + 200 + 80) / 1e6, 12);
    expect(costUsd.user / requests.user).toBeCloseTo((800 + 1600 + 200 + 80) / 1e6, 12);
    expect(costSource).toEqual({ agent: 'given', user: 'given', grader: null });
  });
});

describe('Anthropic', () => {
  test.each(['messages', 'chat'])('no limit is below the thinking budget, on %s', async (api) => {
    const args = ['--api', api, '--model-args', '{"thinking": {"type": "enabled", "budget_tokens": 1024}}'];
    const short = loop('short', { request: { max_tokens: 200 } });
    const { result, sentBy } = await compareOn(real.anthropicThinkingBudget, [...short, ...CHOOSER, ...args]);
    expect(result.json.cells[0]).toMatchObject(PASSED);
    expect(sentBy('agent').every((sent) => sent.max_tokens > 1024)).toBe(true);
  });

  test('a spending limit stops the run, blames no loop and admits none', async () => {
    const flags = ['--harness', 'elm', '--api', 'messages', '--user-model', 'scripted'];
    const { result } = await compareOn(giving(real.ANTHROPIC_SPENDING_LIMIT), flags);
    expect(result.status).toBe(3);
    expect(result.stderr).toContain('usage limits');
    expect(result.json.gates).toMatchObject([{ admitted: false, complete: false }]);
    expect(result.json.findings.map(({ code }: any) => code)).not.toContain('lost_episodes');
  });

  test("behind a router, caching is asked for alike, and a harness's own marks are dropped", async () => {
    const messages = [
      { role: 'user', content: [{ type: 'text', text: 'Hi', cache_control: { type: 'ephemeral' } }] },
    ];
    const files = { 'twoloop.yaml': 'models: { test-model: { id: anthropic/claude-sonnet-5.5 } }' };
    const flags = [...loop('marks', { request: { messages } }), ...CHOOSER, '--max-steps', '6'];
    const { server } = await compareOn(giving({ content: 'A' }), flags, files);
    expect(server.seen.every(({ sent }) => sent.cache_control?.type === 'ephemeral')).toBe(true);
    const withTools = server.seen.filter(({ sent }) => sent.tools);
    expect(withTools.map(({ sent }) => sent.messages)).toContainEqual([
      { role: 'user', content: [{ type: 'text', text: 'Hi' }] },
    ]);
    expect(JSON.stringify(withTools.map(({ sent }) => sent.messages))).not.toContain('cache_control');
  });
});

describe('Azure', () => {
  test.each([
    ['prompt', real.AZURE_FILTERED_PROMPT],
    ['answer', real.AZURE_FILTERED_ANSWER],
  ])("a filtered %s is the provider's doing, and is counted", async (_, reply) => {
    const { result } = await compareOn(giving(reply));
    expect(result.status).toBe(3);
    expect(result.json.cells[0]).toMatchObject({
      refusedRequests: 1,
      episodes: [{ ending: 'provider_error', detail: expect.stringContaining('content filter') }],
    });
  });

  test('an older endpoint gets the key in api-key', async () => {
    const server = await provider(real.azureKeyHeader(play));
    const url = `${server.url}/openai/deployments/mine?api-version=2024-10-21`;
    const args = ['compare', '--model', 'mine', '--base-url', url, ...REFERENCE, ...ONE_TASK, '--json'];
    expect((await cli(args, { env: server.env })).json.cells[0]).toMatchObject(PASSED);
    expect(server.seen[0]!.headers['api-key']).toBe(KEY);
  });
});

test.each([
  ['Gemini', real.geminiError],
  ['Mistral', real.mistralError],
  ['OpenRouter', real.openRouterError],
])("%s's reason reaches the user", async (_, error) => {
  const { result } = await compareOn(giving(error('The moon is in the wrong phase'), Infinity, 'check'));
  expect(result.status).toBe(2);
  expect(result.stderr).toContain('The moon is in the wrong phase');
});

describe('limits that pass', () => {
  test("Gemini's quota for a minute is waited out for as long as its body says", async () => {
    const times: number[] = [];
    const timed: real.Imitation = (model) => (seen) => (
      seen.role === 'agent' && times.push(Date.now()),
      giving(real.geminiQuota('Minute', '2s'), 1)(model)(seen)
    );
    expect((await compareOn(timed)).result.json.cells[0]).toMatchObject(PASSED);
    expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(1990);
  });

  test('its quota for a day stops the run', async () => {
    const { result, sentBy } = await compareOn(giving(real.geminiQuota('Day', '2s')));
    expect([result.status, sentBy('agent').length]).toEqual([3, 1]);
  });

  test("OpenRouter's in-flight budget is retried", async () => {
    expect((await compareOn(giving(real.OPENROUTER_IN_FLIGHT, 1))).result.json.cells[0]).toMatchObject(
      PASSED,
    );
  });
});

describe('reasoning state', () => {
  const answersOf = (sent: any) => sent.messages.filter(({ role }: any) => role === 'assistant');

  test("Gemini's signatures come back on their calls", async () => {
    const { result, sentBy } = await compareOn(real.geminiSignatures, loop('drops'));
    expect(result.json.cells[0]).toMatchObject({ ...PASSED, requests: { agent: sentBy('agent').length } });
    const calls = answersOf(sentBy('agent').at(-1)).flatMap((message: any) => message.tool_calls ?? []);
    expect(calls.length).toBeGreaterThan(0);
    for (const { extra_content, function: called } of calls)
      expect(extra_content.google.thought_signature).toBe(`signed ${called.name}`);
  });

  test.each<[string, (mark: string) => unknown]>([
    ['reasoning_content', (mark) => mark],
    ['reasoning', (mark) => mark],
    ['reasoning_details', (data) => [{ type: 'reasoning.encrypted', data }]],
  ])('%s comes back for the agent and the user, though no refusal asks for it', async (field, stateOf) => {
    const { sentBy } = await compareOn(real.reasoningIn(field, stateOf), loop('drops'));
    const [greeting, ...answers] = answersOf(sentBy('agent').at(-1));
    expect(greeting[field]).toBeUndefined();
    expect(answers.length).toBeGreaterThan(0);
    expect(answers.map((one: any) => one[field])).toEqual(
      answers.map((_: any, i: number) => stateOf(`agent ${i + 1}`)),
    );
    expect(answersOf(sentBy('user').at(-1))[0][field]).toEqual(stateOf('user 0'));
    expect(JSON.stringify(sentBy('agent'))).not.toContain('user 0');
  });

  test('the same call made twice gets back its own reasoning each time', async () => {
    const twice: Script = (seen) =>
      seen.role !== 'agent'
        ? play(seen)
        : seen.index < 2
          ? { tool_calls: [call('list_all_airports', {})] }
          : { content: 'Bye' };
    const { sentBy } = await compareOn(() => real.reasoningIn('reasoning', String)(twice), loop('drops'));
    expect(answersOf(sentBy('agent').at(-1)).map((one: any) => one.reasoning)).toEqual([
      undefined,
      'agent 1',
      'agent 2',
    ]);
  });

  test('it is left out for a provider that refuses to take it back', async () => {
    const strict: real.Imitation = (model) => (seen) =>
      answersOf(seen.sent).some((one: any) => one.reasoning)
        ? { status: 400, error: "property 'reasoning' is unsupported" }
        : real.reasoningIn('reasoning', String)(model)(seen);
    expect((await compareOn(strict)).result.json.cells[0]).toMatchObject(PASSED);
  });

  test("the user's thinking does not reach the agent, and a stop token in it ends nothing", async () => {
    const { result, sentBy } = await compareOn(
      real.untaggedThinking('My secret plan. Later I say ###STOP###.'),
    );
    expect(result.json.cells[0]).toMatchObject(PASSED);
    expect(JSON.stringify([sentBy('agent'), episodesIn(result.json)[0]!.transcript])).not.toContain(
      'secret plan',
    );
  });
});

describe('cost', () => {
  test('thinking that is only in the total is paid for, and counts against the budget', async () => {
    const usage = real.reporting({ prompt_tokens: 1000, completion_tokens: 10, total_tokens: 2000 });
    const { result, server } = await compareOn(usage, [
      ...REFERENCE,
      '--price',
      '0,10',
      '--max-cost',
      '0.045',
    ]);
    expect([result.status, server.seen.length]).toEqual([3, 5]);
    expect(result.json.cells[0]).toMatchObject({
      tokens: { agent: { output: 1000 } },
      costUsd: { agent: 0.01 },
    });
  });

  test.each([
    ['OpenRouter', { cost: 0.002 }],
    [
      'OpenRouter with an upstream key',
      { cost: 0.0005, is_byok: true, cost_details: { upstream_inference_cost: 0.0015 } },
    ],
    ['xAI', { cost_in_usd_ticks: 2e7 }],
  ])('what %s billed is the cost, and is enough for a budget', async (_, bill) => {
    const usage = real.reporting({ prompt_tokens: 1000, completion_tokens: 10, ...bill });
    const { result } = await compareOn(usage, [...REFERENCE, '--harness', 'noop', '--max-cost', '1']);
    const [{ costUsd, requests, costSource }, noop] = result.json.cells;
    expect(costUsd.agent).toBeCloseTo(0.002 * requests.agent, 12);
    expect([costSource.agent, noop.costUsd.agent]).toEqual(['billed', 0]);
  });

  test('a reused answer is worth what was billed for it, also where the episode then changes', async () => {
    const usage = real.reporting({ prompt_tokens: 1000, completion_tokens: 10, cost: 0.01 });
    const { result, again } = await compareOn(usage, REFERENCE);
    const { reused } = (await again('compare', '--reuse', 'latest', '--max-steps', '4', '--json')).json
      .cells[0];
    expect(reused.requests.agent).toBeGreaterThan(0);
    expect(reused.requests.agent).toBeLessThan(result.json.cells[0].requests.agent);
    expect(reused.costUsd.agent).toBeCloseTo(0.01 * reused.requests.agent);
  });
});

describe('a call that the provider cannot read', () => {
  test.each([
    ['Groq', real.GROQ_GARBLED, '<function=calculate{"expression"'],
    ['Ollama', real.OLLAMA_GARBLED, '{"expression"'],
  ])('on %s is tried again, and then passed on as text', async (_, reply, written) => {
    expect((await compareOn(giving(reply, 2))).result.json.cells[0]).toMatchObject({
      ...PASSED,
      unansweredRequests: 2,
    });
    const { result } = await compareOn(giving(reply, 3));
    expect(result.json.cells[0]).toMatchObject({ lost: 0, complete: true });
    expect(episodesIn(result.json)[0]!.transcript[2]!.text).toBe(written);
  });
});

test.each(['Conversation roles must alternate user/assistant/user/assistant/...', 'Template error 7'])(
  'a template that needs the user first is suited before any episode, when it says "%s"',
  async (words) => {
    const silentOnce = giving({ content: '' }, 1);
    const { result, server } = await compareOn((model) => real.alternatingRoles(words)(silentOnce(model)));
    expect(result.json.cells[0]).toMatchObject({ ...PASSED, refusedRequests: 0 });
    expect(episodesIn(result.json)[0]!.traffic.every(({ attempts }) => attempts === 1)).toBe(true);
    expect(server.counts.check.requests).toBe(4);
  },
);
