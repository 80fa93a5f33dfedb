/** What is valid as a loop or a suite wrote it gets through, at its true price, and no change of ours is blamed on it. */
import { describe, expect, test } from 'vitest';
import { cli, tempDir } from '../testing/cli.js';
import * as real from '../testing/imitations.js';
import { compareOn, giving, ONE_TASK, play, REFERENCE } from '../testing/provider-runs.js';
import { call, type Reply, type Script } from '../testing/provider.js';
import { episodesIn, fixture, loop, misbehave, provider, scoresOf } from '../testing/runs.js';
import { packagePath } from '../util/paths.js';

const APIS = ['chat', 'responses', 'messages'];
const SOUND = { lost: 0, complete: true, refusedRequests: 0 };
const saying =
  (replies: Reply[]): Script =>
  (seen) =>
    seen.role === 'agent' ? (replies[seen.index] ?? { content: 'Bye.' }) : play(seen);

test.each(['messages', 'responses'])(
  'on %s, reasoning goes back only where it came from, and in its order',
  async (api) => {
    const sum = (id: string) => [call('calculate', { expression: '1 + 1' }, id)];
    const replies = [
      { reasoning_content: 'First', content: 'Adding.', afterthought: 'Second', tool_calls: sum('a') },
      { content: 'Adding.', tool_calls: sum('b') },
      { reasoning_content: 'Silence' },
      { reasoning_content: 'Nudged', tool_calls: sum('c') },
      { reasoning_content: 'Last', tool_calls: sum('d') },
    ];
    const { server, result, sentBy } = await compareOn(() => saying(replies), [...REFERENCE, '--api', api]);
    expect(server.refusals).toEqual([]);
    expect(result.json.cells[0]).toMatchObject({ ...SOUND, requests: { agent: 6 } });
    const order = JSON.stringify(sentBy('agent').at(-1)).match(/First|Second|Adding|Silence|Nudged|Last/g);
    expect(order).toEqual(['First', 'Adding', ...(api === 'messages' ? ['Second'] : []), 'Adding', 'Last']);
  },
);

const noDeferring: real.Imitation = (model) => (seen) =>
  seen.sent.tools?.some((tool: any) => tool.defer_loading)
    ? { status: 400, error: 'Extra inputs are not permitted' }
    : model(seen);

test.each<[string, string, real.Imitation, string[]]>([
  ['Anthropic, which keeps the reasoning before it', 'messages', (model) => model, ['Find', 'Add']],
  ['a Messages server that cannot defer', 'messages', noDeferring, ['Add']],
  ['a Responses server', 'responses', (model) => model, ['Add']],
])('a deferred tool is loaded at %s', async (_, api, imitation, thoughts) => {
  const script: Script = (seen) => {
    const made = seen.body.messages.filter(({ role }) => role === 'tool').length;
    return saying([
      { reasoning_content: 'Find', tool_calls: [call('search', { name: 'calculate' }, 'a')] },
      { reasoning_content: 'Add', tool_calls: [call('calculate', { expression: '1 + 1' }, 'b')] },
    ])({ ...seen, index: made });
  };
  const { server, result } = await compareOn(
    () => imitation(script),
    ['--harness', `mine=node ${fixture('searching-loop.mjs')}`, '--api', api],
  );
  expect([server.refusals, result.json.cells[0]]).toMatchObject([[], SOUND]);
  const asked = server.seen.filter(({ role }) => role === 'agent').map(({ body }) => body);
  expect([asked[0], asked.at(-1)!].map(({ tools }) => tools!.map((tool) => tool.function.name))).toEqual([
    ['search'],
    ['search', 'calculate'],
  ]);
  expect(asked.at(-1)!.messages.flatMap((message: any) => message.reasoning_content ?? [])).toEqual(thoughts);
});

test('metadata goes only with store, and a refused stop sequence is applied by the gateway', async () => {
  const request = { store: true, metadata: { team: 'a' }, stop: ['Observation:'] };
  const { result } = await compareOn(
    () => real.openAiMetadataNeedsStore(real.openAiNoStop(saying([{ content: 'Bye.Observation: none' }]))),
    loop('mine', { request }),
  );
  expect(result.json.cells[0]).toMatchObject(SOUND);
  expect(episodesIn(result.json)[0].transcript[2].text).toBe('Bye.');
});

test('an output schema that is not strict is made so for Anthropic, or else asked for in words', async () => {
  const formatOf = (schema: object) => ({
    request: { response_format: { type: 'json_schema', json_schema: { name: 'a', strict: false, schema } } },
  });
  const properties = {
    sum: {
      oneOf: [
        { type: 'number', minimum: 0 },
        { type: 'string', maxLength: 9 },
      ],
    },
  };
  const flags = [
    ...loop('bounded', formatOf({ type: 'object', properties })),
    ...loop('open', formatOf({ type: 'object' })),
  ];
  const { result, sentBy } = await compareOn(() => play, [...flags, '--api', 'messages']);
  expect(result.json.cells).toMatchObject([
    { ...SOUND, passed: 1 },
    { ...SOUND, passed: 1 },
  ]);
  expect(sentBy('agent').find((sent) => sent.output_config).output_config.format.schema).toMatchObject({
    additionalProperties: false,
    properties: {
      sum: { anyOf: [{ description: expect.stringContaining('"minimum":0') }, { type: 'string' }] },
    },
  });
  expect(sentBy('agent').find((sent) => !sent.output_config).system[0].text).toContain('{"type":"object"}');
});

test.each(APIS)(
  "on %s, an MCP server's dotted names and bare schemas work, and its data is not lost",
  async (api) => {
    const script: Script = ({ role, body: { tools, messages } }) => {
      const made = messages.filter((message) => message.role === 'tool').length;
      const name = role === 'agent' && tools![made]?.function.name;
      return name
        ? { reasoning_content: `Thought ${made}`, tool_calls: [call(name, {}, `c${made}`)] }
        : { content: 'Done. Goodbye.' };
    };
    const server = await provider(real.openAiToolRules(script));
    const suite = `policy: Keep notes.
mcp: { command: node ${packagePath('adapters/custom/fixtures/loose-server.mjs')} }
writes: [notes.clear]
tasks: [{ id: a, scenario: Clear my notes., actions: [{ name: notes.list }, { name: notes.clear }] }]`;
    const options = { env: server.env, cwd: tempDir({ 'n.yaml': suite }) };
    const flags = [
      '--suite',
      'n.yaml',
      ...server.flags,
      '--api',
      api,
      '--user-model',
      'scripted',
      ...REFERENCE,
    ];
    const { json } = await cli(['compare', ...flags, '--json'], options);
    expect(json.cells[0]).toMatchObject({ ...SOUND, passed: 1 });
    expect(
      episodesIn(json)[0].transcript.flatMap(({ calls }) =>
        calls.map(({ name, result }) => [name, result?.content]),
      ),
    ).toEqual([
      ['notes.list', 'Found 1 note.\n{"notes":["milk"],"count":1}'],
      ['notes_list', '["old"]'],
      ['notes.clear', 'Cleared.'],
    ]);
    expect(JSON.stringify(server.seen.at(-1)!.sent)).toContain('Thought 0');
    expect(scoresOf((await cli(['compare', '--replay', 'latest', '--json'], options)).json)).toEqual(
      scoresOf(json),
    );
  },
);

test("a tool's format is an annotation, and its pattern needs no u flag", async () => {
  const suite = String.raw`export default { policy: 'Help.', state: () => ({}),
    tasks: [{ id: 'a', scenario: 'call book {"at":"2027-01-05T09:00","room":"a b"} call book {"at":"2027-01-05T09:00","room":"a-1"}',
      actions: [{ name: 'book', arguments: { at: '2027-01-05T09:00', room: 'a-1' } }] }],
    tools: { book: { description: 'Book', write: true, run: (args, state) => Object.assign(state, args),
      parameters: { type: 'object', properties: { at: { type: 'string', format: 'date-time' }, room: { type: 'string', pattern: '^[\\w-.:]+$' } } } } } };`;
  const caller = `caller=node ${packagePath('adapters/custom/fixtures/caller.mjs')}`;
  const { json } = await cli(['compare', '--suite', 's.mjs', '--harness', caller, '--json'], {
    cwd: tempDir({ 's.mjs': suite }),
  });
  expect(json.cells[0].passed).toBe(1);
  expect(
    episodesIn(json)[0].transcript.flatMap(({ calls }) => calls.map(({ result }) => result?.error)),
  ).toEqual([true, false]);
});

test("prices follow the cache's lifetime, and the tier and speed that the reply names", async () => {
  const usage = { prompt_tokens: 10_000, completion_tokens: 0 };
  const forAnHour = {
    usage: {
      ...usage,
      prompt_tokens_details: { cache_write_tokens: 10_000 },
      anthropic: { cache_creation: { ephemeral_1h_input_tokens: 10_000 } },
    },
  };
  const extras: Record<string, object> = {
    'claude-sonnet-5-5': forAnHour,
    given: forAnHour,
    'gpt-6-sol': { usage, service_tier: 'priority' },
    'gpt-6.1-sol': { usage, service_tier: 'default' },
    'claude-opus-5-5': { usage: { ...usage, anthropic: { speed: 'fast' } } },
  };
  const settings = `models:
  test-model: { id: claude-sonnet-5-5, api: messages, listedAs: anthropic }
  given: { api: messages, price: '2,10' }
  priority: { id: gpt-6-sol, listedAs: openai }
  demoted: { id: gpt-6.1-sol, api: responses, listedAs: openai, args: { service_tier: priority } }
  fast: { id: claude-opus-5-5, api: messages, listedAs: anthropic }`;
  const { result } = await compareOn(
    () =>
      ({ body }) => ({ content: 'Goodbye.', extra: extras[body.model] }),
    [
      ...REFERENCE,
      '--user-model',
      'scripted',
      ...['given', 'priority', 'demoted', 'fast'].flatMap((name) => ['--model', name]),
    ],
    { 'twoloop.yaml': settings },
  );
  const each = result.json.cells.map(({ costUsd, requests }: any) => costUsd.agent / requests.agent);
  expect(each).toEqual([0.04, 0.04, 0.04, 0.02, 0.08].map((usd) => expect.closeTo(usd, 9)));
});

test("the headers in OpenAI's variables go to OPENAI_BASE_URL, and to no other provider", async () => {
  const [own, other] = [await provider(play), await provider(play)];
  const env = {
    ...own.env,
    OPENAI_BASE_URL: own.url,
    OPENAI_ORG_ID: 'org-mine',
    OPENAI_PROJECT_ID: 'proj-mine',
    OPENAI_CUSTOM_HEADERS: 'X-Team: team-mine',
  };
  await cli(
    ['compare', '--model', 'a', '--user-model', 'b', '--user-base-url', other.url, ...REFERENCE, ...ONE_TASK],
    { env },
  );
  const found = [own, other].map(({ seen }) => JSON.stringify(seen[0].headers).match(/-mine/g)?.length ?? 0);
  expect(found).toEqual([3, 0]);
});

test("/choose lets Anthropic's cache serve what a loop's contexts have in common", async () => {
  const cached = real.anthropicCache()(giving({ content: 'A' })(play));
  const server = await provider(cached);
  const flags = [
    ...server.flags,
    '--api',
    'messages',
    '--harness',
    'elm',
    '--user-model',
    'scripted',
    '--max-steps',
    '12',
  ];
  const { json } = await cli(['compare', ...flags, '--concurrency', '1', '--json'], { env: server.env });
  const prompts = server.seen
    .filter(({ role }) => role === 'agent')
    .map(({ body }) => body.messages[0].content!);
  const common = [...prompts[0]].findIndex((_, at) =>
    prompts.some((prompt) => prompt[at] !== prompts[0][at]),
  );
  const reads = episodesIn(json).flatMap(({ traffic }) =>
    traffic.map(({ response }: any) => response.usage.cache_read_input_tokens),
  );
  expect([common > 1000, new Set(prompts).size > 6]).toEqual([true, true]);
  // Each prompt that shows less to be common writes a new entry, and that soon ends.
  expect(reads.filter((tokens) => tokens < (0.95 * common) / 4).length).toBeLessThanOrEqual(4);
});

describe('a refusal in words that no rule knows', () => {
  const picky =
    (when: (sent: any) => unknown): real.Imitation =>
    (model) =>
    (seen) =>
      seen.role === 'agent' && when(seen.sent) ? { status: 400, error: 'The grue declines' } : model(seen);
  const errorsOf = ({ json }: any) =>
    episodesIn(json).map(({ ending, traffic }) => [ending, traffic.at(-1)!.error?.code]);

  test("is ours when it follows what the gateway dropped, added or translated, and else the loop's", async () => {
    const flags = [
      ...loop('dropped', { request: { user: 'dropped', seed: 1 } }),
      ...loop('added', { request: { user: 'added' } }),
      '--harness',
      `translated=node ${fixture('sdk-loop.mjs')} responses`,
      ...loop('own', { request: { user: 'own' } }),
    ];
    const refuses = ({ user, seed, temperature }: any) =>
      ({ dropped: !seed, added: temperature === 0 })[user as string] ?? true;
    const { result } = await compareOn(picky(refuses), flags);
    const ours = ['provider_error', 'changed_request_refused'];
    expect(errorsOf(result)).toEqual([ours, ours, ours, ['harness_exit', 'invalid_request_error']]);
    expect(result.status).toBe(3);
  });

  test('is ours when it follows what /choose adds to a question', async () => {
    const late: real.Imitation = (model) => (seen) =>
      seen.sent.logprobs && (seen.role === 'agent' || seen.index > 2)
        ? { status: 400, error: 'The grue declines' }
        : model(seen);
    expect((await compareOn(late, misbehave('choose'))).result.json.cells[0].episodes).toMatchObject([
      { ending: 'provider_error' },
    ]);
  });

  test('costs the episode only its restored reasoning when it follows that', async () => {
    const thinking = real.reasoningIn('reasoning', String);
    const { result } = await compareOn(
      (model) => picky(({ messages }) => messages.some((one: any) => one.reasoning))(thinking(model)),
      loop('drops'),
    );
    expect(result.json.cells[0]).toMatchObject({ ...SOUND, passed: 1 });
  });
});
