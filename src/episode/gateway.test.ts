import { beforeAll, describe, expect, test } from 'vitest';
import type { Task } from '../records/task.js';
import { cli, tempDir } from '../testing/cli.js';
import { call, playing, type Script } from '../testing/provider.js';
import {
  allText,
  bundledTasks,
  cellOf,
  episodesIn,
  fixture,
  KEY,
  loop,
  misbehave,
  provider,
} from '../testing/runs.js';

let tasks: Task[];
let play: Script;
beforeAll(async () => void (play = playing((tasks = await bundledTasks('dev3')))));

async function compare(script: Script, flags: string[], cwd = tempDir()) {
  const server = await provider(script);
  const result = await cli(['compare', ...server.flags, '--json', ...flags], { env: server.env, cwd });
  expect(result.status, result.stderr).toBe(0);
  const agentBodies = server.seen.filter(({ role }) => role === 'agent').map(({ body }) => body as any);
  return { server, result, agentBodies, summary: result.json, episodes: episodesIn(result.json) };
}
const oneTask = () => ['--tasks', tasks[0].id];

describe('metering', () => {
  test("requests and tokens equal the server's, and cost is exact", async () => {
    const { server, summary } = await compare(play, ['--harness', 'reference', '--price', '0.27,1.10']);
    const [cell] = summary.cells;
    expect(cell.passed).toBe(3);
    for (const role of ['agent', 'user'] as const) {
      const { requests, ...tokens } = server.counts[role];
      expect(cell.requests[role]).toBe(requests);
      expect(cell.tokens[role]).toEqual(tokens);
      expect(cell.costUsd[role]).toBeCloseTo((tokens.input * 0.27 + tokens.output * 1.1) / 1e6, 15);
    }
    expect(server.counts.check.requests).toBe(3);
    expect(summary.preflight.requests).toBe(3);
  });

  test("cached tokens have their own price, in OpenAI's field or DeepSeek's, and each model its own", async () => {
    const usage = { prompt_tokens: 1000, completion_tokens: 10, prompt_cache_hit_tokens: 900 };
    const script: Script = async (seen) => ({
      ...(await play(seen)),
      ...(seen.role === 'user' && { extra: { usage } }),
    });
    const cwd = tempDir({ 'twoloop.yaml': 'prices:\n  other: 2,4,0.5\n' });
    const flags = ['--harness', 'reference', '--price', '1,3,0.1', '--user-model', 'other'];
    const { server, summary } = await compare(script, flags, cwd);
    const { input, cached, output } = server.counts.agent;
    expect(summary.cells[0].costUsd.agent).toBeCloseTo(
      (input - cached + cached * 0.1 + output * 3) / 1e6,
      15,
    );
    expect(summary.cells[0].costUsd.user).toBeCloseTo((6 * (100 * 2 + 900 * 0.5 + 10 * 4)) / 1e6, 15);
  });

  test('cost is null without a price', async () => {
    const { summary } = await compare(play, ['--harness', 'reference', ...oneTask()]);
    expect(summary.cells[0].costUsd).toMatchObject({ agent: null, user: null });
  });
});

test("a harness gets the run's model and sampling, whatever it asks for", async () => {
  const request = {
    model: 'bigger',
    temperature: 1.5,
    n: 8,
    reasoning_effort: 'high',
    max_completion_tokens: 99,
  };
  const flags = [...loop('greedy', { request }), ...oneTask(), '--model-args', '{"top_p": 0.5}'];
  const { agentBodies } = await compare(play, flags);
  expect(agentBodies.length).toBeGreaterThan(0);
  for (const { messages: _, tools: __, ...settings } of agentBodies) {
    expect(settings).toEqual({ model: 'test-model', temperature: 0, top_p: 0.5, max_tokens: 99 });
  }
});

test('a harness sees neither the key nor the task, and no file holds a secret', async () => {
  const cwd = tempDir({
    '.env': 'SEARCH_TOKEN=search-secret-123\nUNRELATED=kept-from-harnesses\n',
    'twoloop.yaml': 'harnesses:\n  show-all:\n    env: { SEARCH_TOKEN: "${SEARCH_TOKEN}", MODE: fast }\n',
  });
  const script: Script = (seen) =>
    seen.role === 'user' && seen.index === 0 ? { status: 500, error: `failed for ${KEY}` } : play(seen);
  const args = '{"extra_headers": {"x-api-key": "args-secret-456"}}';
  const { server, episodes, result } = await compare(
    script,
    [...misbehave('show-all'), ...oneTask(), '--model-args', args],
    cwd,
  );
  const shown = JSON.parse(episodes[0].output!.stdout);
  expect(shown.keys).toEqual(['policy', 'tools', 'writeTools', 'handOffTools', 'messages']);
  expect(shown.env).toMatchObject({ MODE: 'fast', SEARCH_TOKEN: '[redacted]', TWOLOOP_MODEL: 'test-model' });
  expect(shown.env.OPENAI_BASE_URL).toBe(`${shown.env.TWOLOOP_URL}/v1`);
  expect(shown.env.UNRELATED).toBeUndefined();
  expect(server.seen.every(({ headers }) => headers.authorization === `Bearer ${KEY}`)).toBe(true);
  expect(allText(`${cwd}/results`) + result.stdout + result.stderr).not.toMatch(
    /sk-test|search-secret|args-secret|twoloop-[0-9a-f]{48}/,
  );
});

test('the official client streams tool calls, reasoning, logprobs and usage', async () => {
  const logprobs = {
    content: [{ token: 'Hi', logprob: -0.1, top_logprobs: [{ token: 'Hi', logprob: -0.1 }] }],
  };
  const tool_calls = [call('calculate', { expression: '1' }, 'a'), call('list_all_airports', {}, 'b')];
  const script: Script = (seen) =>
    seen.role === 'agent'
      ? { content: 'Hi', reasoning_content: 'hmm', tool_calls, choice: { logprobs } }
      : play(seen);
  const { episodes, agentBodies, server } = await compare(script, [
    '--harness',
    `sdk=node ${fixture('sdk-stream.mjs')}`,
    ...oneTask(),
  ]);
  expect(JSON.parse(episodes[0].output!.stdout)).toMatchObject({
    models: ['test-model'],
    choice: { finish_reason: 'tool_calls', message: { content: 'Hi', tool_calls } },
    usage: { prompt_tokens: server.counts.agent.input },
    reasoning: 'hmm',
  });
  expect(JSON.parse(episodes[0].output!.stdout).choice.logprobs).toEqual(logprobs);
  expect(agentBodies).toMatchObject([{ top_logprobs: 20 }]);
});

test('reference handles parallel calls, text beside calls, broken arguments, silence and reasoning', async () => {
  const replies = [
    {
      content: 'Looking.',
      reasoning_content: 'first',
      tool_calls: [call('calculate', { expression: '2*3' }, 'a'), call('calculate', '{"expression": ', 'b')],
    },
    { content: '' },
    { content: 'Done.' },
  ];
  const script: Script = (seen) => (seen.role === 'agent' ? replies[seen.index] : play(seen));
  const { agentBodies, episodes, server } = await compare(script, ['--harness', 'reference', ...oneTask()]);
  expect(episodes[0].ending).toBe('user_stop');
  expect(agentBodies[1].messages.slice(3)).toMatchObject([
    { reasoning_content: 'first', tool_calls: [{ id: 'a' }, { function: { arguments: '{}' } }] },
    { tool_call_id: 'a', content: '6.0' },
    { tool_call_id: 'b', content: expect.stringMatching(/^Error: .*JSON/) },
  ]);
  const heard = server.seen
    .findLast(({ role }) => role === 'user')!
    .body.messages.filter((m) => m.role === 'user');
  expect(heard.map(({ content }) => content)).toEqual(['Hi! How can I help you today?', 'Done.']);
});

describe("providers' rules", () => {
  test('a reasoning model that refuses max_tokens and temperature is found out before the run', async () => {
    const script: Script = (seen) => {
      if ('max_tokens' in seen.body) return { status: 400, error: "Use 'max_completion_tokens' instead." };
      if ('temperature' in seen.body) return { status: 400, error: "Unsupported value: 'temperature'" };
      return play(seen);
    };
    const { server, summary, agentBodies } = await compare(script, [
      ...loop('a', { request: { max_tokens: 50 } }),
      ...oneTask(),
    ]);
    expect(server.counts.check.requests).toBe(5);
    expect(summary.cells[0].passed).toBe(1);
    expect(agentBodies.every((body) => body.max_completion_tokens === 50)).toBe(true);
    expect(JSON.stringify(summary)).toContain('refuses temperature 0');
  });

  test('reasoning that a harness drops is restored for a model that insists, and a forced tool_choice eased', async () => {
    const script: Script = async (seen) => {
      if (seen.role !== 'agent') return play(seen);
      if (seen.body.tool_choice === 'required')
        return { status: 400, error: 'This model does not support this tool_choice' };
      const earlier = seen.body.messages.filter((message) => message.role === 'assistant');
      if (earlier.some((m) => m.reasoning_content === undefined))
        return { status: 400, error: 'reasoning_content must be passed back' };
      return { ...(await play(seen)), reasoning_content: `thought ${earlier.length}` };
    };
    const { server, summary, agentBodies } = await compare(script, [
      ...loop('a', { request: { tool_choice: 'required' } }),
      ...oneTask(),
    ]);
    expect(summary.cells[0]).toMatchObject({ passed: 1, requests: { agent: server.counts.agent.requests } });
    const sentBack = agentBodies
      .at(-1)
      .messages.flatMap((m: any) => (m.role === 'assistant' ? [m.reasoning_content] : []));
    expect(sentBack.slice(0, 2)).toEqual(['', 'thought 1']);
  });
});

describe('/choose', () => {
  const choose = async (script: Script, questions = 3) => {
    const cwd = tempDir({ 'twoloop.yaml': `harnesses: { choose: { env: { QUESTIONS: ${questions} } } }` });
    const run = await compare(
      (seen) => (seen.role === 'agent' ? script(seen) : play(seen)),
      [...misbehave('choose'), ...oneTask()],
      cwd,
    );
    return { ...run, results: JSON.parse(run.episodes[0].output!.stdout) };
  };

  test('scores the labels by log-probability', async () => {
    const top_logprobs = [
      ['B', 0.4],
      [' B', 0.2],
      ['C', 0.2],
      ['The', 0.2],
    ].map(([token, p]) => ({ token, logprob: Math.log(p as number) }));
    const { results, episodes } = await choose(() => ({
      content: 'B',
      choice: { logprobs: { content: [{ token: 'B', top_logprobs }] } },
    }));
    expect(results[0]).toEqual({
      choice: 1,
      method: 'logprobs',
      probabilities: [0, expect.closeTo(0.75), expect.closeTo(0.25)],
    });
    expect(episodes[0].decisions.map(({ method }) => method)).toEqual(['logprobs', 'logprobs', 'logprobs']);
  });

  test('lifts the token limit for a model that thinks first', async () => {
    const { results } = await choose(({ body }) =>
      body.max_tokens
        ? { content: '', reasoning_content: 'Let me', choice: { finish_reason: 'length' } }
        : { content: 'B' },
    );
    expect(results.map(({ choice }: any) => choice)).toEqual([1, 1, 1]);
  });

  test('answers several questions with one request, and records a decision for each', async () => {
    const { episodes, agentBodies, summary } = await compare(
      (seen) => (seen.role === 'agent' ? { content: '1: C\n2: B\n3: A' } : play(seen)),
      [...misbehave('chooseEach'), ...oneTask()],
    );
    const [several, none, tooMany] = JSON.parse(episodes[0].output!.stdout);
    expect(several.body.answers.map(({ choice }) => choice)).toEqual([2, 1, 0]);
    expect([none.status, tooMany.status]).toEqual([400, 400]);
    expect(episodes[0].decisions.map(({ question }) => question)).toEqual(['Sky?', 'Grass?', 'Blood?']);
    expect(cellOf(summary, 'chooseEach').requests.agent).toBe(1);
    expect(agentBodies[0].max_tokens).toBe(36);
  });

  test('an answer that names nothing gives even odds', async () => {
    const { results } = await choose(() => ({ content: null }), 1);
    expect(results[0]).toMatchObject({ method: 'unparsed', probabilities: [1 / 3, 1 / 3, 1 / 3] });
  });
});
